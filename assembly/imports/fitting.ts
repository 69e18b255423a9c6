// The functions of assembly/fitting, where they are described. Importing them spares each shape a copy.

export declare function centreRows(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  copy: usize,
  centroid: usize,
): f64;
export declare function multiplyColumns(columns: usize, count: i32, cols: i32, out: usize): void;
export declare function regress(products: usize, unknowns: i32, cols: i32): bool;
export declare function leastEigenvector(matrix: usize, size: i32, out: usize, work: usize): f64;
export declare function startDescent(state: usize, unknowns: i32, tolerance: f64): void;
export declare function descend(state: usize, values: usize, columns: usize, count: i32): bool;
export declare function isLastStep(state: usize): bool;
