import { plainCells } from "../data/arrow.js";
import { plural } from "../data/describe.js";
import { judgeScores, type Detection } from "../data/detection.js";
import type { Method } from "../data/method.js";
import {
  checkOptions,
  positiveNumber,
  reject,
  STREAM_CHECKS,
  wholeNumber,
  type Check,
} from "../data/options.js";
import { makeResult } from "../data/result.js";
import { isVector, vectorTable } from "../data/table.js";
import type { DataOptions, ProgressOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { withScratch } from "../wasm/scratch.js";
import { bandOf, narrowBand } from "./band.js";
import { checkGroups, Contexts, type Group } from "./contexts.js";
import { checkDirection, type Direction } from "./direction.js";
import { expectationOf, type Layout } from "./expectation.js";
import { ROWS_PER_SPREAD, type NoiseLayout } from "./noise.js";
import { findPeriods, LEAST_CYCLES, MOST_SEASONS } from "./periods.js";
import { rangesOf, type RowRange } from "./ranges.js";
import { checkTimes, Timeline, type Time } from "./timeline.js";

export interface ContextualOptions extends DataOptions, ProgressOptions {
  /** Each row's time. They may be uneven, repeated or out of order. */
  times?: Vector<Time>;
  /**
   * Up to two seasons' lengths: in rows, or in milliseconds if there are `times`. The default is
   * `"auto"`, or `"none"` if `groups` or `window` gives the context.
   */
  period?: "auto" | "none" | number | readonly number[];
  /** Each row's group. */
  groups?: Vector<Group>;
  /**
   * The trend follows the `floor(window / 2)` rows on each side. By default it comes from the data.
   */
  window?: number;
  /** `"both"` by default. */
  direction?: Direction;
  /** In standard deviations of surprise; 3.5 by default. */
  threshold?: number;
}

export interface ContextualDetection extends Detection<"contextualOutliers"> {
  /** For each row; `NaN` for a dropped one. */
  readonly expected: Float64Array<ArrayBuffer>;
  /** An outlier is outside these. A side that `direction` ignores is infinite. */
  readonly lower: Float64Array<ArrayBuffer>;
  readonly upper: Float64Array<ArrayBuffer>;
  /** The seasons that were used, the shortest first, in the units of `period`. */
  readonly periods: number[];
  /** The incidents: outliers, joined where they are close. */
  readonly ranges: RowRange[];
}

const MAX_WINDOW = 100_000;
const DEFAULT_CUT = 3.5;
/**
 * An incident goes on through a calm of this share of the longest season, kept within these rows.
 */
const GAP_SHARE = 1 / 8;
const GAP_ROWS = [3, 48];

const checkPeriods: Check<"auto" | number[]> = (value, name) => {
  if (value === "auto") return value;
  const periods: unknown[] =
    value === "none" ? [] : isVector(value) ? Array.from(plainCells(value)) : [value];
  if (periods.length > MOST_SEASONS || periods.some((period) => typeof period !== "number")) {
    reject(name, value, `"auto", "none", a number, or a list of up to ${MOST_SEASONS} numbers`);
  }
  return [...new Set(periods.map((period) => positiveNumber(period, name)))].sort((a, b) => a - b);
};

const CONTEXTUAL_CHECKS = {
  ...STREAM_CHECKS,
  times: checkTimes,
  period: checkPeriods,
  groups: checkGroups,
  window: wholeNumber(3, MAX_WINDOW),
  direction: checkDirection,
  threshold: positiveNumber,
};

/** Those that the series is long enough for. */
function usablePeriods({ step, span, hasTimes }: Timeline, periods: number[]): number[] {
  if (periods[0] < 1.5 * step) {
    const unit = hasTimes ? `milliseconds, as there are times, which are ${step} apart` : "rows";
    reject("period", periods[0], `at least ${2 * step} ${unit}`);
  }
  return periods.filter((period) => Math.round((10 * span) / period) >= 10 * LEAST_CYCLES);
}

function layOut(line: Timeline, periods: number[], window?: number): Layout & NoiseLayout {
  if (window && window > line.rows) {
    throw new InputError(
      `window: received ${window}; expected at most the ${plural(line.rows, "value")}.`,
    );
  }
  const groups = line.groups === undefined ? undefined : Contexts.ofGroups(line, line.groups);
  if (groups?.longest === 1) {
    throw new InputError("Every group has one row; expected groups of rows to compare.");
  }
  const seasons = periods.map((period) => ({
    contexts: Contexts.ofCycle(line, period),
    rows: line.rowsIn(period),
  }));
  const phases = periods.map((period) =>
    Contexts.ofCycle(line, period, line.rows / ROWS_PER_SPREAD),
  );
  const isOrdered = !groups || window || periods.length > 0;
  const cycle = seasons[0]?.rows ?? 1;
  return {
    groups,
    seasons,
    reach: window && window >> 1,
    phases,
    blockRows: isOrdered
      ? cycle * Math.ceil(Math.max(ROWS_PER_SPREAD, (seasons.at(-1)?.rows ?? 0) / 2) / cycle)
      : 0,
  };
}

/** Flags values that are odd for their place in a series, or for their group. */
export function contextualOutliers(
  values: Vector,
  options?: ContextualOptions,
): ContextualDetection {
  const checked = checkOptions(options, CONTEXTUAL_CHECKS);
  const { window, direction = "both", threshold = DEFAULT_CUT, onProgress } = checked;
  const { period = window || checked.groups ? [] : "auto" } = checked;
  const table = vectorTable(values, "values");

  return withScratch((scratch) => {
    const line = new Timeline(scratch, table, checked);
    const periods = period === "auto" ? findPeriods(line) : usablePeriods(line, period);
    onProgress?.(1, 3);
    const layout = layOut(line, periods, window);
    const fit = expectationOf(line, layout);
    onProgress?.(2, 3);
    const band = bandOf(line, fit, layout, { threshold, direction });
    if (fit.close) narrowBand(line, band, fit.close, layout, { threshold, direction });
    onProgress?.(3, 3);

    const detection = judgeScores(scratch, line.unsort(band.scores), threshold, line.dropped);
    const gap = Math.min(
      Math.max(GAP_SHARE * (layout.seasons.at(-1)?.rows ?? 0), GAP_ROWS[0]),
      GAP_ROWS[1],
    );
    return makeResult({
      kind: "contextualOutliers" as const,
      ...detection,
      expected: line.restore(band.expected),
      lower: line.restore(band.lower),
      upper: line.restore(band.upper),
      periods,
      ranges: rangesOf(detection, gap),
    });
  });
}

export const contextualMethod: Method<"contextualOutliers"> = {
  kind: "contextualOutliers",
  title: "Contextual outliers",
  arguments: ["vector"],
  options: CONTEXTUAL_CHECKS,
  command: { task: "series", name: "contextual" },
};
