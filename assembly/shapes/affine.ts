// An invertible linear map and a shift, as a matrix of assembly/transforms.
import { regress } from "../imports/fitting";
import { completeTransform, measurePairs } from "../imports/transforms";
import { getF64, setF64 } from "../memory";
import { MATRIX, SPARE } from "./support/work";

export { residuals } from "../imports/transforms";
export { workBytes as fitWorkBytes } from "./support/work";

/** Regresses the second set on the first. Neither may be flat. */
export function fit(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
  model: usize,
): i32 {
  const axes = cols >> 1;
  const products = work + MATRIX;
  if (!measurePairs(data, stride, cols, rows, count, work)) return 0;
  if (!regress(products, axes, cols)) return 0;
  for (let r = 0; r < axes; r++) {
    for (let c = 0; c < axes; c++) {
      setF64(model, r * (axes + 1) + c, getF64(products, c * cols + axes + r));
      setF64(work + SPARE, r * axes + c, getF64(products, (axes + r) * cols + axes + c));
    }
  }
  if (!regress(work + SPARE, axes, axes)) return 0;
  completeTransform(work, axes, 1.0, model);
  return 1;
}
