import { checkRow } from "../data/cells.js";
import { checkOptions, STREAM_CHECKS } from "../data/options.js";
import { makeResult, STATE } from "../data/result.js";
import { mapRows } from "../data/rows.js";
import { matchingTable, type Schema } from "../data/table.js";
import type { DataOptions, Matrix, ProgressOptions, RowMethod, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { withScratch } from "../wasm/scratch.js";

export type LinearKind =
  "linearRegression" | "ransacRegression" | "ladRegression" | "ltsRegression";

export interface LinearFit<Kind extends LinearKind = LinearKind> {
  /** The name of the function that made this fit. */
  readonly kind: Kind;
  readonly coefficients: number[];
  readonly intercept: number;
  /** The columns' names, if X had them. */
  readonly names?: string[];
  readonly predict: (X: Matrix, options?: DataOptions & ProgressOptions) => Float64Array;
  readonly predictOne: RowMethod<number>;
}

/**
 * A level, the coefficients, then an origin: the prediction is Σ coefficient · (x - origin) + level.
 * With the origin inside the data, that keeps the digits which a huge intercept would cancel.
 */
export type LinearModel = readonly number[];

/** All that a linear fit needs to predict. */
export interface LinearState<Kind extends LinearKind = LinearKind> extends Schema {
  readonly kind: Kind;
  readonly model: LinearModel;
}

/** Adds in the kernel's order, so that `predictOne` and `predict` give the same bits. */
export function predictRow(model: LinearModel, row: ArrayLike<number>): number {
  const cols = model.length >> 1;
  let sum = 0;
  for (let c = 0; c < cols; c++) sum += (row[c] - model[1 + cols + c]) * model[1 + c];
  return sum + model[0];
}

export function interceptOf(model: LinearModel): number {
  const cols = model.length >> 1;
  let sum = 0;
  for (let c = 0; c < cols; c++) sum += model[1 + cols + c] * model[1 + c];
  return model[0] - sum;
}

function predict(state: LinearState, X: Matrix, options: unknown): Float64Array {
  const checked = checkOptions(options, STREAM_CHECKS);
  const table = matchingTable(X, state);
  return withScratch((scratch) => {
    const model = scratch.reserveF64(state.model.length);
    scratch.writeNumbers(model, state.model);
    return mapRows(scratch, [table], checked, ({ pointer, stride, cols, rows }, out) =>
      scratch.kernels.linearPredictions(model, pointer, stride, cols, rows, out),
    ).values;
  });
}

/** The public face of a linear model, with the `details` of the method that found it. */
export function makeLinearFit<Kind extends LinearKind, Details extends object>(
  state: LinearState<Kind>,
  details: Details,
): LinearFit<Kind> & Details {
  const { kind, model, cols, names } = state;
  const intercept = interceptOf(model);
  if (!Number.isFinite(intercept)) {
    throw new InputError("The fit overflows float64; expected X and y in less extreme units.");
  }
  const fields = { kind, coefficients: model.slice(1, 1 + cols), intercept };
  return makeResult(Object.assign(fields, names && { names: [...names] }, details), {
    [STATE]: state,
    predict: (X: Matrix, options?: unknown) => predict(state, X, options),
    predictOne: (row: Vector, options?: unknown) =>
      checkRow(row, state, options) ? predictRow(model, row) : NaN,
  }) as LinearFit<Kind> & Details;
}
