// Recognises the forms of Matrix and checks their shapes. No value is checked here.
import { InputError, LimitError } from "../errors.js";
import { isArrowTable, plainCells } from "./arrow.js";
import { describe, plural } from "./describe.js";
import { reject, wholeNumber } from "./options.js";
import type { Vector } from "./types.js";

export const MAX_VALUES = 100_000_000;
export const MAX_COLUMNS = 4096;

type Storage =
  | { readonly layout: "flat"; readonly data: ArrayLike<unknown> }
  | { readonly layout: "rows"; readonly data: ArrayLike<unknown> }
  | { readonly layout: "columns"; readonly data: readonly ArrayLike<unknown>[] };

/** A user's Matrix or Vector, still in the user's memory. */
export type NumericTable = Storage & {
  /** The argument's name, for messages. */
  readonly label: string;
  readonly rows: number;
  readonly cols: number;
  readonly names?: string[];
};

const MATRIX_FORMS = "an array of numbers, an array of rows, { data, cols } or { columns }";

export function isVector(value: unknown): value is Vector {
  if (typeof value !== "object" || value === null) return false;
  const { length } = value as Vector;
  return Number.isInteger(length) && length >= 0;
}

export function checkSize(label: string, rows: number, cols: number): void {
  if (rows === 0 || cols === 0) {
    const lacking = rows === 0 ? "row" : "column";
    throw new InputError(`${label} is empty; expected at least one ${lacking}.`);
  }
  if (cols > MAX_COLUMNS) {
    throw new LimitError(`${label} has ${cols} columns; the limit is ${MAX_COLUMNS}.`);
  }
  if (rows * cols > MAX_VALUES) {
    throw new LimitError(`${label} has ${rows * cols} values; the limit is ${MAX_VALUES}.`);
  }
}

export function vectorTable(values: unknown, label: string): NumericTable & { layout: "columns" } {
  if (!isVector(values)) reject(label, values, "an array or typed array of numbers");
  checkSize(label, values.length, 1);
  return { layout: "columns", data: [plainCells(values)], label, rows: values.length, cols: 1 };
}

function flatTable(
  { data, cols, rows, stride }: Record<string, unknown>,
  label: string,
): NumericTable {
  if (!isVector(data)) reject(`${label}.data`, data, "an array or typed array of numbers");
  const width = wholeNumber(1)(cols, `${label}.cols`);
  if (Number(stride) > width) reject(`${label}.stride`, stride, "none: only points take one");
  const height = rows === undefined ? data.length / width : wholeNumber(0)(rows, `${label}.rows`);
  if (!Number.isInteger(height) || height * width !== data.length) {
    const expected = rows === undefined ? `a multiple of ${width}` : `${height} × ${width}`;
    throw new InputError(
      `${label}.data has ${plural(data.length, "value")}; expected ${expected}.`,
    );
  }
  checkSize(label, height, width);
  if (width === 1) return vectorTable(data, label);
  return { layout: "flat", data: plainCells(data), label, rows: height, cols: width };
}

function columnsTable({ columns, names }: Record<string, unknown>, label: string): NumericTable {
  if (!Array.isArray(columns)) reject(`${label}.columns`, columns, "an array of columns");
  const cols = columns.length;
  checkSize(label, 1, cols);
  for (let column = 0; column < cols; column++) {
    const values: unknown = columns[column];
    if (isVector(values) && values.length === columns[0].length) continue;
    const problem = isVector(values)
      ? `has ${plural(values.length, "row")}; expected ${columns[0].length}, like column 0`
      : `is ${describe(values)}; expected an array of numbers`;
    throw new InputError(`${label}, column ${column} ${problem}.`, { column });
  }
  const rows: number = columns[0].length;
  checkSize(label, rows, cols);
  const data = columns.map(plainCells);
  if (names === undefined) return { layout: "columns", data, label, rows, cols };
  const copied: unknown[] = Array.isArray(names) && names.length === cols ? [...names] : [null];
  if (!copied.every((name) => typeof name === "string")) {
    reject(`${label}.names`, names, `${plural(cols, "string")}, one for each column`);
  }
  return { layout: "columns", data, label, rows, cols, names: copied };
}

export function matrixTable(matrix: unknown, label: string): NumericTable {
  if (isVector(matrix)) {
    const column = vectorTable(matrix, label);
    const [data] = column.data;
    const first = data[0];
    if (!isVector(first)) return column;
    checkSize(label, matrix.length, first.length);
    return { layout: "rows", data, label, rows: matrix.length, cols: first.length };
  }
  if (typeof matrix === "object" && matrix !== null) {
    if ("columns" in matrix) return columnsTable(matrix, label);
    if ("data" in matrix && !isArrowTable(matrix)) return flatTable(matrix, label);
  }
  reject(label, matrix, `${MATRIX_FORMS}. Read an Arrow table with selectColumns`);
}

/** The columns that a model was fitted on. */
export interface Schema {
  readonly cols: number;
  readonly names?: readonly string[];
}

/** New rows for a fitted model. */
export function matchingTable(matrix: unknown, schema: Schema): NumericTable {
  const table = matrixTable(matrix, "X");
  if (table.cols !== schema.cols) {
    const looksLikeRow = table.cols === 1 && table.rows === schema.cols;
    throw new InputError(
      `X has ${plural(table.cols, "column")}; expected ${schema.cols}, as the model was fitted.` +
        (looksLikeRow ? " A plain array is one column: pass one row as [row]." : ""),
    );
  }
  const { names } = table;
  const column = names && schema.names ? schema.names.findIndex((n, c) => n !== names[c]) : -1;
  if (column >= 0) {
    throw new InputError(
      `X has the columns ${JSON.stringify(names)}; expected ${JSON.stringify(schema.names)}.`,
      { column },
    );
  }
  return table;
}
