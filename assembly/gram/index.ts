// Carries a least-squares problem with an intercept on by sums of products, which take half the work
// of reflections. They square the condition number, so they serve only while that is proven small.
// To keep it so, X is centred on the rows so far, and y is replaced by its residual from their fit.
import { Qr } from "../linear/workspace";
import { columnAt, f64Address, getF64, getPair, getSplat, setF64, setPair } from "../memory";
import { addMoments, cholesky, TILE_ROWS, TILE_STRIDE, tileBytes } from "../moments";
import { addScaled } from "../vectors";

/**
 * The products of unit columns start with no eigenvalue under LEAST_EIGENVALUE, and no column's squares
 * may grow past GROWTH times. So errors grow at most 64-fold, where reflections make them grow 8-fold.
 */
const LEAST_EIGENVALUE = 1.0 / 16.0;
const GROWTH = 4.0;
const HEADER_BYTES: usize = 32;

@unmanaged
class Gram {
  qr!: Qr;
  /** Per column: what is subtracted from it, its coefficient in the fit, and the most its squares may be. */
  centers!: usize;
  slopes!: usize;
  limits!: usize;
  /** Lower triangles, of the solver's width. */
  moments!: usize;
  spare!: usize;
  tile!: usize;
}

export function gramBytes(cols: i32): f64 {
  const width = <f64>(cols + 2);
  return <f64>(HEADER_BYTES + tileBytes(cols + 1)) + 8.0 * width * (2.0 * width + 3.0);
}

function matrixBytes(width: i32): usize {
  return (<usize>(width * width)) << 3;
}

/** Moves the triangle's columns to their centres if `sign` is -1, and back if it is 1. */
function shiftColumns(gram: Gram, sign: f64): void {
  const qr = gram.qr;
  for (let c = 1; c < qr.width; c++) {
    const shift = getF64(gram.centers, c) - getF64(qr.origins, c);
    setF64(qr.triangle, c, getF64(qr.triangle, c) + sign * shift * getF64(qr.triangle, 0));
  }
}

/** The fit's part in row `r` of the triangle's last column. */
function fitted(gram: Gram, r: i32): f64 {
  const row = gram.qr.triangleRow(r);
  let sum = 0.0;
  for (let c = max(r, 1); c < gram.qr.width - 1; c++)
    sum += getF64(row, c) * getF64(gram.slopes, c);
  return sum;
}

function addFit(gram: Gram, sign: f64): void {
  const y = gram.qr.width - 1;
  for (let r = 0; r < y; r++) {
    const row = gram.qr.triangleRow(r);
    setF64(row, y, getF64(row, y) + sign * fitted(gram, r));
  }
}

/** Takes over from the solver at `workspace`. If it returns false, nothing has changed. */
export function gramBegin(room: usize, workspace: usize): bool {
  const gram = changetype<Gram>(room);
  const qr = changetype<Qr>(workspace);
  const width = qr.width;
  const y = width - 1;
  gram.qr = qr;
  gram.tile = room + HEADER_BYTES;
  gram.centers = gram.tile + tileBytes(y);
  gram.slopes = f64Address(gram.centers, width);
  gram.limits = f64Address(gram.slopes, width);
  gram.moments = f64Address(gram.limits, width);
  gram.spare = gram.moments + matrixBytes(width);

  for (let c = y; c > 0; c--) {
    if (getF64(qr.scales, c) != 1.0) return false;
    const mean = getF64(qr.triangle, c) / getF64(qr.triangle, 0);
    setF64(gram.centers, c, getF64(qr.origins, c) + mean);
    setF64(gram.slopes, c, 0.0);
    const row = qr.triangleRow(c);
    if (c < y) setF64(gram.slopes, c, (getF64(row, y) - fitted(gram, c)) / getF64(row, c));
  }

  // The triangle's rows have the same products as the rows so far.
  memory.copy(gram.spare, qr.triangle, matrixBytes(width));
  shiftColumns(gram, -1.0);
  addFit(gram, -1.0);
  memory.fill(gram.moments, 0, matrixBytes(width));
  for (let r = 0; r < width; r++) {
    const row = qr.triangleRow(r);
    for (let a = r; a < width; a++) {
      const sums = f64Address(gram.moments, a * width);
      for (let b = r; b <= a; b++)
        setF64(sums, b, getF64(sums, b) + getF64(row, a) * getF64(row, b));
    }
  }
  memory.copy(qr.triangle, gram.spare, matrixBytes(width));

  // A matrix has a Cholesky factor just if its eigenvalues are positive.
  memory.copy(gram.spare, gram.moments, matrixBytes(width));
  for (let c = 0; c < width; c++) {
    const squares = getF64(gram.moments, c * (width + 1));
    setF64(gram.limits, c, GROWTH * squares);
    setF64(gram.spare, c * (width + 1), (1.0 - LEAST_EIGENVALUE) * squares);
  }
  return cholesky(gram.spare, width, gram.spare) == width;
}

function fillTile(gram: Gram, data: usize, stride: usize, count: i32): void {
  const cols = gram.qr.width - 2;
  const residuals = columnAt(gram.tile, TILE_STRIDE, cols);
  for (let c = cols; c >= 0; c--) {
    const from = columnAt(data, stride, c);
    const to = columnAt(gram.tile, TILE_STRIDE, c);
    const center = getSplat(gram.centers, c + 1);
    for (let i = 0; i < count; i += 4) {
      setPair(to, i, f64x2.sub(getPair(from, i), center));
      setPair(to, i + 2, f64x2.sub(getPair(from, i + 2), center));
    }
    if (c == cols) continue;
    const bytes = (<usize>((count + 1) & ~1)) << 3;
    addScaled(residuals, f64x2.neg(getSplat(gram.slopes, c + 1)), to, bytes);
  }
}

/** Adds rows of X and y. If the proof would not cover them, it adds none and returns false. */
export function gramAdd(room: usize, data: usize, stride: usize, count: i32): bool {
  const gram = changetype<Gram>(room);
  const width = gram.qr.width;
  const moments = gram.spare;
  memory.copy(moments, gram.moments, matrixBytes(width));
  for (let start = 0; start < count; start += TILE_ROWS) {
    const rows = min(TILE_ROWS, count - start);
    fillTile(gram, f64Address(data, start), stride, rows);
    addMoments(gram.tile, width - 1, rows, moments);
  }
  for (let c = 0; c < width; c++) {
    if (!(getF64(moments, c * (width + 1)) <= getF64(gram.limits, c))) return false;
  }
  gram.spare = gram.moments;
  gram.moments = moments;
  return true;
}

/** Hands the problem back to the solver. */
export function gramEnd(room: usize): void {
  const gram = changetype<Gram>(room);
  const qr = gram.qr;
  const width = qr.width;
  cholesky(gram.moments, width, gram.moments);
  for (let r = 0; r < width; r++) {
    for (let c = r; c < width; c++)
      setF64(qr.triangleRow(r), c, getF64(gram.moments, c * width + r));
  }
  addFit(gram, 1.0);
  shiftColumns(gram, 1.0);
}
