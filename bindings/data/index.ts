export type { ArrowTable, ArrowVector } from "./arrow.js";
export type { Table } from "./cell-table.js";
export type { Detection } from "./detection.js";
export type { PointObject, Points, StridedPoints } from "./points.js";
export { polynomialFeatures, type PolynomialOptions } from "./polynomial-features.js";
export { removeOutliers } from "./remove-outliers.js";
export { selectColumns, type NamedColumns } from "./select-columns.js";
export type {
  DataOptions,
  Matrix,
  Missing,
  OnProgress,
  ProgressOptions,
  RowMethod,
  SeedOptions,
  Vector,
  Verdict,
} from "./types.js";
