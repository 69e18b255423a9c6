// From each row's error to its band and its score, two rows at a time.
import { log } from "../imports/math";
import { getF64, getI32, getPair, getSplat, setF64, setPair } from "../memory";
import { mulAdd } from "../vectors";

/** The round-off near `values`: `floors` plus the share `places` of their size. */
function roundOff(values: v128, places: v128, floors: v128): v128 {
  return mulAdd(places, f64x2.abs(values), floors);
}

/** Each value less its expected one, or 0 if that is round-off. */
export function findErrors(
  values: usize,
  expected: usize,
  count: i32,
  places: f64,
  floor: f64,
  out: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const fitted = getPair(expected, i);
    const errors = f64x2.sub(getPair(values, i), fitted);
    const least = roundOff(fitted, f64x2.splat(places), f64x2.splat(floor));
    setPair(out, i, v128.and(errors, f64x2.gt(f64x2.abs(errors), least)));
  }
}

/** Raises each row's `slack` to `least`, and to the round-off near its expected value. */
export function raiseSlack(
  slack: usize,
  expected: usize,
  count: i32,
  places: f64,
  floor: f64,
  least: f64,
): void {
  for (let i = 0; i < count; i += 2) {
    const rounding = roundOff(getPair(expected, i), f64x2.splat(places), f64x2.splat(floor));
    setPair(slack, i, f64x2.pmax(getPair(slack, i), f64x2.pmax(rounding, f64x2.splat(least))));
  }
}

/** How many of the ascending `edges` each value, times `sign`, has reached. */
export function findLevel(
  values: usize,
  count: i32,
  sign: f64,
  edges: usize,
  size: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i += 2) {
    const pair = f64x2.mul(getPair(values, i), f64x2.splat(sign));
    let passed = i64x2.splat(0);
    for (let edge = 0; edge < size; edge++) {
      passed = i64x2.sub(passed, f64x2.le(getSplat(edges, edge), pair));
    }
    setPair(out, i, f64x2.convert_low_i32x4_s(i32x4.shuffle(passed, passed, 0, 2, 0, 2)));
  }
}

/** Divides each row's error by its run's factor, and multiplies its scale by it. */
export function divideRuns(
  order: usize,
  starts: usize,
  runs: i32,
  factors: usize,
  errors: usize,
  scales: usize,
): void {
  for (let run = 0; run < runs; run++) {
    const factor = getF64(factors, run);
    if (factor == 1.0) continue;
    for (let i = getI32(starts, run), end = getI32(starts, run + 1); i < end; i++) {
      const row = getI32(order, i);
      setF64(errors, row, getF64(errors, row) / factor);
      setF64(scales, row, getF64(scales, row) * factor);
    }
  }
}

/**
 * One side of the band: `reach` times the row's scale from the expected value, but at least `cut`
 * times its slack. Both are negative for the lower side. `out` may be `slack`.
 */
export function bandSide(
  expected: usize,
  scales: usize,
  slack: usize,
  count: i32,
  reach: f64,
  cut: f64,
  out: usize,
): void {
  const signs = f64x2.splat(Math.sign(cut));
  const reaches = f64x2.splat(reach * Math.sign(cut));
  for (let i = 0; i < count; i += 2) {
    const least = f64x2.mul(getPair(slack, i), f64x2.splat(abs(cut)));
    const width = f64x2.pmax(f64x2.mul(reaches, getPair(scales, i)), least);
    setPair(out, i, mulAdd(signs, width, getPair(expected, i)));
  }
}

/**
 * Turns scaled errors into their surprise under `tail`, but at most their size in units of `slack`.
 * A tail is its centre, then the scale and the growth of its low side, then those of its high side.
 * Errors with the sign of `ignored` score 0.
 */
export function scoreErrors(
  errors: usize,
  scales: usize,
  slack: usize,
  count: i32,
  tail: usize,
  ignored: f64,
): void {
  const zeros = f64x2.splat(0.0);
  const ones = f64x2.splat(1.0);
  for (let i = 0; i < count; i += 2) {
    const own = getPair(errors, i);
    const isLow = f64x2.lt(own, zeros);
    const scale = v128.bitselect(getSplat(tail, 1), getSplat(tail, 3), isLow);
    const growth = v128.bitselect(getSplat(tail, 2), getSplat(tail, 4), isLow);
    const offset = f64x2.sub(own, getSplat(tail, 0));
    const deviation = v128.bitselect(f64x2.neg(offset), offset, isLow);
    const isWatched = f64x2.le(f64x2.mul(own, f64x2.splat(ignored)), zeros);
    const counts = v128.and(isWatched, f64x2.gt(deviation, zeros));
    const grown = mulAdd(growth, v128.and(f64x2.div(deviation, scale), counts), ones);
    const logs = f64x2(log(f64x2.extract_lane(grown, 0)), log(f64x2.extract_lane(grown, 1)));
    const most = f64x2.div(f64x2.mul(f64x2.abs(own), getPair(scales, i)), getPair(slack, i));
    const score = f64x2.pmin(f64x2.div(logs, growth), most);
    setPair(errors, i, f64x2.pmin(score, f64x2.splat(f64.MAX_VALUE)));
  }
}
