// A rotation and a shift, as a matrix of assembly/transforms.
import { completeTransform, findRotation, measurePairs } from "../imports/transforms";

export { residuals } from "../imports/transforms";
export { workBytes as fitWorkBytes } from "./support/work";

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
  if (findRotation(work, axes, count, model) == 0.0) return 0;
  completeTransform(work, axes, 1.0, model);
  return 1;
}
