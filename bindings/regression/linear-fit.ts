import { checkRow } from "../data/cells.js";
import { judgeEach, type Detection } from "../data/detection.js";
import type { ModelState } from "../data/method.js";
import { checkOptions, STREAM_CHECKS } from "../data/options.js";
import { makeResult } from "../data/result.js";
import { mapRows } from "../data/rows.js";
import { matchingTable, vectorTable } from "../data/table.js";
import type { DataOptions, Matrix, ProgressOptions, RowMethod, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { interceptOf, predictRow, type LinearModel } from "../geometry/linear/linear-model.js";
import { LINEAR } from "../wasm/generated/linear.js";
import { withScratch } from "../wasm/scratch.js";
import { writeScores, writeWidths, type Band } from "./band.js";
import { summarise, type Estimate, type SummaryOptions, type Uncertainty } from "./summary.js";

export type LinearKind =
  | "linearRegression"
  | "ransacRegression"
  | "ladRegression"
  | "ltsRegression"
  | "mmRegression"
  | "huberRegression";

export interface LinearFit<Kind extends LinearKind = LinearKind> {
  /** The name of the function that made this fit. */
  readonly kind: Kind;
  readonly coefficients: number[];
  readonly intercept: number;
  /** The columns' names, if X had them. */
  readonly names?: string[];
  readonly predict: (
    X: Matrix,
    options?: DataOptions & ProgressOptions,
  ) => Float64Array<ArrayBuffer>;
  readonly predictOne: RowMethod<number>;
  /** Estimates, standard errors, intervals and p-values, with the intercept's first. */
  readonly summary: (options?: SummaryOptions) => Estimate[];
}

/** A linear fit that can judge rows. */
export interface BandedLinearFit<Kind extends LinearKind = LinearKind> extends LinearFit<Kind> {
  /** The largest residual of an inlier at each row. */
  readonly band: (X: Matrix, options?: DataOptions & ProgressOptions) => Float64Array<ArrayBuffer>;
  /** Judges new rows. A score is |residual| over the band, so an outlier's exceeds 1. */
  readonly detect: (
    X: Matrix,
    y: Vector,
    options?: DataOptions & ProgressOptions,
  ) => Detection<Kind>;
}

/** All that a linear fit works from. One from a file of format 1 has only its model. */
export interface LinearState<Kind extends LinearKind = LinearKind> extends ModelState<Kind> {
  readonly model: LinearModel;
  readonly uncertainty?: Uncertainty;
  readonly band?: Band;
}

function predict(state: LinearState, X: Matrix, options: unknown): Float64Array {
  const checked = checkOptions(options, STREAM_CHECKS);
  const table = matchingTable(X, state);
  return withScratch((scratch) => {
    const model = scratch.pushNumbers(state.model);
    return mapRows(scratch, [table], checked, ({ pointer, stride, cols, rows }, out) =>
      scratch.use(LINEAR).linearPredictions(model, pointer, stride, cols, rows, out),
    ).values;
  });
}

function required<Part>(part: Part | undefined, name: string): Part {
  if (part) return part;
  throw new InputError(
    `This fit has no ${name}, as it was saved in format 1 or is a candidate passed to accept; ` +
      "expected a finished fit of this release. Fit it again.",
  );
}

function bandAt(state: LinearState, X: Matrix, options: unknown): Float64Array {
  const fit = { model: state.model, band: required(state.band, "band") };
  const checked = checkOptions(options, STREAM_CHECKS);
  const tables = [matchingTable(X, state)];
  return withScratch(
    (scratch) =>
      mapRows(scratch, tables, checked, (window, out) => writeWidths(fit, window, out)).values,
  );
}

function detect(state: LinearState, X: Matrix, y: Vector, options: unknown): Detection {
  const fit = { model: state.model, band: required(state.band, "band") };
  const checked = checkOptions(options, STREAM_CHECKS);
  const tables = [matchingTable(X, state), vectorTable(y, "y")];
  const { values: scores } = withScratch((scratch) =>
    mapRows(scratch, tables, checked, (window, out) => writeScores(fit, window, out)),
  );
  return makeResult({ kind: state.kind, ...judgeEach(scores, 1) });
}

/** The public face of a linear model, with the `details` of the method that found it. */
export function makeLinearFit<Kind extends LinearKind, Details extends object>(
  state: LinearState<Kind>,
  details: Details,
  methods?: object,
): LinearFit<Kind> & Details {
  const { kind, model, cols, names } = state;
  const intercept = interceptOf(model);
  if (!Number.isFinite(intercept)) {
    throw new InputError("The fit overflows float64; expected X and y in less extreme units.");
  }
  const fields = { kind, coefficients: model.slice(1, 1 + cols), intercept };
  const hidden = {
    predict: (X: Matrix, options?: unknown) => predict(state, X, options),
    predictOne: (row: Vector, options?: unknown) => {
      const values = checkRow(row, state, options);
      return values ? predictRow(model, values) : NaN;
    },
    summary: (options?: unknown) =>
      summarise(model, names, required(state.uncertainty, "summary"), options),
  };
  return makeResult(
    Object.assign(fields, names && { names: [...names] }, details),
    Object.assign(hidden, methods),
    state,
  ) as LinearFit<Kind> & Details;
}

export function makeBandedFit<Kind extends LinearKind, Details extends object>(
  state: LinearState<Kind>,
  details: Details,
): BandedLinearFit<Kind> & Details {
  return makeLinearFit(state, details, {
    band: (X: Matrix, options?: unknown) => bandAt(state, X, options),
    detect: (X: Matrix, y: Vector, options?: unknown) => detect(state, X, y, options),
  }) as BandedLinearFit<Kind> & Details;
}
