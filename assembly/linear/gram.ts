// Carries a least-squares problem with an intercept on by sums of products, which take half the work
// of reflections. They square the condition number, so they serve only while that is proven small.
// To keep it so, X is centred on the rows so far, and y is replaced by its residual from their fit.
import { addLanes, f64Address, getF64, getI32, getSplat, setF64, setQuartet } from "../memory";
import { addMoments, cholesky, prepareTile, TILE_ROWS, TILE_STRIDE } from "../moments";
import { mulAdd } from "../vectors";
import { Qr } from "./workspace";

/**
 * The products of unit columns start with no eigenvalue under LEAST_EIGENVALUE, and no column's squares
 * may grow past GROWTH times. So errors grow at most 64-fold, where reflections make them grow 8-fold.
 */
const LEAST_EIGENVALUE = 1.0 / 16.0;
const GROWTH = 4.0;
/** Fewer rows for each column seldom prove the columns far from dependent. */
const ROWS_PER_COLUMN = 4;

function matrixBytes(width: i32): usize {
  return (<usize>(width * width)) << 3;
}

/** Moves the triangle's columns to their centres if `sign` is -1, and back if it is 1. */
function shiftColumns(qr: Qr, sign: f64): void {
  for (let c = 1; c < qr.width; c++) {
    const shift = getF64(qr.centers, c) - getF64(qr.origins, c);
    setF64(qr.triangle, c, getF64(qr.triangle, c) + sign * shift * getF64(qr.triangle, 0));
  }
}

/** The fit's part in row `r` of the triangle's last column. */
function fitted(qr: Qr, r: i32): f64 {
  const row = qr.triangleRow(r);
  let sum = 0.0;
  for (let c = max(r, 1); c < qr.width - 1; c++) sum += getF64(row, c) * getF64(qr.slopes, c);
  return sum;
}

function addFit(qr: Qr, sign: f64): void {
  const y = qr.width - 1;
  for (let r = 0; r < y; r++) {
    const row = qr.triangleRow(r);
    setF64(row, y, getF64(row, y) + sign * fitted(qr, r));
  }
}

/** Takes over from the triangle. If it returns false, nothing has changed. */
function beginSums(qr: Qr): bool {
  const width = qr.width;
  const y = width - 1;
  prepareTile(qr.gramTile, y);
  for (let c = y; c > 0; c--) {
    if (getF64(qr.scales, c) != 1.0) return false;
    const mean = getF64(qr.triangle, c) / getF64(qr.triangle, 0);
    setF64(qr.centers, c, getF64(qr.origins, c) + mean);
    setF64(qr.slopes, c, c < y ? 0.0 : -1.0);
    const row = qr.triangleRow(c);
    if (c < y) setF64(qr.slopes, c, (getF64(row, y) - fitted(qr, c)) / getF64(row, c));
  }

  // The triangle's rows have the same products as the rows so far.
  memory.copy(qr.spare, qr.triangle, matrixBytes(width));
  shiftColumns(qr, -1.0);
  addFit(qr, -1.0);
  memory.fill(qr.moments, 0, matrixBytes(width));
  for (let r = 0; r < width; r++) {
    const row = qr.triangleRow(r);
    for (let a = r; a < width; a++) {
      const sums = f64Address(qr.moments, a * width);
      for (let b = r; b <= a; b++)
        setF64(sums, b, getF64(sums, b) + getF64(row, a) * getF64(row, b));
    }
  }
  memory.copy(qr.triangle, qr.spare, matrixBytes(width));

  // A matrix has a Cholesky factor just if its eigenvalues are positive.
  memory.copy(qr.spare, qr.moments, matrixBytes(width));
  for (let c = 0; c < width; c++) {
    const squares = getF64(qr.moments, c * (width + 1));
    setF64(qr.limits, c, GROWTH * squares);
    setF64(qr.spare, c * (width + 1), (1.0 - LEAST_EIGENVALUE) * squares);
  }
  return cholesky(qr.spare, width, qr.spare) == width;
}

function centredPair(column: usize, first: i32, second: i32, center: v128): v128 {
  const low = v128.load64_zero(f64Address(column, first));
  return f64x2.sub(v128.load64_lane(f64Address(column, second), low, 1), center);
}

/** Centres the listed rows, four at a time. y's slope is -1, so minus the sum of the terms is the residual. */
function fillTile(qr: Qr, data: usize, stride: usize, rows: usize, count: i32): void {
  const width = qr.width;
  const centers = qr.centers;
  const slopes = qr.slopes;
  for (let i = 0; i < count; i += 4) {
    const a = getI32(rows, i);
    const b = getI32(rows, min(i + 1, count - 1));
    const c = getI32(rows, min(i + 2, count - 1));
    const d = getI32(rows, min(i + 3, count - 1));
    let lowSum = f64x2.splat(0.0);
    let highSum = lowSum;
    let from = data;
    let to = qr.gramTile;
    for (let j = 1; j < width; j++, from += stride, to += TILE_STRIDE) {
      const center = getSplat(centers, j);
      const slope = getSplat(slopes, j);
      const low = inline.always(centredPair(from, a, b, center));
      const high = inline.always(centredPair(from, c, d, center));
      setQuartet(to, i, low, high);
      lowSum = f64x2.sub(lowSum, f64x2.mul(slope, low));
      highSum = f64x2.sub(highSum, f64x2.mul(slope, high));
    }
    setQuartet(to - TILE_STRIDE, i, lowSum, highSum);
  }
}

/** `fillTile` and `addMoments` in one, for a line: its five sums fit the registers. `count` is even. */
function addLineMoments(
  qr: Qr,
  data: usize,
  stride: usize,
  rows: usize,
  count: i32,
  moments: usize,
): void {
  const xCenter = getSplat(qr.centers, 1);
  const yCenter = getSplat(qr.centers, 2);
  const slope = getSplat(qr.slopes, 1);
  // prettier-ignore
  let xs = f64x2.splat(0.0), xx = xs, rs = xs, rx = xs, rr = xs;
  for (let i = 0; i < count; i += 2) {
    const a = getI32(rows, i);
    const b = getI32(rows, i + 1);
    const x = inline.always(centredPair(data, a, b, xCenter));
    const y = inline.always(centredPair(data + stride, a, b, yCenter));
    const r = f64x2.sub(y, f64x2.mul(slope, x));
    xs = f64x2.add(xs, x);
    xx = mulAdd(x, x, xx);
    rs = f64x2.add(rs, r);
    rx = mulAdd(r, x, rx);
    rr = mulAdd(r, r, rr);
  }
  setF64(moments, 0, getF64(moments, 0) + <f64>count);
  addLanes(moments, 3, xs);
  addLanes(moments, 4, xx);
  addLanes(moments, 6, rs);
  addLanes(moments, 7, rx);
  addLanes(moments, 8, rr);
}

/** Adds the rows, unless the proof would not cover them. */
function addToSums(qr: Qr, data: usize, stride: usize, rows: usize, count: i32): bool {
  const width = qr.width;
  const moments = qr.spare;
  memory.copy(moments, qr.moments, matrixBytes(width));
  const done = width == 3 ? count & ~1 : 0;
  if (done) addLineMoments(qr, data, stride, rows, done, moments);
  for (let start = done; start < count; start += TILE_ROWS) {
    const size = min(TILE_ROWS, count - start);
    fillTile(qr, data, stride, rows + ((<usize>start) << 2), size);
    addMoments(qr.gramTile, width - 1, size, moments);
  }
  for (let c = 0; c < width; c++) {
    if (!(getF64(moments, c * (width + 1)) <= getF64(qr.limits, c))) return false;
  }
  qr.spare = qr.moments;
  qr.moments = moments;
  return true;
}

/** Takes the listed rows if it safely can. If not, the triangle is ready to absorb them. */
export function takeBySums(qr: Qr, data: usize, stride: usize, rows: usize, count: i32): bool {
  // The proof is tried again each time the rows double, so failures cost little.
  if (qr.rows >= max(<f64>(ROWS_PER_COLUMN * qr.width), 2.0 * qr.rowsAtTry)) {
    endSums(qr);
    qr.rowsAtTry = qr.rows;
    qr.isSumming = beginSums(qr);
  }
  if (qr.isSumming && !addToSums(qr, data, stride, rows, count)) endSums(qr);
  return qr.isSumming;
}

/** Leaves the triangle with every row that was taken. */
export function endSums(qr: Qr): void {
  if (!qr.isSumming) return;
  qr.isSumming = false;
  const width = qr.width;
  // The proof holds for these sums, so they have a factor.
  cholesky(qr.moments, width, qr.moments);
  for (let r = 0; r < width; r++) {
    for (let c = r; c < width; c++) setF64(qr.triangleRow(r), c, getF64(qr.moments, c * width + r));
  }
  addFit(qr, 1.0);
  shiftColumns(qr, 1.0);
}
