// A linear model is 1 + 2·cols values: a level, the coefficients, then an origin. It predicts
// Σ coefficient · (x - origin) + level, which keeps its digits however far the data is from zero.
import { f64Address, getPair, getSplat, setPair } from "../memory";

function addTerm(sum: v128, x: v128, origin: v128, coefficient: v128): v128 {
  return f64x2.add(sum, f64x2.mul(f64x2.sub(x, origin), coefficient));
}

/** Eight rows at a time, which share each load of the model. */
function evaluate(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
  asResiduals: bool,
): void {
  const level = getSplat(model, 0);
  const last = f64Address(model, cols);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  const infinity = f64x2.splat(Infinity);
  let row = 0;
  do {
    let a = f64x2.splat(0.0);
    let b = a;
    let c = a;
    let d = a;
    let from = f64Address(data, row);
    for (let at = model; at < last; at += 8, from += stride) {
      const coefficient = v128.load64_splat(at, 8);
      const origin = v128.load64_splat(f64Address(at, cols), 8);
      a = addTerm(a, v128.load(from), origin, coefficient);
      b = addTerm(b, v128.load(from, 16), origin, coefficient);
      c = addTerm(c, v128.load(from, 32), origin, coefficient);
      d = addTerm(d, v128.load(from, 48), origin, coefficient);
    }
    a = f64x2.add(a, level);
    b = f64x2.add(b, level);
    c = f64x2.add(c, level);
    d = f64x2.add(d, level);
    if (asResiduals) {
      a = f64x2.pmin(infinity, v128.and(f64x2.sub(v128.load(from), a), magnitude));
      b = f64x2.pmin(infinity, v128.and(f64x2.sub(v128.load(from, 16), b), magnitude));
      c = f64x2.pmin(infinity, v128.and(f64x2.sub(v128.load(from, 32), c), magnitude));
      d = f64x2.pmin(infinity, v128.and(f64x2.sub(v128.load(from, 48), d), magnitude));
    }
    const to = f64Address(out, row);
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  } while ((row += 8) < count);
}

export function linearPredictions(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
): void {
  inline.always(evaluate(model, data, stride, cols, count, out, false));
}

/** `evaluate` for one column, whose model stays in registers. */
function lineResiduals(model: usize, data: usize, stride: usize, count: i32, out: usize): void {
  const level = getSplat(model, 0);
  const slope = getSplat(model, 1);
  const origin = getSplat(model, 2);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  const infinity = f64x2.splat(Infinity);
  const end = f64Address(out, count);
  do {
    const y = data + stride;
    const a = f64x2.sub(v128.load(y), addTerm(level, v128.load(data), origin, slope));
    const b = f64x2.sub(v128.load(y, 16), addTerm(level, v128.load(data, 16), origin, slope));
    v128.store(out, f64x2.pmin(infinity, v128.and(a, magnitude)));
    v128.store(out, f64x2.pmin(infinity, v128.and(b, magnitude)), 16);
    data += 32;
  } while ((out += 32) < end);
}

/** Absolute residuals. y is the column after the `cols` columns of X. */
export function linearResiduals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
): void {
  if (cols == 1) lineResiduals(model, data, stride, count, out);
  else inline.always(evaluate(model, data, stride, cols, count, out, true));
}

/** A fit gathers the rounding of many rows, but only in their distances from its level. */
const SOLVER_ROUNDINGS = 256.0;
const MAGNITUDES = memory.data(64, 16);

function addMagnitude(sum: v128, x: v128, coefficient: v128): v128 {
  return f64x2.add(sum, f64x2.abs(f64x2.mul(coefficient, x)));
}

/**
 * The residual that rounding alone could cause, in the data or in the fit: the largest
 * precision · (|y| + Σ|coefficient · x| + 256 |y - level|) among the rows whose residual is within
 * that amount or within `band`.
 */
export function linearRounding(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  residuals: usize,
  band: f64,
  precision: f64,
): f64 {
  const level = getSplat(model, 0);
  const precisions = f64x2.splat(precision);
  const bands = f64x2.splat(band);
  let largest = f64x2.splat(0.0);
  for (let row = 0; row < count; row += 8) {
    let a = f64x2.splat(0.0);
    let b = a;
    let c = a;
    let d = a;
    let from = f64Address(data, row);
    for (let j = 1; j <= cols; j++, from += stride) {
      const coefficient = getSplat(model, j);
      a = addMagnitude(a, v128.load(from), coefficient);
      b = addMagnitude(b, v128.load(from, 16), coefficient);
      c = addMagnitude(c, v128.load(from, 32), coefficient);
      d = addMagnitude(d, v128.load(from, 48), coefficient);
    }
    setPair(MAGNITUDES, 0, a);
    setPair(MAGNITUDES, 2, b);
    setPair(MAGNITUDES, 4, c);
    setPair(MAGNITUDES, 6, d);
    for (let i = 0; i < min(8, count - row); i += 2) {
      const y = getPair(from, i);
      const solving = f64x2.mul(f64x2.splat(SOLVER_ROUNDINGS), f64x2.abs(f64x2.sub(y, level)));
      const magnitude = f64x2.add(getPair(MAGNITUDES, i), f64x2.add(f64x2.abs(y), solving));
      let rounding = f64x2.mul(precisions, magnitude);
      if (row + i + 1 == count) rounding = f64x2.replace_lane(rounding, 1, 0.0);
      const isNear = f64x2.le(getPair(residuals, row + i), f64x2.pmax(bands, rounding));
      const counts = v128.and(isNear, f64x2.lt(rounding, f64x2.splat(Infinity)));
      largest = f64x2.pmax(largest, v128.and(rounding, counts));
    }
  }
  return max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
}
