// A tail is its centre, then the scale and the growth of its low side, then those of its high side.
import { exp, log } from "../imports/math";
import { logChancesBeyond, zForLogChances } from "../imports/normal";
import { getF64, getPair, getSplat, setF64 } from "../memory";
import { smaller } from "../scalars";

/** Past this, a chance's logarithm would overflow. */
const MAX_SURPRISE = 1e6;

function signedSurprise(tail: usize, value: f64): f64 {
  const deviation = value - getF64(tail, 0);
  const side = deviation < 0.0 ? 1 : 3;
  const growth = getF64(tail, side + 1);
  const z = log(1.0 + growth * (abs(deviation) / getF64(tail, side))) / growth;
  return copysign(min(z, MAX_SURPRISE), deviation);
}

function raise(best: usize, i: i32, z: f64): void {
  if (z > getF64(best, i)) setF64(best, i, z);
}

/** Raises each row's `best` to its value's surprise. No curve is steeper than its start, so most skip the logarithm. */
export function raiseByTail(values: usize, count: i32, tail: usize, best: usize): void {
  const center = getSplat(tail, 0);
  const low = f64x2.splat(-1.0 / getF64(tail, 1));
  const high = f64x2.splat(1.0 / getF64(tail, 3));
  for (let i = 0; i < count; i += 2) {
    const deviation = f64x2.sub(getPair(values, i), center);
    const ceiling = f64x2.pmax(f64x2.mul(deviation, low), f64x2.mul(deviation, high));
    const lanes = i64x2.bitmask(f64x2.gt(ceiling, getPair(best, i)));
    if (lanes & 1) raise(best, i, abs(signedSurprise(tail, getF64(values, i))));
    if (lanes & 2) raise(best, i + 1, abs(signedSurprise(tail, getF64(values, i + 1))));
  }
}

/** Raises each row's `best` to the surprise that `table` gives its level. */
export function raiseByLevel(levels: usize, count: i32, table: usize, best: usize): void {
  for (let i = 0; i < count; i++) raise(best, i, getF64(table, <i32>getF64(levels, i)));
}

/**
 * Raises `best` to `z` for each row whose level is one of the first `known`, and not the one that
 * `usual` has for its key. There, -1 allows any level.
 */
export function raiseByKey(
  levels: usize,
  keys: usize,
  count: i32,
  usual: usize,
  known: f64,
  z: f64,
  best: usize,
): void {
  for (let i = 0; i < count; i++) {
    const level = getF64(levels, i);
    const expected = getF64(usual, <i32>getF64(keys, i));
    if (expected >= 0.0 && level != expected && level < known) raise(best, i, z);
  }
}

/**
 * Turns each row's `best` into its score, in place. Its chance is multiplied by e^`cellTries`. If
 * `isolations` is not 0, the chance of as high a one is multiplied by e^`rowTries`, and the less counts.
 * They are overwritten, and `work` has room for a value a row.
 */
export function finishScores(
  best: usize,
  count: i32,
  cellTries: f64,
  isolations: usize,
  tail: usize,
  rowTries: f64,
  work: usize,
): void {
  // A row's logarithms depend on each other, so short passes let those of several rows overlap.
  logChancesBeyond(best, count, work);
  for (let i = 0; i < count; i++) setF64(work, i, getF64(work, i) + cellTries);
  if (isolations) {
    for (let i = 0; i < count; i++) setF64(best, i, signedSurprise(tail, getF64(isolations, i)));
    logChancesBeyond(best, count, isolations);
    for (let i = 0; i < count; i++) {
      const beyond = getF64(isolations, i) - Math.LN2;
      const higher = getF64(best, i) < 0.0 ? log(1.0 - exp(beyond)) : beyond;
      setF64(work, i, smaller(getF64(work, i), higher + rowTries));
    }
  }
  // At that rate, the chance of at least one such surprise.
  for (let i = 0; i < count; i++) setF64(best, i, exp(getF64(work, i)));
  for (let i = 0; i < count; i++) setF64(best, i, 1.0 - exp(-getF64(best, i)));
  for (let i = 0; i < count; i++)
    if (getF64(work, i) >= -10.0) setF64(work, i, log(getF64(best, i)));
  zForLogChances(work, count, best);
}
