import type { OnProgress } from "../data/types.js";
import type { Scratch } from "../wasm/scratch.js";
import type { Context } from "./group-context.js";
import { medianOf, type Series } from "./summaries.js";

const ROWS_PER_CALL = 16_384;

/**
 * Near an end the window is lopsided, so on a trend its median lags. As in Tukey's end-point rule,
 * anything from that median to its extrapolation along the trend is to be expected.
 */
function allowForTrend(
  scratch: Scratch,
  { pointer, rows }: Series,
  reach: number,
  expected: number,
  isStart: boolean,
): void {
  const span = Math.min(2 * reach + 1, rows >> 1);
  const spanMedian = (start: number): number =>
    medianOf({ pointer: pointer + 8 * (isStart ? start : rows - span - start), rows: span });
  const outwardSlope = (spanMedian(0) - spanMedian(span)) / span;
  const values = scratch.f64(pointer, rows);
  const medians = scratch.f64(expected, rows);
  for (let fromEnd = 0; fromEnd < reach; fromEnd++) {
    const row = isStart ? fromEnd : rows - 1 - fromEnd;
    const median = medians[row];
    const extrapolated = median + (outwardSlope * (reach - fromEnd + 1)) / 2;
    const [low, high] = [Math.min(median, extrapolated), Math.max(median, extrapolated)];
    medians[row] = Math.min(Math.max(values[row], low), high);
  }
}

/** Expects the median of the other rows within `reach` of each. */
export function windowContext(
  scratch: Scratch,
  series: Series,
  reach: number,
  onProgress?: OnProgress,
): Context {
  const { pointer, rows } = series;
  const sorted = scratch.reserveF64(2 * reach + 1);
  const expected = scratch.reserveF64(rows);
  for (let start = 0; start < rows; start += ROWS_PER_CALL) {
    const end = Math.min(rows, start + ROWS_PER_CALL);
    scratch.kernels.windowMedians(pointer, rows, reach, start, end, sorted, expected);
    if (end < rows) onProgress?.(end, rows);
  }
  for (const isStart of [true, false]) allowForTrend(scratch, series, reach, expected, isStart);
  return { expected };
}
