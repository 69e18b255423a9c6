// A homography is nine numbers, row-major. It maps columns 0 and 1 to columns 2 and 3.
import { f64Address, getF64, setF64 } from "../../memory";
import { centreRows, paddedLength } from "../support/centre";
import { solveFour } from "./four";
import { stepHomography } from "./step";

/** A solver works in a frame of its own: the origin's x, y, u and v, and then each image's scale. */
const FRAME_VALUES = 6;
const MAX_STEPS = 8;
/** The problem is nearly linear, so a step that removes less than this share leaves nothing to gain. */
const SETTLED_SHARE = 0.2;
/** Between centred matches, a smaller determinant squashes the image onto a line. */
const MIN_DETERMINANT = 1e-9;
/** A last entry under this share of the origin's own w is a zero with rounding in it. */
const NEGLIGIBLE = 1e-11;

/** Composes the matrix with p → scale · p + (x, y), applied first. */
function moveSource(matrix: usize, scale: f64, x: f64, y: f64): void {
  for (let k = 0; k < 9; k += 3) {
    const row = f64Address(matrix, k);
    setF64(row, 2, getF64(row, 0) * x + getF64(row, 1) * y + getF64(row, 2));
    setF64(row, 0, getF64(row, 0) * scale);
    setF64(row, 1, getF64(row, 1) * scale);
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
  const inverse = 1.0 / getF64(matrix, 8);
  for (let k = 0; k < 8; k++) setF64(matrix, k, getF64(matrix, k) * inverse);
  setF64(matrix, 8, 1.0);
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
function solveMany(
  data: usize,
  stride: usize,
  rows: usize,
  count: i32,
  frame: usize,
  model: usize,
  hasStart: bool,
): bool {
  const length = paddedLength(count);
  const copy = f64Address(frame, FRAME_VALUES);
  const targets = f64Address(copy, 2 * length);
  const from = centreRows(data, stride, 2, rows, count, copy, frame);
  const to = centreRows(data + 2 * stride, stride, 2, rows, count, targets, f64Address(frame, 2));
  if (from == 0.0 || to == 0.0) return false;
  setF64(frame, 4, from);
  setF64(frame, 5, to);

  if (hasStart) {
    moveSource(model, 1.0 / from, getF64(frame, 0), getF64(frame, 1));
    moveTarget(model, to, -getF64(frame, 2) * to, -getF64(frame, 3) * to);
    divideByLast(model);
  } else {
    for (let k = 0; k < 9; k++) setF64(model, k, <f64>i32(k == 8));
  }
  for (let step = 0; step < MAX_STEPS; step++) {
    const isLinear = step == 0 && !hasStart;
    const removed = stepHomography(copy, count, model, isLinear);
    if (isNaN(removed)) return false;
    if (!isLinear && removed < SETTLED_SHARE) break;
  }
  return true;
}

export function fit(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  frame: usize,
  model: usize,
  hasStart: bool,
): i32 {
  assert(cols == 4);
  const isSolved =
    count == 4
      ? solveFour(data, stride, rows, frame, model)
      : solveMany(data, stride, rows, count, frame, model, hasStart);
  if (!isSolved || !(abs(determinant(model)) > MIN_DETERMINANT)) return 0;

  const from = getF64(frame, 4);
  moveSource(model, from, -getF64(frame, 0) * from, -getF64(frame, 1) * from);
  moveTarget(model, 1.0 / getF64(frame, 5), getF64(frame, 2), getF64(frame, 3));
  if (abs(getF64(model, 8)) > NEGLIGIBLE) divideByLast(model);
  return 1;
}
