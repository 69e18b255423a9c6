import { centreRows, multiplyColumns } from "../imports/fitting";
import { f64Address, getF64, setF64 } from "../memory";
import { CENTROID, COPY, MATRIX } from "../shapes/support/work";

/** Leaves the rows' centroid, and their centred columns' products, in `work`. False if all are equal. */
export function measurePairs(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
): bool {
  if (centreRows(data, stride, cols, rows, count, work + COPY, work + CENTROID) == 0.0)
    return false;
  multiplyColumns(work + COPY, count, cols, work + MATRIX);
  return true;
}

/** Multiplies the model's linear part by `scale`, and adds the shift that joins the two centroids. */
export function completeTransform(work: usize, axes: i32, scale: f64, model: usize): void {
  const side = axes + 1;
  for (let r = 0; r < axes; r++) {
    const row = f64Address(model, r * side);
    let shift = getF64(work + CENTROID, axes + r);
    for (let c = 0; c < axes; c++) {
      // Adding 0 turns -0 into 0.
      setF64(row, c, getF64(row, c) * scale + 0.0);
      shift -= getF64(row, c) * getF64(work + CENTROID, c);
    }
    setF64(row, axes, shift);
    setF64(model, axes * side + r, 0.0);
  }
  setF64(model, axes * side + axes, 1.0);
}
