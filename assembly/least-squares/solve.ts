import { getF64, getI32, setF64, setI32 } from "../memory";
import { Qr } from "./workspace";

/**
 * A column is dependent when less than this share of it is new. NIST's Filip problem, which is
 * ill-conditioned but of full rank, needs it under 1e-8.
 */
export const RANK_TOLERANCE = 1e-10;

/** How much of column `c` must be left, after earlier columns are removed, for it to count. */
function noiseLevel(qr: Qr, c: i32): f64 {
  let squares = 0.0;
  for (let r = 0; r <= c; r++) {
    const entry = getF64(qr.triangleRow(r), c);
    squares += entry * entry;
  }
  // Values far from zero were rounded before they came here, at their origin's precision.
  const origin = abs(getF64(qr.origins, c)) * getF64(qr.scales, c);
  const rounding = f64.EPSILON * origin * abs(getF64(qr.triangle, 0));
  return max(RANK_TOLERANCE * sqrt(squares), rounding);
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

/**
 * Finishes the problem and writes a linear model (see scoring/linear.ts). A column that depends on
 * earlier ones gets coefficient 0. Returns the number of independent columns of X.
 */
export function qrSolve(workspace: usize, model: usize): i32 {
  const qr = changetype<Qr>(workspace);
  const y = qr.width - 1;
  const first = qr.firstFeature;
  // The tile is free now.
  const solution = qr.tileColumn(0);
  const pivots = qr.tileColumn(qr.width >> 1);

  // Keep the independent columns, closing the gap that each dependent one leaves in the triangle.
  let rank = 0;
  for (let c = 0; c < y; c++) {
    const noise = noiseLevel(qr, c);
    const row = qr.triangleRow(rank);
    for (let r = rank + 1; r <= c; r++) rotateInto(row, qr.triangleRow(r), c, qr.width);
    setF64(solution, c, 0.0);
    if (!(abs(getF64(row, c)) <= noise)) setI32(pivots, rank++, c);
  }

  // Substitute backwards.
  for (let r = rank - 1; r >= 0; r--) {
    const row = qr.triangleRow(r);
    const pivot = getI32(pivots, r);
    let rest = getF64(row, y);
    for (let c = pivot + 1; c < y; c++) rest -= getF64(row, c) * getF64(solution, c);
    setF64(solution, pivot, rest / getF64(row, pivot));
  }

  // Undo the scaling.
  const cols = y - first;
  const yScale = getF64(qr.scales, y);
  setF64(model, 0, first ? getF64(qr.origins, y) + getF64(solution, 0) / yScale : 0.0);
  for (let c = 0; c < cols; c++) {
    const unscale = getF64(qr.scales, first + c) / yScale;
    const scaled = getF64(solution, first + c);
    setF64(model, 1 + c, scaled == 0.0 ? 0.0 : scaled * unscale);
    setF64(model, 1 + cols + c, getF64(qr.origins, first + c));
  }
  return max(rank - first, 0);
}
