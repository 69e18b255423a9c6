export type { LinearFit, LinearKind } from "./linear-fit.js";
export { linearRegression, type LeastSquaresFit } from "./linear-regression.js";
export type { RegressionOptions } from "./problem.js";
export {
  ransacRegression,
  type RansacFit,
  type RansacRegressionOptions,
} from "./ransac-regression.js";
export { ladRegression, type LadFit, type LadOptions } from "./lad/lad-regression.js";
export { ltsRegression, type LtsFit, type LtsOptions } from "./lts-regression.js";
