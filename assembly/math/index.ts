// Engines round their own transcendental functions differently. These give the same bits everywhere.
// This module's asconfig.json selects the versions that need no tables, which would add 6 KB to it.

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
