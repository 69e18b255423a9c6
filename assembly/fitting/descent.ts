// Nonlinear least squares by Levenberg's method (1944). The shape keeps the loop:
//   startDescent(…); do linearise(values, columns); while (descend(…));
import { columnAt, getF64, setF64 } from "../memory";
import { columnBytes, MATRIX_BYTES } from "../shapes/support/work";
import { dot } from "../vectors";
import { multiplyColumns, regress } from "./normal-equations";

const MAX_STEPS = 50;
/** Dampings are shares of the normal equations' trace. The least holds still what no row determines. */
const LEAST_DAMPING = 1e-13;
const DAMPING_FACTOR = 10.0;
/** A step that promises less than this share of the squared error, or of 1 in all, is not tried. */
const FUTILE_SHARE = 1e-10;
const ROUNDING = 1e-28;

/** The values with the least error so far follow it, then their normal equations, then a copy. */
@unmanaged
class Descent {
  least!: f64;
  damping!: f64;
  tolerance!: f64;
  promise!: f64;
  unknowns!: i32;
  steps!: i32;
}

/** The descent ends once a step removes less than the share `tolerance` of the squared error. */
export function startDescent(state: usize, unknowns: i32, tolerance: f64): void {
  const descent = changetype<Descent>(state);
  descent.least = Infinity;
  descent.damping = LEAST_DAMPING;
  descent.tolerance = tolerance;
  descent.unknowns = unknowns;
  descent.steps = 0;
}

/**
 * `columns` holds the residuals' derivative by each of `values`, then the residuals. Returns true
 * with the next values to try, or false with the best. A NaN residual marks values as out of bounds.
 */
export function descend(state: usize, values: usize, columns: usize, count: i32): bool {
  const descent = changetype<Descent>(state);
  const unknowns = descent.unknowns;
  const cols = unknowns + 1;
  const best = state + offsetof<Descent>();
  const products = state + MATRIX_BYTES;
  const solved = products + MATRIX_BYTES;
  const residuals = columnAt(columns, columnBytes(count), unknowns);
  const squares = dot(residuals, residuals, columnBytes(count));

  const isBetter = squares < descent.least;
  if (isBetter) {
    if (squares > descent.least * (1.0 - descent.tolerance)) return false;
    descent.least = squares;
    descent.damping = max(descent.damping / DAMPING_FACTOR, LEAST_DAMPING);
    memory.copy(best, values, unknowns << 3);
    multiplyColumns(columns, count, cols, products);
  } else if (descent.steps == 0) {
    return false;
  }

  let trace = 0.0;
  for (let k = 0; k < unknowns; k++) trace += getF64(products, k * cols + k);
  if (!isBetter) {
    // The curvature along the step that failed: damping by that much about halves it.
    let along = 0.0;
    let length = 0.0;
    for (let k = 0, at = unknowns; k < unknowns; k++, at += cols) {
      along += getF64(solved, at) * getF64(products, at);
      length += getF64(solved, at) * getF64(solved, at);
    }
    descent.damping += (2.0 * along) / (length * trace);
  }
  memory.copy(solved, products, (unknowns * cols) << 3);
  for (let k = 0; k < unknowns; k++) {
    setF64(solved, k * cols + k, getF64(solved, k * cols + k) + descent.damping * trace);
  }

  let promise = 0.0;
  if (descent.steps++ < MAX_STEPS && regress(solved, unknowns, cols)) {
    for (let k = 0, at = unknowns; k < unknowns; k++, at += cols) {
      promise += getF64(solved, at) * getF64(products, at);
      setF64(values, k, getF64(best, k) - getF64(solved, at));
    }
  }
  descent.promise = promise;
  if (promise > FUTILE_SHARE * descent.least + ROUNDING) return true;
  memory.copy(values, best, unknowns << 3);
  return false;
}

/** Whether the step just proposed promises too little to be worth checking. */
export function isLastStep(state: usize): bool {
  const descent = changetype<Descent>(state);
  return descent.promise < descent.tolerance * descent.least;
}
