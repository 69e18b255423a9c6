// The functions of assembly/transforms, where they are described.

export declare function measurePairs(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
): bool;
export declare function findRotation(work: usize, axes: i32, count: i32, model: usize): f64;
export declare function completeTransform(work: usize, axes: i32, scale: f64, model: usize): void;
export declare function residuals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
  unit: f64,
): void;
