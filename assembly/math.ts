// Engines round their own transcendental functions differently. These give the same bits everywhere.

export function log(x: f64): f64 {
  return Math.log(x);
}

export function exp(x: f64): f64 {
  return Math.exp(x);
}

/** log Γ(x) for x > 0: Stirling's series, after stepping x up to where it is good to 1e-12. */
export function logGamma(x: f64): f64 {
  let product = 1.0;
  for (; x < 10.0; x += 1.0) product *= x;
  const r = 1.0 / (x * x);
  const series = (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r / 1680.0))) / x;
  const halfLogTwoPi = 0.9189385332046728;
  return (x - 0.5) * Math.log(x) - x + halfLogTwoPi + series - Math.log(product);
}

/** The power of two that brings a positive `magnitude` near 1. Multiplying by it is exact. */
export function unitScale(magnitude: f64): f64 {
  const exponent = <i32>(reinterpret<u64>(magnitude) >> 52);
  return reinterpret<f64>((<u64>max(2046 - exponent, 1)) << 52);
}

/** The larger of two numbers, without the branches that `max` spends on NaN and -0. */
export function larger(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}
