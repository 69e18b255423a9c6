import { leastEigenvector } from "../imports/fitting";
import { f64Address, getF64, setF64 } from "../memory";
import { MATRIX, MATRIX_BYTES, SPARE, VECTOR } from "../shapes/support/work";

/** Under this gap between eigenvalues the points lie along a line, and may spin about it. */
const MIN_GAP = 1e-12;
/** Under this share of the moments' squares, their cofactors leave a rotation too few digits. */
const THIN = 1e-6;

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

/**
 * Markley's formula (1993) needs no iteration for three pairs, whose moments B have rank 2. With C their
 * cofactors, it is ((|C| + |B|²) B + λ C − B Bᵀ B) / (λ |C|), where λ² = |B|² + 2 |C|. Returns λ, or 0.
 */
function findTriangleRotation(work: usize, model: usize): f64 {
  let squares = 0.0;
  let cofactors = 0.0;
  for (let r = 0, s = 1, t = 2; r < 3; r++, s = t, t = r - 1) {
    for (let c = 0, d = 1, e = 2; c < 3; c++, d = e, e = c - 1) {
      const cofactor =
        moment(work, 3, d, s) * moment(work, 3, e, t) -
        moment(work, 3, e, s) * moment(work, 3, d, t);
      setF64(model, 4 * r + c, cofactor);
      cofactors += cofactor * cofactor;
      squares += moment(work, 3, c, r) * moment(work, 3, c, r);
    }
  }
  const area = sqrt(cofactors);
  if (!(area > THIN * squares)) return 0.0;
  const agreement = sqrt(squares + 2.0 * area);
  const inverse = 1.0 / (agreement * area);
  for (let c = 0; c < 3; c++) {
    for (let r = 0; r < 3; r++) {
      let sum = (area + squares) * moment(work, 3, c, r) + agreement * getF64(model, 4 * r + c);
      for (let k = 0; k < 3; k++) {
        let overlap = 0.0;
        for (let s = 0; s < 3; s++) overlap += moment(work, 3, k, s) * moment(work, 3, c, s);
        sum -= moment(work, 3, k, r) * overlap;
      }
      setF64(model, 4 * r + c, sum * inverse);
    }
  }
  return agreement;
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
export function findRotation(work: usize, axes: i32, count: i32, model: usize): f64 {
  if (axes == 2) return findPlaneRotation(work, model);
  const agreement = count == 3 ? findTriangleRotation(work, model) : 0.0;
  return agreement > 0.0 ? agreement : findSpaceRotation(work, model);
}
