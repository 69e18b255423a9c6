// Every kernel works on memory that the caller reserved. Matrices are column-major, with `stride`
// bytes between columns. Columns and buffers are 16-byte aligned and padded, so a kernel may read
// and write up to the next multiple of eight values, as long as padding never reaches a result.

export { exp, log, logGamma, unitScale } from "./math";
export * from "./columns/index";
export * from "./least-squares/index";
export * from "./quantile-regression/index";
export * from "./scoring/index";
export * from "./statistics/index";
export * from "./forest/index";
export * from "./neighbours/index";
export * from "./shapes/index";

/** The first address past the module's own constants. */
export function heapBase(): usize {
  return __heap_base;
}
