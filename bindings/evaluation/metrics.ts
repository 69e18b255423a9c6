import { checkAnyRowLeft, loadColumns } from "../data/load.js";
import { checkOptions, DATA_CHECKS } from "../data/options.js";
import { mapRows } from "../data/rows.js";
import { vectorTable, type NumericTable } from "../data/table.js";
import type { DataOptions, Vector } from "../data/types.js";
import { momentsOf, Power, rangeOf } from "../stats/summaries.js";
import { columnPointer, type Column, type Columns } from "../wasm/columns.js";
import { METRICS } from "../wasm/generated/metrics.js";
import { unitScale } from "../wasm/math.js";
import { withScratch, type Scratch } from "../wasm/scratch.js";

function tablesOf(observed: Vector, predicted: Vector): NumericTable[] {
  return [vectorTable(observed, "observed"), vectorTable(predicted, "predicted")];
}

/** Overwrites the predictions with the errors, and returns those. Both columns are times `unit`. */
function subtract(scratch: Scratch, data: Columns, unit = 1): Column {
  const errors = { pointer: columnPointer(data, 1), rows: data.rows };
  scratch.use(METRICS).takeErrors(data.pointer, errors.pointer, data.rows, unit);
  return errors;
}

/** Past this, a sum of as many values as a call may have could overflow. */
const HUGE = 1e290;
/** A power of two that brings any value under that. */
const SHRINK = 1 / 0x1_0000_0000 / 0x1_0000_0000;

/** `metric` gets the values times `unit`, in which no difference or sum overflows. */
function measure(
  observed: Vector,
  predicted: Vector,
  options: unknown,
  metric: (scratch: Scratch, errors: Column, unit: number, observed: Column) => number,
): number {
  const { missing } = checkOptions(options, DATA_CHECKS);
  const tables = tablesOf(observed, predicted);
  return withScratch((scratch) => {
    const { data } = loadColumns(scratch, tables, missing);
    const peaks = [0, 1].map((c) => peakOf(scratch, { ...data, pointer: columnPointer(data, c) }));
    const unit = Math.max(...peaks) > HUGE ? SHRINK : 1;
    return metric(scratch, subtract(scratch, data, unit), unit, data);
  });
}

function peakOf(scratch: Scratch, column: Column): number {
  return Math.max(...rangeOf(scratch, column).map(Math.abs));
}

/** Scaled first, so that squares neither overflow nor vanish. */
function rootMeanSquare(scratch: Scratch, column: Column): number {
  const scale = unitScale(peakOf(scratch, column));
  const squares = scratch.kernels.sumDeviations(
    column.pointer,
    column.rows,
    scale,
    0,
    Power.squared,
  );
  return Math.sqrt(squares / column.rows) / scale;
}

/** The root of the mean squared error. */
export function rmse(observed: Vector, predicted: Vector, options?: DataOptions): number {
  return measure(
    observed,
    predicted,
    options,
    (scratch, errors, unit) => rootMeanSquare(scratch, errors) / unit,
  );
}

/** The mean absolute error. */
export function mae(observed: Vector, predicted: Vector, options?: DataOptions): number {
  return measure(
    observed,
    predicted,
    options,
    ({ kernels }, { pointer, rows }, unit) =>
      kernels.sumDeviations(pointer, rows, 1, 0, Power.absolute) / rows / unit,
  );
}

/** The share of variance explained. On constant observations it is 1 if exact, and else 0. */
export function r2(observed: Vector, predicted: Vector, options?: DataOptions): number {
  return measure(observed, predicted, options, (scratch, errors, _, values) => {
    const spread = momentsOf(scratch, values).deviation;
    const error = rootMeanSquare(scratch, errors);
    return spread === 0 ? Number(error === 0) : 1 - (error / spread) * (error / spread);
  });
}

/** Observed minus predicted, for each row. */
export function residuals(
  observed: Vector,
  predicted: Vector,
  options?: DataOptions,
): Float64Array<ArrayBuffer> {
  const checked = checkOptions(options, DATA_CHECKS);
  const tables = tablesOf(observed, predicted);
  const { values, dropped } = withScratch((scratch) =>
    mapRows(scratch, tables, checked, (window, out) =>
      scratch
        .f64(out, window.rows)
        .set(scratch.f64(subtract(scratch, window).pointer, window.rows)),
    ),
  );
  checkAnyRowLeft(values.length, dropped);
  return values;
}
