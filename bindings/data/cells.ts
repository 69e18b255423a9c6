// Copies a user's values into float64 memory, and says where a bad one is.
import { InputError } from "../errors.js";
import { plainCells } from "./arrow.js";
import { describe, plural } from "./describe.js";
import { checkOptions, DATA_CHECKS, reject } from "./options.js";
import { isVector, type Schema, type NumericTable } from "./table.js";

type Place = Pick<NumericTable, "label"> & Schema;

export function cellError(place: Place, row: number, column: number, value: unknown): InputError {
  const name = place.names ? ` (${describe(place.names[column])})` : "";
  const where = `${place.label}, row ${row}, column ${column}${name}`;
  if (value === null || value === undefined || Number.isNaN(value)) {
    return new InputError(
      `${where} is missing; expected a number. Pass missing: "drop" to leave such rows out.`,
      { row, column },
    );
  }
  const isRecord = Object.prototype.toString.call(value) === "[object Object]";
  const hint = isRecord ? " Read records with selectColumns." : "";
  return new InputError(`${where}: received ${describe(value)}; expected a finite number.${hint}`, {
    row,
    column,
  });
}

/** What a cell that is not of type number stands for: NaN if it is missing. */
function nonNumber(place: Place, row: number, column: number, value: unknown): number {
  if (value === null || value === undefined) return NaN;
  throw cellError(place, row, column, value);
}

/** Every typed array of numbers converts to float64 as this one does. */
function isNumberArray(values: ArrayLike<unknown>): values is Float64Array {
  return ArrayBuffer.isView(values) && typeof values[0] === "number";
}

/** Copies `count` consecutive values from `start`. `locate` gives an index's row and column. */
export function copyRun(
  values: ArrayLike<unknown>,
  start: number,
  count: number,
  heap: Float64Array,
  at: number,
  place: Place,
  locate: (index: number) => [row: number, column: number],
): void {
  if (isNumberArray(values)) {
    heap.set(count === values.length ? values : values.subarray(start, start + count), at);
    return;
  }
  for (let i = 0; i < count; i++) {
    const value = values[start + i];
    heap[at + i] =
      typeof value === "number" ? value : nonNumber(place, ...locate(start + i), value);
  }
}

/** One row of an array of rows, once it is known to be as long as the first. */
export function rowOf(table: NumericTable & { layout: "rows" }, row: number): ArrayLike<unknown> {
  const { data, cols } = table;
  let values = data[row] as ArrayLike<unknown>;
  // An Arrow vector has no indexed cells. Asking that of every row would slow plain ones.
  if (values?.[0] === undefined) values = plainCells(values);
  if (typeof values !== "object" || values?.length !== cols) {
    const received = isVector(values) ? plural(values.length, "value") : describe(values);
    throw new InputError(
      `${table.label}, row ${row}: received ${received}; expected ${plural(cols, "value")}, like row 0.`,
      { row },
    );
  }
  return values;
}

/** Copies rows of an array of rows into columns that lie `step` values apart. */
export function copyRows(
  table: NumericTable & { layout: "rows" },
  start: number,
  count: number,
  heap: Float64Array,
  at: number,
  step: number,
): void {
  const { cols } = table;
  for (let i = 0; i < count; i++) {
    const row = start + i;
    const values = rowOf(table, row);
    for (let c = 0, to = at + i; c < cols; c++, to += step) {
      const value = values[c];
      heap[to] = typeof value === "number" ? value : nonNumber(table, row, c, value);
    }
  }
}

/** Checks one row for a fitted model, and its options. Returns its numbers, or null to drop it. */
export function checkRow(row: unknown, schema: Schema, options: unknown): ArrayLike<number> | null {
  // `rows.map(model.predictOne)` passes an index where the options go.
  const { missing } = checkOptions(typeof options === "number" ? undefined : options, DATA_CHECKS);
  if (!isVector(row) || row.length !== schema.cols) {
    reject("row", row, `an array of ${plural(schema.cols, "number")}, as the model was fitted`);
  }
  const values = plainCells(row);
  let isComplete = true;
  for (let c = 0; c < values.length; c++) {
    const value = values[c];
    if (Number.isFinite(value)) continue;
    const isMissing = value === null || value === undefined || Number.isNaN(value);
    if (!isMissing || missing !== "drop") {
      throw cellError({ label: "X", cols: schema.cols, names: schema.names }, 0, c, value);
    }
    isComplete = false;
  }
  return isComplete ? (values as ArrayLike<number>) : null;
}

/** Copies `count` rows from `start` to `at`: row by row if the table is flat, and otherwise by column. */
export function copyTable(
  table: NumericTable,
  target: Float64Array,
  at: number,
  start = 0,
  count = table.rows,
): void {
  const { cols } = table;
  if (table.layout === "rows") {
    copyRows(table, start, count, target, at, count);
  } else if (table.layout === "flat") {
    const locate = (index: number): [number, number] => [Math.floor(index / cols), index % cols];
    copyRun(table.data, start * cols, count * cols, target, at, table, locate);
  } else {
    for (let c = 0; c < cols; c++) {
      copyRun(table.data[c], start, count, target, at + c * count, table, (row) => [row, c]);
    }
  }
}
