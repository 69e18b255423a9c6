// Reductions of absolute residuals, whatever the model. A row is in the band when its residual is
// at most `band`, so NaN never is.
import { f64Address, getF64, getPair, setF64, sumLanes } from "../memory";
import { appendRows, lanesBefore } from "./row-lists";

function tally(residuals: usize, weights: usize, count: i32, band: f64, out: usize): void {
  const bands = f64x2.splat(band);
  const inverse = f64x2.splat(1.0 / band);
  let insideA = f64x2.splat(0.0);
  let insideB = insideA;
  let squaresA = insideA;
  let squaresB = insideA;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const a = v128.load(f64Address(residuals, i));
    const b = v128.load(f64Address(residuals, i), 16);
    const inA = f64x2.le(a, bands);
    const inB = f64x2.le(b, bands);
    const shareA = v128.and(inA, f64x2.mul(a, inverse));
    const shareB = v128.and(inB, f64x2.mul(b, inverse));
    if (weights) {
      const weightA = v128.and(inA, getPair(weights, i));
      const weightB = v128.and(inB, getPair(weights, i + 2));
      insideA = f64x2.add(insideA, weightA);
      insideB = f64x2.add(insideB, weightB);
      squaresA = f64x2.add(squaresA, f64x2.mul(f64x2.mul(shareA, shareA), weightA));
      squaresB = f64x2.add(squaresB, f64x2.mul(f64x2.mul(shareB, shareB), weightB));
    } else {
      // A true comparison is -1 as an integer.
      insideA = i64x2.sub(insideA, i64x2.add(inA, inB));
      squaresA = f64x2.add(squaresA, f64x2.mul(shareA, shareA));
      squaresB = f64x2.add(squaresB, f64x2.mul(shareB, shareB));
    }
  }
  let inside = weights
    ? sumLanes(f64x2.add(insideA, insideB))
    : <f64>(i32x4.extract_lane(insideA, 0) + i32x4.extract_lane(insideA, 2));
  let squares = sumLanes(f64x2.add(squaresA, squaresB));
  for (; i < count; i++) {
    const residual = getF64(residuals, i);
    if (!(residual <= band)) continue;
    const weight = weights ? getF64(weights, i) : 1.0;
    inside += weight;
    squares += weight * (residual / band) * (residual / band);
  }
  setF64(out, 0, inside);
  setF64(out, 1, squares);
}

/**
 * Writes two sums over the rows in the band: of their weights, and of weight · (residual / band)².
 * `weights` is 0 for none.
 */
export function tallyBand(
  residuals: usize,
  weights: usize,
  count: i32,
  band: f64,
  out: usize,
): void {
  assert(band > 0.0);
  if (weights) inline.always(tally(residuals, weights, count, band, out));
  else inline.always(tally(residuals, 0, count, band, out));
}

export function countInBand(residuals: usize, count: i32, band: f64): i32 {
  const bands = f64x2.splat(band);
  let counts = i64x2.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const low = f64x2.le(getPair(residuals, i), bands);
    counts = i64x2.sub(counts, i64x2.add(low, f64x2.le(getPair(residuals, i + 2), bands)));
  }
  let total = i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 2);
  for (; i < count; i++) total += i32(getF64(residuals, i) <= band);
  return total;
}

/** Four rows' comparisons, one in each 32-bit lane. */
function compareFour(residuals: usize, i: i32, bands: v128): v128 {
  const at = f64Address(residuals, i);
  return v128.shuffle<i32>(
    f64x2.le(v128.load(at), bands),
    f64x2.le(v128.load(at, 16), bands),
    0,
    2,
    4,
    6,
  );
}

/** Lists the rows in the band, ascending, and returns how many there are. */
export function listInBand(residuals: usize, count: i32, band: f64, rows: usize): i32 {
  const bands = f64x2.splat(band);
  let end = rows;
  let i = 0;
  do {
    let lanes = i32x4.bitmask(inline.always(compareFour(residuals, i, bands)));
    if (i + 4 > count) lanes &= lanesBefore(count, i);
    end = inline.always(appendRows(end, i, lanes));
  } while ((i += 4) < count);
  return <i32>((end - rows) >> 2);
}

/** Writes one byte a row: 1 in the band, 0 outside. */
export function maskBand(residuals: usize, count: i32, band: f64, mask: usize): void {
  const bands = f64x2.splat(band);
  let i = 0;
  do {
    const words = i16x8.narrow_i32x4_s(
      inline.always(compareFour(residuals, i, bands)),
      inline.always(compareFour(residuals, i + 4, bands)),
    );
    v128.store64_lane(mask + <usize>i, i8x16.neg(i8x16.narrow_i16x8_s(words, words)), 0);
  } while ((i += 8) < count);
}
