// Means, covariances and Mahalanobis distances. Matrices are square and row-major.
import {
  columnAt,
  f64Address,
  getF64,
  getI32,
  getPair,
  getSplat,
  setF64,
  setPair,
} from "../memory";
import { addMoments, prepareTile, TILE_ROWS, TILE_STRIDE, tileBytes } from "../moments";
import { dot, mulAdd } from "../vectors";

export { cholesky } from "../moments";

export function workBytes(cols: i32): usize {
  return tileBytes(cols) + <usize>(8 * (cols + 1) * (cols + 1));
}

/**
 * The mean and the covariance of the listed rows, whose products are divided by `count`. They are
 * measured from the first row, so a constant has a spread of exactly 0.
 */
export function moments(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
  mean: usize,
  covariance: usize,
): void {
  const width = cols + 1;
  const sums = work + tileBytes(cols);
  memory.fill(sums, 0, (<usize>(width * width)) << 3);
  prepareTile(work, cols);
  for (let start = 0; start < count; start += TILE_ROWS) {
    const size = min(TILE_ROWS, count - start);
    // Two columns share each load of a row's index. An odd last one is its own partner.
    for (let c = 0; c < cols; c += 2) {
      const left = columnAt(data, stride, c);
      const right = c + 1 < cols ? left + stride : left;
      const tile = columnAt(work, TILE_STRIDE, c);
      const first = inline.always(getAcross(left, right, getI32(rows, 0)));
      for (let i = 0; i < size; i++) {
        const pair = f64x2.sub(
          inline.always(getAcross(left, right, getI32(rows, start + i))),
          first,
        );
        v128.store64_lane(f64Address(tile, i), pair, 0);
        v128.store64_lane(f64Address(tile, i), pair, 1, TILE_STRIDE);
      }
    }
    addMoments(work, cols, size, sums);
  }
  for (let a = 0; a < cols; a++) {
    const row = f64Address(sums, (a + 1) * width);
    const offset = getF64(row, 0) / <f64>count;
    setF64(mean, a, getF64(columnAt(data, stride, a), getI32(rows, 0)) + offset);
    for (let b = 0; b <= a; b++) {
      const value = (getF64(row, b + 1) - offset * getF64(sums, (b + 1) * width)) / <f64>count;
      setF64(covariance, a * cols + b, value);
      setF64(covariance, b * cols + a, value);
    }
  }
}

function getAcross(left: usize, right: usize, row: i32): v128 {
  return v128.load64_lane(f64Address(right, row), getSplat(left, row), 1);
}

/** Distances from `mean`, by forward substitution on eight rows at a time. None is NaN or infinite. */
export function distances(
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  mean: usize,
  lower: usize,
  work: usize,
  out: usize,
): void {
  const largest = f64x2.splat(f64.MAX_VALUE);
  for (let i = 0; i < count; i += 8) {
    let sumA = f64x2.splat(0.0);
    let sumB = sumA;
    let sumC = sumA;
    let sumD = sumA;
    for (let j = 0, from = f64Address(data, i); j < cols; j++, from += stride) {
      const row = f64Address(lower, j * cols);
      const center = getSplat(mean, j);
      let a = f64x2.sub(v128.load(from), center);
      let b = f64x2.sub(v128.load(from, 16), center);
      let c = f64x2.sub(v128.load(from, 32), center);
      let d = f64x2.sub(v128.load(from, 48), center);
      let solved = work;
      for (let k = 0; k < j; k++, solved += 64) {
        const entry = getSplat(row, k);
        a = f64x2.sub(a, f64x2.mul(entry, v128.load(solved)));
        b = f64x2.sub(b, f64x2.mul(entry, v128.load(solved, 16)));
        c = f64x2.sub(c, f64x2.mul(entry, v128.load(solved, 32)));
        d = f64x2.sub(d, f64x2.mul(entry, v128.load(solved, 48)));
      }
      const inverse = f64x2.splat(1.0 / getF64(row, j));
      v128.store(solved, (a = f64x2.mul(a, inverse)));
      v128.store(solved, (b = f64x2.mul(b, inverse)), 16);
      v128.store(solved, (c = f64x2.mul(c, inverse)), 32);
      v128.store(solved, (d = f64x2.mul(d, inverse)), 48);
      sumA = mulAdd(a, a, sumA);
      sumB = mulAdd(b, b, sumB);
      sumC = mulAdd(c, c, sumC);
      sumD = mulAdd(d, d, sumD);
    }
    setPair(out, i, f64x2.pmin(largest, f64x2.sqrt(sumA)));
    setPair(out, i + 2, f64x2.pmin(largest, f64x2.sqrt(sumB)));
    setPair(out, i + 4, f64x2.pmin(largest, f64x2.sqrt(sumC)));
    setPair(out, i + 6, f64x2.pmin(largest, f64x2.sqrt(sumD)));
  }
}

/** Each column's dot product with `vector`, over an even `count` of rows. */
export function dotColumns(
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  vector: usize,
  out: usize,
): void {
  const bytes = (<usize>count) << 3;
  for (let c = 0; c < cols; c++) setF64(out, c, dot(columnAt(data, stride, c), vector, bytes));
}

/** (x - center) · factor, held within ±`bound`. NaN stays NaN. */
export function standardise(
  values: usize,
  count: i32,
  center: f64,
  factor: f64,
  bound: f64,
  out: usize,
): void {
  const centers = f64x2.splat(center);
  const factors = f64x2.splat(factor);
  const lows = f64x2.splat(-bound);
  const highs = f64x2.splat(bound);
  for (let i = 0; i < count; i += 2) {
    const scaled = f64x2.mul(f64x2.sub(getPair(values, i), centers), factors);
    setPair(out, i, f64x2.pmin(f64x2.pmax(scaled, lows), highs));
  }
}
