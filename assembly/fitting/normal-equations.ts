import { columnAt, f64Address, getF64, setF64 } from "../memory";
import { columnBytes } from "../shapes/support/work";
import { dot } from "../vectors";

/** A column depends on the earlier ones if they leave it less than this share of all the squares. */
const DEPENDENT = 1e-14;

/** The dot product of every two of `cols` adjacent columns, each padded with a zero to whole pairs. */
export function multiplyColumns(columns: usize, count: i32, cols: i32, out: usize): void {
  const bytes = columnBytes(count);
  for (let i = 0; i < cols; i++) {
    for (let j = 0; j <= i; j++) {
      const product = dot(columnAt(columns, bytes, i), columnAt(columns, bytes, j), bytes);
      setF64(out, i * cols + j, product);
      setF64(out, j * cols + i, product);
    }
  }
}

/**
 * From the products of `cols` columns, regresses each later column on the first `unknowns`, by
 * Gauss-Jordan elimination. Its coefficients replace its first products. False if they are not unique.
 */
export function regress(products: usize, unknowns: i32, cols: i32): bool {
  let trace = 0.0;
  for (let k = 0; k < unknowns; k++) trace += getF64(products, k * cols + k);
  for (let k = 0; k < unknowns; k++) {
    const pivotRow = f64Address(products, k * cols);
    if (!(getF64(pivotRow, k) > DEPENDENT * trace)) return false;
    const inverse = 1.0 / getF64(pivotRow, k);
    for (let c = k + 1; c < cols; c++) setF64(pivotRow, c, getF64(pivotRow, c) * inverse);
    for (let r = 0; r < unknowns; r++) {
      if (r == k) continue;
      const row = f64Address(products, r * cols);
      const amount = getF64(row, k);
      for (let c = k + 1; c < cols; c++) {
        setF64(row, c, getF64(row, c) - amount * getF64(pivotRow, c));
      }
    }
  }
  return true;
}
