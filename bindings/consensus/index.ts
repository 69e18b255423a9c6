export { meanShift, type MeanShiftOptions, type MeanShiftResult } from "./mean-shift/mean-shift.js";
export type { BuiltInModel, BuiltInName, Model } from "./models/model.js";
export { regressionModel, type Regression } from "./models/regression.js";
export { circleModel, homographyModel, lineModel, planeModel } from "./models/shapes.js";
export type { Circle, Homography, Line, Plane } from "./models/shapes.js";
export { multiRansac } from "./multi/multi-ransac.js";
export type {
  Hypothesis,
  MultiRansacMethod,
  MultiRansacOptions,
  MultiRansacResult,
  Structure,
} from "./multi/types.js";
export type { Search, SearchOptions } from "./options.js";
export { ransac, type RansacOptions, type RansacResult } from "./ransac.js";
