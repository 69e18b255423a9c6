import { loadColumns } from "../data/load.js";
import { checkOptions, DATA_CHECKS, flag, numberWhere } from "../data/options.js";
import { vectorTable } from "../data/table.js";
import type { DataOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { withScratch, type Scratch } from "../wasm/scratch.js";
import { madOf, medianOf, momentsOf, quantileOf, type Series } from "./summaries.js";

const checkShare = numberWhere((q) => q >= 0 && q <= 1, "a number from 0 to 1");

function summarise(
  values: Vector,
  options: unknown,
  summary: (series: Series, scratch: Scratch) => number,
): number {
  const { missing } = checkOptions(options, DATA_CHECKS);
  const table = vectorTable(values, "values");
  return withScratch((scratch) => summary(loadColumns(scratch, [table], missing).data, scratch));
}

/** The arithmetic mean, from a compensated sum. */
export function mean(values: Vector, options?: DataOptions): number {
  return summarise(values, options, (series, scratch) => momentsOf(scratch, series).mean);
}

/** The population standard deviation, or with `sample: true` the one that divides by n - 1. */
export function standardDeviation(
  values: Vector,
  options?: DataOptions & { sample?: boolean },
): number {
  const { sample = false, missing } = checkOptions(options, { ...DATA_CHECKS, sample: flag });
  return summarise(values, { missing }, (series, scratch) => {
    const divisor = series.rows - Number(sample);
    if (divisor > 0) return momentsOf(scratch, series, divisor).deviation;
    throw new InputError("Received 1 value; expected at least 2 for a sample standard deviation.");
  });
}

export function median(values: Vector, options?: DataOptions): number {
  return summarise(values, options, medianOf);
}

/** The median absolute deviation from the median, unscaled. */
export function mad(values: Vector, options?: DataOptions): number {
  return summarise(values, options, (series) => madOf(series, medianOf(series)));
}

/** The quantile `q`, from 0 to 1, by linear interpolation: NumPy's default, and R's type 7. */
export function quantile(values: Vector, q: number, options?: DataOptions): number {
  checkShare(q, "q");
  return summarise(values, options, (series) => quantileOf(series, q));
}
