// A rotation, a positive scale and a shift, as a matrix of assembly/transforms.
import { completeTransform, findRotation, measurePairs } from "../imports/transforms";
import { getF64 } from "../memory";
import { MATRIX } from "./support/work";

export { residuals } from "../imports/transforms";
export { workBytes as fitWorkBytes } from "./support/work";

/** Least squares on the distances in the second set (Umeyama, 1991). */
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
  if (!measurePairs(data, stride, cols, rows, count, work)) return 0;
  const agreement = findRotation(work, axes, count, model);
  if (agreement == 0.0) return 0;
  let squares = 0.0;
  for (let c = 0; c < axes; c++) squares += getF64(work + MATRIX, c * cols + c);
  completeTransform(work, axes, agreement / squares, model);
  return 1;
}
