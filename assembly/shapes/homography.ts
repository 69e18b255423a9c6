// A homography is nine numbers, row-major. It maps columns 0 and 1 to columns 2 and 3.
import { f64Address, getF64, getPair, getSplat, setF64, setPair } from "../memory";
import { centreRows, paddedLength } from "./centre";
import { solveFour, stepHomography } from "./homography-solvers";
import { asDistance, mulAdd } from "./vectors";

const MAX_STEPS = 8;
/** The problem is nearly linear, so a step that removes less than this share leaves nothing to gain. */
const SETTLED_SHARE = 0.2;
/** Between centred matches, a smaller determinant squashes the image onto a line. */
const MIN_DETERMINANT = 1e-9;
/** A last entry under this share of the centroid's own w is a zero with rounding in it. */
const NEGLIGIBLE = 1e-11;

/** Composes the matrix with p → scale · p + (x, y), applied first. */
function moveSource(matrix: usize, scale: f64, x: f64, y: f64): void {
  for (let k = 0; k < 9; k += 3) {
    const row = f64Address(matrix, k);
    setF64(row, 2, getF64(row, 0) * x + getF64(row, 1) * y + getF64(row, 2));
    setPair(row, 0, f64x2.mul(getPair(row, 0), f64x2.splat(scale)));
  }
}

/** Composes the matrix with p → scale · p + (x, y), applied last. */
function moveTarget(matrix: usize, scale: f64, x: f64, y: f64): void {
  for (let c = 0; c < 3; c++) {
    const w = getF64(matrix, 6 + c);
    setF64(matrix, c, getF64(matrix, c) * scale + x * w);
    setF64(matrix, 3 + c, getF64(matrix, 3 + c) * scale + y * w);
  }
}

function divideByLast(matrix: usize): void {
  const last = getF64(matrix, 8);
  for (let k = 0; k < 9; k++) setF64(matrix, k, getF64(matrix, k) / last);
}

/** Of a matrix that ends in 1. */
function determinant(m: usize): f64 {
  const a = getF64(m, 0) - getF64(m, 2) * getF64(m, 6);
  const b = getF64(m, 1) - getF64(m, 2) * getF64(m, 7);
  const c = getF64(m, 3) - getF64(m, 5) * getF64(m, 6);
  const d = getF64(m, 4) - getF64(m, 5) * getF64(m, 7);
  return a * d - b * c;
}

/** Least squares on the distances in the second image, with each image centred (Hartley, 1997). */
export function homographyFit(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
  model: usize,
  hasStart: bool,
): bool {
  const length = paddedLength(count);
  const centroids = f64Address(work, cols * length);
  const equations = f64Address(centroids, cols);
  const targets = f64Address(work, 2 * length);
  const from = centreRows(data, stride, 2, rows, count, work, centroids);
  const to = centreRows(
    data + 2 * stride,
    stride,
    2,
    rows,
    count,
    targets,
    f64Address(centroids, 2),
  );
  if (from == 0.0 || to == 0.0) return false;
  const x = getF64(centroids, 0);
  const y = getF64(centroids, 1);
  const u = getF64(centroids, 2);
  const v = getF64(centroids, 3);

  if (count == 4) {
    if (!solveFour(work, model)) return false;
    divideByLast(model);
  } else {
    if (hasStart) {
      moveSource(model, 1.0 / from, x, y);
      moveTarget(model, to, -u * to, -v * to);
      divideByLast(model);
    } else {
      for (let k = 0; k < 9; k++) setF64(model, k, <f64>i32(k == 8));
    }
    for (let step = 0; step < MAX_STEPS; step++) {
      const isLinear = step == 0 && !hasStart;
      const removed = stepHomography(work, count, model, equations, isLinear);
      if (isNaN(removed)) return false;
      if (!isLinear && removed < SETTLED_SHARE) break;
    }
  }
  if (!(abs(determinant(model)) > MIN_DETERMINANT)) return false;

  moveSource(model, from, -x * from, -y * from);
  moveTarget(model, 1.0 / to, u, v);
  if (abs(getF64(model, 8)) > NEGLIGIBLE) divideByLast(model);
  return true;
}

/** Distances in the second image. Lengths are multiplied by `unit`, a power of two, while squared. */
export function homographyResiduals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
  unit: f64,
): void {
  assert(cols == 4);
  const units = f64x2.splat(unit);
  const inverse = f64x2.splat(1.0 / unit);
  for (let i = 0; i < count; i += 2) {
    const x = getPair(data, i);
    const y = getPair(data + stride, i);
    const u = mulAdd(getSplat(model, 0), x, mulAdd(getSplat(model, 1), y, getSplat(model, 2)));
    const v = mulAdd(getSplat(model, 3), x, mulAdd(getSplat(model, 4), y, getSplat(model, 5)));
    const w = mulAdd(getSplat(model, 6), x, mulAdd(getSplat(model, 7), y, getSplat(model, 8)));
    const shrink = f64x2.div(f64x2.splat(1.0), w);
    const du = f64x2.mul(f64x2.sub(f64x2.mul(u, shrink), getPair(data + 2 * stride, i)), units);
    const dv = f64x2.mul(f64x2.sub(f64x2.mul(v, shrink), getPair(data + 3 * stride, i)), units);
    setPair(out, i, asDistance(f64x2.mul(f64x2.sqrt(mulAdd(du, du, f64x2.mul(dv, dv))), inverse)));
  }
}
