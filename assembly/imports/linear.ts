// The functions of assembly/linear, where they are described.

export declare function qrBytes(cols: i32): usize;
export declare function qrBegin(workspace: usize, cols: i32, hasIntercept: bool): void;
export declare function qrAbsorb(
  workspace: usize,
  data: usize,
  stride: usize,
  weights: usize,
  rows: usize,
  count: i32,
): bool;
export declare function qrFlush(workspace: usize): void;
