import { getF64, getPair, setF64, setPair, sumLanes } from "../memory";
import { mulAdd } from "../vectors";

/** |value|, with infinity in place of NaN. */
export function asDistance(value: v128): v128 {
  return f64x2.pmin(f64x2.splat(Infinity), f64x2.abs(value));
}

/** Ones for rows `index` and `index + 1`, but zero for a row past `count`. */
export function presence(index: i32, count: i32): v128 {
  return f64x2.replace_lane(f64x2.splat(1.0), 1, <f64>i32(index + 1 < count));
}

/** `length` is even. */
export function dot(a: usize, b: usize, length: i32): f64 {
  let sum = f64x2.splat(0.0);
  for (let i = 0; i < length; i += 2) sum = mulAdd(getPair(a, i), getPair(b, i), sum);
  return sumLanes(sum);
}

/** target += amount · source. `length` is even. */
export function addMultiple(target: usize, source: usize, amount: f64, length: i32): void {
  const amounts = f64x2.splat(amount);
  for (let i = 0; i < length; i += 2) {
    setPair(target, i, mulAdd(amounts, getPair(source, i), getPair(target, i)));
  }
}

/** Components this close in size count as tied, so that rounding never decides a sign. */
const TIE = 1e-12;

/**
 * Writes `source` to `target` with unit length and its largest component positive. Returns the
 * squared distance that `target` moved.
 */
export function normaliseInto(target: usize, source: usize, count: i32): f64 {
  let largest = 0.0;
  for (let c = 0; c < count; c++) {
    if (abs(getF64(source, c)) > abs(largest) * (1.0 + TIE)) largest = getF64(source, c);
  }
  let squares = 0.0;
  for (let c = 0; c < count; c++) {
    const share = getF64(source, c) / largest;
    squares += share * share;
  }
  const length = largest * sqrt(squares);
  let moved = 0.0;
  for (let c = 0; c < count; c++) {
    const value = getF64(source, c) / length;
    const step = value - getF64(target, c);
    moved += step * step;
    setF64(target, c, value);
  }
  return moved;
}

/** An iteration on a unit vector ends once its squared step is under this, or after so many steps. */
export const SETTLED_STEP = 1e-24;
export const MAX_ITERATIONS = 200;
