import { getF64, getI32, setF64, setI32 } from "../memory";
import { endSums } from "./gram";
import { Qr } from "./workspace";

/**
 * A column is dependent when less than this share of it is new. NIST's Filip problem, which is
 * ill-conditioned but of full rank, needs it under 1e-8.
 */
export const RANK_TOLERANCE = 1e-10;

/** A column with less than this share new is checked against the rounding of those it resembles. */
const NEARLY_DEPENDENT = 0.01;

function columnNorm(qr: Qr, c: i32): f64 {
  let squares = 0.0;
  for (let r = 0; r <= c; r++) {
    const entry = getF64(qr.triangleRow(r), c);
    squares += entry * entry;
  }
  return sqrt(squares);
}

/** Values far from zero were rounded before they came here, at their origin's precision. */
function roundingOf(qr: Qr, c: i32): f64 {
  return f64.EPSILON * abs(getF64(qr.origins, c) * getF64(qr.scales, c) * getF64(qr.triangle, 0));
}

/** Writes the combination of the first `rank` pivots' columns that is nearest column `target`. */
function substituteBack(qr: Qr, pivots: usize, rank: i32, target: i32, solution: usize): void {
  for (let c = 0; c < target; c++) setF64(solution, c, 0.0);
  for (let r = rank - 1; r >= 0; r--) {
    const row = qr.triangleRow(r);
    const pivot = getI32(pivots, r);
    let rest = getF64(row, target);
    for (let c = pivot + 1; c < target; c++) rest -= getF64(row, c) * getF64(solution, c);
    setF64(solution, pivot, rest / getF64(row, pivot));
  }
}

/** Whether all that is new in column `c` is rounding: its own, or that of the columns it combines. */
function isDependent(qr: Qr, c: i32, pivots: usize, rank: i32, spare: usize): bool {
  const fresh = abs(getF64(qr.triangleRow(rank), c));
  const norm = columnNorm(qr, c);
  if (fresh <= RANK_TOLERANCE * norm) return true;
  let rounding = roundingOf(qr, c);
  if (fresh < NEARLY_DEPENDENT * norm) {
    substituteBack(qr, pivots, rank, c, spare);
    for (let k = 0; k < c; k++) rounding += abs(getF64(spare, k)) * roundingOf(qr, k);
  }
  return fresh <= rounding;
}

/** A Givens rotation of two rows that zeroes column `c` of the lower one. */
function rotateInto(upper: usize, lower: usize, c: i32, width: i32): void {
  const a = getF64(upper, c);
  const b = getF64(lower, c);
  const length = sqrt(a * a + b * b);
  if (b == 0.0 || length == 0.0) return;
  const cosine = a / length;
  const sine = b / length;
  for (let j = c; j < width; j++) {
    const top = getF64(upper, j);
    const bottom = getF64(lower, j);
    setF64(upper, j, cosine * top + sine * bottom);
    setF64(lower, j, cosine * bottom - sine * top);
  }
}

/** Solves for the triangle's last column, whose scale is `yScale`, and writes a linear model. */
function writeModel(qr: Qr, yOrigin: f64, yScale: f64, model: usize): void {
  const first = qr.firstFeature;
  const cols = qr.width - 1 - first;
  const solution = qr.tile;
  substituteBack(qr, qr.pivots, qr.rank, qr.width - 1, solution);
  setF64(model, 0, first ? yOrigin + getF64(solution, 0) / yScale : 0.0);
  for (let c = 0; c < cols; c++) {
    const unscale = getF64(qr.scales, first + c) / yScale;
    const scaled = getF64(solution, first + c);
    setF64(model, 1 + c, scaled == 0.0 ? 0.0 : scaled * unscale);
    setF64(model, 1 + cols + c, getF64(qr.origins, first + c));
  }
}

/**
 * Finishes the problem and writes a linear model (see predictions.ts), then the length of its
 * residuals. A column that depends on earlier ones gets coefficient 0. Returns the number of
 * independent columns, with the intercept's.
 */
export function qrSolve(workspace: usize, model: usize): i32 {
  const qr = changetype<Qr>(workspace);
  const y = qr.width - 1;
  endSums(qr);

  // Keep the independent columns, closing the gap that each dependent one leaves in the triangle.
  let rank = 0;
  for (let c = 0; c <= y; c++) {
    const row = qr.triangleRow(rank);
    for (let r = rank + 1; r <= c; r++) rotateInto(row, qr.triangleRow(r), c, qr.width);
    if (c < y && !isDependent(qr, c, qr.pivots, rank, qr.tile)) setI32(qr.pivots, rank++, c);
  }
  qr.rank = rank;

  const yScale = getF64(qr.scales, y);
  writeModel(qr, getF64(qr.origins, y), yScale, model);
  setF64(model, 1 + 2 * (y - qr.firstFeature), abs(getF64(qr.triangleRow(rank), y)) / yScale);
  return rank;
}

/**
 * After `qrSolve`, writes column `k` of the triangle's inverse as a linear model. On the weighted
 * rows, the predictions of these models are orthonormal.
 */
export function qrBasis(workspace: usize, k: i32, model: usize): void {
  const qr = changetype<Qr>(workspace);
  for (let r = 0; r < qr.rank; r++) setF64(qr.triangleRow(r), qr.width - 1, f64(r == k));
  writeModel(qr, 0.0, 1.0, model);
}
