import { getPair, setPair } from "../memory";

/** Multiplies the observations by `unit`, and turns the predictions into errors in that unit. */
export function takeErrors(observed: usize, predicted: usize, count: i32, unit: f64): void {
  const units = f64x2.splat(unit);
  for (let i = 0; i < count; i += 2) {
    const pair = f64x2.mul(getPair(observed, i), units);
    setPair(observed, i, pair);
    setPair(predicted, i, f64x2.sub(pair, f64x2.mul(getPair(predicted, i), units)));
  }
}
