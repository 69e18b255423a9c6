import { plural } from "../data/describe.js";
import { loadColumns } from "../data/load.js";
import { checkOptions, positiveNumber, STREAM_CHECKS, wholeNumber } from "../data/options.js";
import { makeResult } from "../data/result.js";
import { vectorTable } from "../data/table.js";
import type { DataOptions, ProgressOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { withScratch } from "../wasm/scratch.js";
import { checkGroups, groupContext, type Group } from "./group-context.js";
import { ROBUST_Z_CUT } from "./rules.js";
import { judgeScores, type Detection } from "./scorer.js";
import { checkSpread, robustSigmaOf } from "./summaries.js";
import { windowContext } from "./window-context.js";

export type { Group };

export type ContextualOptions = DataOptions &
  ProgressOptions & {
    /** In robust standard deviations; 3.5 by default. */
    threshold?: number;
  } & (
    | {
        /** Each row's group. */
        groups: ArrayLike<Group | null | undefined>;
        window?: undefined;
      }
    | {
        /** The context is the `floor(window / 2)` rows on each side. */
        window: number;
        groups?: undefined;
      }
  );

const MAX_WINDOW = 100_000;
/** A difference of a few units in the last place is rounding, not a residual. */
const LAST_PLACES = 4 * Number.EPSILON;

const CONTEXTUAL_CHECKS = {
  ...STREAM_CHECKS,
  groups: checkGroups,
  window: wholeNumber(3, MAX_WINDOW),
  threshold: positiveNumber,
};

/** Flags values that are odd for their group, or for their place in a series. */
export function contextualOutliers(
  values: Vector,
  options: ContextualOptions,
): Detection<"contextualOutliers"> {
  const checked = checkOptions(options, CONTEXTUAL_CHECKS);
  const { groups, window, threshold = ROBUST_Z_CUT, missing, onProgress } = checked;
  if ((groups === undefined) === (window === undefined)) {
    const received = groups ? "both groups and window" : "neither groups nor window";
    throw new InputError(`Received ${received}; expected one of them.`);
  }
  const table = vectorTable(values, "values");

  return withScratch((scratch) => {
    const { data, dropped } = loadColumns(scratch, groups ? [table, groups] : [table], missing);
    const { rows } = data;
    if (window && window > rows) {
      throw new InputError(
        `window: received ${window}; expected at most the ${plural(rows, "value")}.`,
      );
    }
    const { expected, isOwnMedian } = window
      ? windowContext(scratch, data, window >> 1, onProgress)
      : groupContext(scratch, data);

    // A row that is its own group's median has a residual of 0 that says nothing of the noise.
    const pooled = { pointer: scratch.reserveF64(rows), rows: 0 };
    const [xs, residuals, pool] = [data.pointer, expected, pooled.pointer].map((pointer) =>
      scratch.f64(pointer, rows),
    );
    for (let row = 0; row < rows; row++) {
      const residual = Math.abs(xs[row] - residuals[row]);
      residuals[row] = residual > LAST_PLACES * Math.abs(xs[row]) ? checkSpread(residual) : 0;
      if (!isOwnMedian?.[row]) pool[pooled.rows++] = residuals[row];
    }
    if (pooled.rows === 0) {
      throw new InputError("Every group has one row; expected groups of rows to compare.");
    }
    const sigma = robustSigmaOf(scratch, pooled, 0);
    const reach = threshold * sigma;
    scratch.kernels.fenceScores(expected, rows, 0, 0, sigma, 0, reach, threshold, expected);
    onProgress?.(rows, rows);
    const detection = judgeScores(scratch, { pointer: expected, rows }, threshold, dropped);
    return makeResult({ kind: "contextualOutliers" as const, ...detection });
  });
}
