// All the methods and built-in models, for the entries that offer them by name.
import type { Method } from "./data/method.js";
import { reject } from "./data/options.js";
import { comparisonMethod } from "./evaluation/compare-regressors.js";
import { findSpec } from "./geometry/built-in.js";
import type { BuiltInModel } from "./geometry/model.js";
import { FEATURE_METHODS } from "./methods.js";
import * as geometry from "./geometry/index.js";
import * as api from "./index.js";

const ALL_METHODS = [...FEATURE_METHODS, comparisonMethod] as const;

/** Those that take data. A monitor takes none: it is fed in the thread that holds it. */
export const METHODS = ALL_METHODS.filter(
  (method): method is Exclude<typeof method, { kind: "createMonitor" }> =>
    method.arguments.length > 0,
);

export type MethodKind = (typeof METHODS)[number]["kind"];

export function methodOf(kind: string): Method {
  const method = METHODS.find((candidate) => candidate.kind === kind);
  return method ?? reject("name", kind, `one of ${METHODS.map((m) => m.kind).join(", ")}`);
}

export function functionOf({ kind }: Method): (...args: readonly unknown[]) => object {
  return api[kind as MethodKind] as (...args: readonly unknown[]) => object;
}

export const BUILT_IN_MODELS: readonly BuiltInModel<object>[] = Object.values(geometry);

/** The built-in models that the command offers. */
export const SHAPES = BUILT_IN_MODELS.flatMap((model) => {
  const { command, rows } = findSpec(model)?.spec ?? {};
  return command ? { ...command, model, isMatch: rows === "matches" } : [];
});
