export type { LinearFit, LinearKind } from "./linear-fit.js";
export { linearRegression, type LeastSquaresFit } from "./linear-regression.js";
export type { RegressionOptions } from "./problem.js";
export {
  ransacRegression,
  type RansacFit,
  type RansacRegressionOptions,
} from "./ransac-regression.js";
