import {
  addLanes,
  columnAt,
  f64Address,
  getF64,
  getPair,
  setF64,
  setPair,
  sumLanes,
} from "../memory";
import { dot, mulAdd } from "../vectors";

/** Σ (value - origin) · weight */
export function centredDot(values: usize, origin: f64, weights: usize, count: i32): f64 {
  const origins = f64x2.splat(origin);
  let even = f64x2.splat(0.0);
  let odd = even;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    even = mulAdd(f64x2.sub(getPair(values, i), origins), getPair(weights, i), even);
    odd = mulAdd(f64x2.sub(getPair(values, i + 2), origins), getPair(weights, i + 2), odd);
  }
  let sum = sumLanes(f64x2.add(even, odd));
  for (; i < count; i++) sum += (getF64(values, i) - origin) * getF64(weights, i);
  return sum;
}

function clearPadding(data: usize, stride: usize, cols: i32, count: i32): void {
  for (let c = 0; c < cols; c++) setF64(columnAt(data, stride, c), count, 0.0);
}

/**
 * Adds to the sums of products of `size` columns, in rows of `size` sums: the lower triangle of their
 * Gram matrix weighted by the first of `terms`, then that by the second, then each other term's
 * product with each column. Both matrices share `stride`. `work` has room for two columns.
 */
export function addProducts(
  values: usize,
  size: i32,
  terms: usize,
  termCount: i32,
  stride: usize,
  count: i32,
  work: usize,
  sums: usize,
): void {
  if (count & 1) {
    clearPadding(values, stride, size, count);
    clearPadding(terms, stride, termCount, count);
  }
  const bytes = (<usize>((count + 1) & ~1)) << 3;
  const second = work + stride;
  for (let j = 0; j < size; j++) {
    const column = columnAt(values, stride, j);
    for (let i = 0; i < count; i += 2) {
      setPair(work, i, f64x2.mul(getPair(column, i), getPair(terms, i)));
      setPair(second, i, f64x2.mul(getPair(column, i), getPair(terms + stride, i)));
    }
    const firstRow = f64Address(sums, j * size);
    const secondRow = f64Address(firstRow, size * size);
    // Two columns under both weights share four loads.
    for (let k = 0; k <= j; k += 2) {
      const left = columnAt(values, stride, k);
      const right = columnAt(values, stride, min(k + 1, j));
      let a = f64x2.splat(0.0);
      let b = a;
      let c = a;
      let d = a;
      let at: usize = 0;
      do {
        const x = v128.load(left + at);
        const y = v128.load(right + at);
        const u = v128.load(work + at);
        const v = v128.load(second + at);
        a = mulAdd(x, u, a);
        b = mulAdd(x, v, b);
        c = mulAdd(y, u, c);
        d = mulAdd(y, v, d);
      } while ((at += 16) < bytes);
      addLanes(firstRow, k, a);
      addLanes(secondRow, k, b);
      if (k == j) break;
      addLanes(firstRow, k + 1, c);
      addLanes(secondRow, k + 1, d);
    }
    for (let t = 2; t < termCount; t++) {
      const at = (2 * size + t - 2) * size + j;
      setF64(sums, at, getF64(sums, at) + dot(column, columnAt(terms, stride, t), bytes));
    }
  }
}
