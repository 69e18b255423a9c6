import { plural } from "../data/describe.js";
import { judgeScores, type Detection } from "../data/detection.js";
import type { Method } from "../data/method.js";
import { checkOptions, positiveNumber, STREAM_CHECKS, wholeNumber } from "../data/options.js";
import { makeResult } from "../data/result.js";
import { vectorTable } from "../data/table.js";
import type { DataOptions, ProgressOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { withScratch } from "../wasm/scratch.js";
import { findPeriods } from "./periods.js";
import { rangesOf, type RowRange } from "./ranges.js";
import { Timeline } from "./timeline.js";
import { scoreWindows } from "./window-scores.js";
import { APART } from "./window-search.js";

export interface CollectiveOptions extends DataOptions, ProgressOptions {
  /** The rows in each stretch that is compared. By default it comes from the series' period. */
  window?: number;
  /**
   * A multiple of the usual distance between matching windows. By default it comes from the data.
   */
  threshold?: number;
}

export interface CollectiveDetection extends Detection<"collectiveOutliers"> {
  /** The window that was used. */
  readonly window: number;
  /** The runs of outliers, joined where they are at most a window apart. */
  readonly ranges: RowRange[];
}

/** In a series this many windows long, every window has a match that does not overlap it. */
const MIN_WINDOWS = 3;

/** Over fewer rows, the distance between two windows is mostly chance. */
const LEAST_WINDOW = 16;

const COLLECTIVE_CHECKS = { ...STREAM_CHECKS, window: wholeNumber(2), threshold: positiveNumber };

/** Whole cycles of the period, or with none the root of the rows. */
function chooseWindow(rows: number, period?: number): number {
  const natural = period
    ? period * Math.ceil(LEAST_WINDOW / period)
    : Math.max(Math.sqrt(rows), LEAST_WINDOW);
  return Math.max(2, Math.min(Math.round(natural), Math.floor(APART * rows)));
}

function checkLength(rows: number, window: number): void {
  if (rows >= MIN_WINDOWS * window) return;
  throw new InputError(
    `Received ${plural(rows, "value")}; expected at least ${MIN_WINDOWS * window}, ` +
      `${MIN_WINDOWS} times the window.`,
  );
}

/**
 * Flags stretches of a series that resemble no other stretch, though each value may be ordinary.
 */
export function collectiveOutliers(
  values: Vector,
  options?: CollectiveOptions,
): CollectiveDetection {
  const checked = checkOptions(options, COLLECTIVE_CHECKS);
  const table = vectorTable(values, "values");

  return withScratch((scratch) => {
    const line = new Timeline(scratch, table, checked);
    const series = line.column(line.values);
    const periods = findPeriods(line);
    const { window = chooseWindow(line.rows, periods[0]) } = checked;
    checkLength(line.rows, window);
    const cycle = periods.at(-1) ?? 1;
    const { scores, cut } = scoreWindows(line, window, cycle, checked.onProgress);
    line.view(line.values).set(scores);
    const detection = judgeScores(scratch, series, checked.threshold ?? cut, line.dropped);
    return makeResult({
      kind: "collectiveOutliers" as const,
      ...detection,
      window,
      ranges: rangesOf(detection, window),
    });
  });
}

export const collectiveMethod: Method<"collectiveOutliers"> = {
  kind: "collectiveOutliers",
  title: "Collective outliers",
  arguments: ["vector"],
  options: COLLECTIVE_CHECKS,
  command: { task: "series", name: "collective" },
};
