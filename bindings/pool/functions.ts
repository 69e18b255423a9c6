// The functions that a pool runs, and what each takes before its options.
import * as inlier from "../index.js";

export type Role = "matrix" | "vector" | "model";

export const ROLES = {
  linearRegression: ["matrix", "vector"],
  ransacRegression: ["matrix", "vector"],
  ladRegression: ["matrix", "vector"],
  ltsRegression: ["matrix", "vector"],
  compareRegressors: ["matrix", "vector"],
  ransac: ["matrix", "model"],
  multiRansac: ["matrix", "model"],
  meanShift: ["matrix"],
  isolationForest: ["matrix"],
  localOutlierFactor: ["matrix"],
  zScoreOutliers: ["vector"],
  madOutliers: ["vector"],
  iqrOutliers: ["vector"],
  contextualOutliers: ["vector"],
  collectiveOutliers: ["vector"],
} as const satisfies Partial<Record<keyof typeof inlier, readonly Role[]>>;

export type FunctionName = keyof typeof ROLES;

export const FUNCTION_NAMES = Object.keys(ROLES) as FunctionName[];

export type AnyFunction = (...args: readonly unknown[]) => object;

export const functionNamed = (name: FunctionName): AnyFunction => inlier[name] as AnyFunction;
