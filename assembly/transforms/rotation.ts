import { leastEigenvector } from "../imports/fitting";
import { f64Address, getF64, setF64 } from "../memory";
import { MATRIX, MATRIX_BYTES, SPARE, VECTOR } from "../shapes/support/work";

/** Under this gap between eigenvalues the points lie along a line, and may spin about it. */
const MIN_GAP = 1e-12;

/** The sum of the first set's coordinate `from` times the second's `to`. */
function moment(work: usize, axes: i32, from: i32, to: i32): f64 {
  return getF64(work + MATRIX, 2 * axes * from + axes + to);
}

function findPlaneRotation(work: usize, model: usize): f64 {
  const cos = moment(work, 2, 0, 0) + moment(work, 2, 1, 1);
  const sin = moment(work, 2, 0, 1) - moment(work, 2, 1, 0);
  const length = sqrt(cos * cos + sin * sin);
  setF64(model, 0, cos / length);
  setF64(model, 1, -sin / length);
  setF64(model, 3, sin / length);
  setF64(model, 4, cos / length);
  return length;
}

/** Horn's unit quaternion (1987), which cannot stand for a reflection. His matrix is negated here. */
function findSpaceRotation(work: usize, model: usize): f64 {
  const horn = work + SPARE;
  const trace = moment(work, 3, 0, 0) + moment(work, 3, 1, 1) + moment(work, 3, 2, 2);
  setF64(horn, 0, -trace);
  for (let i = 0, j = 1, k = 2; i < 3; i++, j = k, k = i - 1) {
    const twist = moment(work, 3, k, j) - moment(work, 3, j, k);
    const shear = -moment(work, 3, k, j) - moment(work, 3, j, k);
    setF64(horn, 1 + i, twist);
    setF64(horn, 4 + 4 * i, twist);
    setF64(horn, 5 + 5 * i, trace - 2.0 * moment(work, 3, i, i));
    setF64(horn, 5 + 4 * j + k, shear);
    setF64(horn, 5 + 4 * k + j, shear);
  }
  if (!(leastEigenvector(horn, 4, work + VECTOR, horn + MATRIX_BYTES) > MIN_GAP)) return 0.0;

  const w = getF64(work + VECTOR, 0);
  const axis = f64Address(work + VECTOR, 1);
  for (let i = 0, j = 1, k = 2; i < 3; i++, j = k, k = i - 1) {
    const a = getF64(axis, j);
    const b = getF64(axis, k);
    setF64(model, 5 * i, 1.0 - 2.0 * (a * a + b * b));
    setF64(model, 4 * j + k, 2.0 * (a * b - w * getF64(axis, i)));
    setF64(model, 4 * k + j, 2.0 * (a * b + w * getF64(axis, i)));
  }
  let least = 0.0;
  for (let k = 0; k < 16; k += 5) least = min(least, getF64(horn, k));
  return -least;
}

/**
 * Writes the rotation that best turns the first set of measured pairs onto the second, as the model's
 * linear part. Returns the sum of their dot products once turned, or 0 if no one rotation is best.
 */
export function findRotation(work: usize, axes: i32, model: usize): f64 {
  return axes == 2 ? findPlaneRotation(work, model) : findSpaceRotation(work, model);
}
