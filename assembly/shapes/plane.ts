// A plane is its unit normal, then its offset.
import { qrBytes } from "../imports/linear";
import { f64Address, getF64, getI32, getSplat, setF64, setI32 } from "../memory";
import { addScaled, asDistance, dot, mulAdd } from "../vectors";
import { centreRows, fitWorkBytes as centredFitBytes, paddedLength } from "./support/centre";
import { condenseRows } from "./support/condense";
import { MAX_ITERATIONS, normaliseInto, SETTLED_STEP } from "./support/directions";

/** A column depends on the others if they leave less than this share of its squared length. */
const DEPENDENT = 1e-18;
/** Gram-Schmidt passes over its copy once for each column, so more values than this are condensed. */
const CACHED_VALUES = 4096;

function isCondensed(cols: i32, count: i32): bool {
  return count > max(2 * cols, CACHED_VALUES / cols);
}

/** What a fit to condensed rows needs before the solver's workspace, which is aligned. */
function triangleBytes(cols: i32): usize {
  return (<usize>centredFitBytes(cols, cols) + 15) & ~15;
}

export function fitWorkBytes(cols: i32, count: i32): f64 {
  if (!isCondensed(cols, count)) return centredFitBytes(cols, count);
  return <f64>(triangleBytes(cols) + qrBytes(cols - 1));
}

/**
 * Gram-Schmidt with pivoting, which factors the scatter matrix as UᵀDU without forming it. Row k of
 * `factor` belongs to column `order[k]`: D where they meet, and U at the later columns. Returns
 * false if fewer than `cols - 1` columns are independent.
 */
function orthogonalise(
  copy: usize,
  length: i32,
  cols: i32,
  factor: usize,
  order: usize,
  floors: usize,
): bool {
  const bytes = (<usize>length) << 3;
  for (let c = 0; c < cols; c++) {
    const column = f64Address(copy, c * length);
    setI32(order, c, c);
    setF64(floors, c, DEPENDENT * dot(column, column, bytes));
  }
  for (let k = 0; k < cols; k++) {
    let best = k;
    let largest = 0.0;
    for (let j = k; j < cols; j++) {
      const column = f64Address(copy, getI32(order, j) * length);
      const squares = dot(column, column, bytes);
      if (squares > largest && squares > getF64(floors, getI32(order, j))) {
        largest = squares;
        best = j;
      }
    }
    if (largest == 0.0 && k < cols - 1) return false;
    const pivot = getI32(order, best);
    setI32(order, best, getI32(order, k));
    setI32(order, k, pivot);
    setF64(factor, k * cols + pivot, largest);

    const basis = f64Address(copy, pivot * length);
    for (let j = k + 1; j < cols; j++) {
      const column = f64Address(copy, getI32(order, j) * length);
      const amount = dot(column, basis, bytes) / largest;
      addScaled(column, f64x2.splat(-amount), basis, bytes);
      setF64(factor, k * cols + getI32(order, j), amount);
    }
  }
  return true;
}

/** Solves U x = vector, in place. */
function solveUpper(factor: usize, order: usize, cols: i32, vector: usize): void {
  for (let k = cols - 2; k >= 0; k--) {
    let rest = getF64(vector, getI32(order, k));
    for (let j = k + 1; j < cols; j++) {
      const c = getI32(order, j);
      rest -= getF64(factor, k * cols + c) * getF64(vector, c);
    }
    setF64(vector, getI32(order, k), rest);
  }
}

/** Solves UᵀD x = `smallest` · vector, in place. */
function solveLower(factor: usize, order: usize, cols: i32, vector: usize, smallest: f64): void {
  for (let k = 0; k < cols - 1; k++) {
    const pivot = getI32(order, k);
    const value = getF64(vector, pivot);
    for (let j = k + 1; j < cols; j++) {
      const c = getI32(order, j);
      setF64(vector, c, getF64(vector, c) - getF64(factor, k * cols + c) * value);
    }
    setF64(vector, pivot, value * (smallest / getF64(factor, k * cols + pivot)));
  }
}

/** Total least squares: the normal is the axis of least spread, found by inverse iteration. */
export function fit(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
  model: usize,
): i32 {
  const length = paddedLength(isCondensed(cols, count) ? cols : count);
  const centroid = f64Address(work, cols * length);
  const next = f64Address(centroid, cols);
  const order = f64Address(next, cols);
  const factor = f64Address(order, cols);
  const workspace = work + triangleBytes(cols);
  const scale = isCondensed(cols, count)
    ? condenseRows(data, stride, cols, rows, count, work, centroid, workspace)
    : centreRows(data, stride, cols, rows, count, work, centroid);
  if (scale == 0.0 || !orthogonalise(work, length, cols, factor, order, next)) return 0;

  // Start from the regression of the last column on the others, which is exact for a flat sample.
  const last = getI32(order, cols - 1);
  const smallest = getF64(factor, (cols - 1) * cols + last);
  for (let c = 0; c < cols; c++) {
    setF64(next, c, <f64>i32(c == last));
    setF64(model, c, 0.0);
  }
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    solveUpper(factor, order, cols, next);
    if (!(normaliseInto(model, next, cols) > SETTLED_STEP) || smallest == 0.0) break;
    for (let c = 0; c < cols; c++) setF64(next, c, getF64(model, c));
    solveLower(factor, order, cols, next, smallest);
  }

  let offset = 0.0;
  for (let c = 0; c < cols; c++) offset -= getF64(model, c) * getF64(centroid, c);
  setF64(model, cols, offset);
  return 1;
}

/** Eight rows at a time, which share each load of the normal. */
export function residuals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
): void {
  const offset = getSplat(model, cols);
  for (let row = 0; row < count; row += 8) {
    let a = f64x2.splat(0.0);
    let b = a;
    let c = a;
    let d = a;
    for (let j = 0, from = f64Address(data, row); j < cols; j++, from += stride) {
      const component = getSplat(model, j);
      a = mulAdd(v128.load(from), component, a);
      b = mulAdd(v128.load(from, 16), component, b);
      c = mulAdd(v128.load(from, 32), component, c);
      d = mulAdd(v128.load(from, 48), component, d);
    }
    const to = f64Address(out, row);
    v128.store(to, asDistance(f64x2.add(a, offset)));
    v128.store(to, asDistance(f64x2.add(b, offset)), 16);
    v128.store(to, asDistance(f64x2.add(c, offset)), 32);
    v128.store(to, asDistance(f64x2.add(d, offset)), 48);
  }
}
