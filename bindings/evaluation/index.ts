export {
  meanBaseline,
  medianBaseline,
  randomBaseline,
  type Baseline,
  type ConstantBaseline,
  type RandomBaselineOptions,
} from "./baselines.js";
export {
  compareRegressors,
  type Comparison,
  type Errors,
  type RegressorName,
} from "./compare-regressors.js";
export { mae, r2, residuals, rmse } from "./metrics.js";
export {
  trainTestSplit,
  type Part,
  type RowsOf,
  type Split,
  type SplitOptions,
} from "./train-test-split.js";
