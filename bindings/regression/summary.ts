// Standard errors, and the table of intervals and tests that they give.
import { checkOptions, fraction } from "../data/options.js";
import type { Context } from "../geometry/linear/context.js";
import type { LeastSquares } from "../geometry/linear/least-squares.js";
import { interceptOf, type LinearModel } from "../geometry/linear/linear-model.js";
import { truncatedDeviation } from "../stats/distributions.js";
import { studentBound, studentTails } from "../stats/student.js";
import { lengthOf } from "../stats/vectors.js";

export interface SummaryOptions {
  /** The chance that an interval holds the true value; 0.95 by default. */
  level?: number;
}

/** What the data say of the intercept, or of one column's coefficient. */
export interface Estimate {
  readonly name: string;
  readonly estimate: number;
  readonly standardError: number;
  readonly low: number;
  readonly high: number;
  /** The two-sided p-value against a true value of 0. */
  readonly p: number;
  /** Set if the column depends on the others. Its numbers are then all `NaN`. */
  readonly dropped?: true;
}

export interface Uncertainty {
  /** Of the intercept, then of each coefficient. NOT_FITTED for one that the fit left out. */
  readonly errors: readonly number[];
  /** The residuals' degrees of freedom. With none, the errors mean nothing. */
  readonly freedom: number;
}

export const NOT_FITTED = -1;

/** The intercept, then the coefficients. */
export function parametersOf(model: LinearModel): number[] {
  const parameters = model.slice(0, 1 + (model.length >> 1));
  parameters[0] = interceptOf(model);
  return parameters;
}

/** The uncertainty of the solver's last fit, if a row of weight 1 has noise of that deviation. */
export function uncertaintyAt(solver: LeastSquares, noise: number): Uncertainty {
  const { solution, rank, rows } = solver;
  const lengths = new Float64Array(1 + (solution.length >> 1));
  for (let k = 0; k < rank; k++) {
    const values = parametersOf(solver.basis(k));
    for (let j = 0; j < lengths.length; j++) {
      if (values[j] !== 0) lengths[j] = lengthOf([lengths[j], values[j]]);
    }
  }
  const errors = [];
  for (const length of lengths) errors.push(length === 0 ? NOT_FITTED : boundError(noise * length));
  return { errors, freedom: Math.max(0, rows - rank) };
}

/** An error that overflowed is as large as can be saved. */
export function boundError(error: number): number {
  return error <= Number.MAX_VALUE ? error : Number.MAX_VALUE;
}

/** The textbook uncertainty of the solver's last fit, times `factor`. */
export function leastSquaresUncertainty(solver: LeastSquares, factor = 1): Uncertainty {
  const noise = solver.residualLength / Math.sqrt(Math.max(1, solver.rows - solver.rank));
  return uncertaintyAt(solver, factor * noise);
}

/** That of a fit by least squares to the rows within `cut`, times `factor`. */
export function inlierUncertainty(
  { all, linear }: Context,
  model: LinearModel,
  cut: number,
  factor: number,
): Uncertainty {
  // Usually the fit is the solver's last, and its triangle is still there.
  if (linear.solver.solution !== model) linear.refit(all.data, all.listed, all.list(model, cut));
  return leastSquaresUncertainty(linear.solver, factor);
}

/**
 * How much too small the inliers' textbook errors are, for normal noise cut at `sigmas`: once because
 * the cut hides the tails, and again because it moves with the fit.
 */
export function cutFactor(sigmas: number): number {
  const deviation = sigmas > 0 ? truncatedDeviation(sigmas) : 1;
  return 1 / (deviation * deviation);
}

export function summarise(
  model: LinearModel,
  names: readonly string[] | undefined,
  { errors, freedom }: Uncertainty,
  options: unknown,
): Estimate[] {
  const { level = 0.95 } = checkOptions(options, { level: fraction });
  const bound = freedom > 0 ? studentBound(level, freedom) : NaN;
  const rows = parametersOf(model).map((value, j): Estimate => {
    const dropped = errors[j] === NOT_FITTED && value === 0;
    const estimate = dropped ? NaN : value;
    const standardError = errors[j] >= 0 && freedom > 0 ? errors[j] : NaN;
    const t = standardError === 0 && estimate === 0 ? 0 : estimate / standardError;
    return Object.freeze({
      name: j === 0 ? "intercept" : (names?.[j - 1] ?? `x${j - 1}`),
      estimate,
      standardError,
      low: estimate - bound * standardError,
      high: estimate + bound * standardError,
      p: Number.isNaN(t) ? NaN : studentTails(t, freedom),
      ...(dropped && { dropped }),
    });
  });
  return rows[0].dropped ? rows.slice(1) : rows;
}
