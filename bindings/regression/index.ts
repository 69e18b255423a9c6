export type { LinearFit, LinearKind } from "./linear-fit.js";
export { linearRegression, type LeastSquaresFit } from "./linear-regression.js";
export type { RegressionOptions } from "./problem.js";
