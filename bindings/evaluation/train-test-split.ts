import { plural } from "../data/describe.js";
import { loadColumns } from "../data/load.js";
import { checkOptions, DATA_CHECKS, flag, fraction, SEED_CHECKS } from "../data/options.js";
import { Random } from "../data/random.js";
import { makeResult } from "../data/result.js";
import { restoreIndices } from "../data/rows.js";
import { isVector, matrixTable, vectorTable, type NumericTable } from "../data/table.js";
import type { DataOptions, Matrix, SeedOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { columnPointer } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";

export interface SplitOptions extends DataOptions, SeedOptions {
  /** The share of the rows to test on, rounded to a whole number of rows; 0.25 by default. */
  testSize?: number;
  /** True by default. Otherwise the last rows are the test set. */
  shuffle?: boolean;
}

export interface Part {
  readonly y: Float64Array<ArrayBuffer>;
  /** The input row that each of these rows is. */
  readonly indices: number[];
}

/** A copy of some rows of a Matrix, in the form that it came in. */
export type RowsOf<Input extends Matrix> = Input extends readonly Vector[]
  ? number[][]
  : Input extends Vector
    ? Float64Array<ArrayBuffer>
    : Input extends { readonly data: Vector }
      ? { readonly data: Float64Array<ArrayBuffer>; readonly cols: number; readonly rows: number }
      : { readonly columns: Float64Array<ArrayBuffer>[]; readonly names?: string[] };

export interface Split<Side extends Part = Part> {
  readonly kind: "trainTestSplit";
  readonly train: Side;
  readonly test: Side;
  readonly dropped: number[];
}

export const SPLIT_CHECKS = { testSize: fraction, shuffle: flag, ...SEED_CHECKS, ...DATA_CHECKS };

function inFormOf(input: Matrix, { layout, names }: NumericTable, columns: Float64Array[]): Matrix {
  const rows = columns[0].length;
  const cols = columns.length;
  if (layout === "rows") {
    return Array.from({ length: rows }, (_, row) => columns.map((column) => column[row]));
  }
  if (isVector(input)) return columns[0];
  if ("columns" in input) return names ? { columns, names: [...names] } : { columns };
  const data = new Float64Array(rows * cols);
  columns.forEach((column, c) => column.forEach((value, row) => (data[row * cols + c] = value)));
  return { data, cols, rows };
}

const listRows = (count: number): Int32Array => new Int32Array(count).map((_, row) => row);

function splitRows(
  rows: number,
  { testSize = 0.25, shuffle = true, seed = 0 }: SplitOptions,
): Int32Array[] {
  const tested = Math.round(rows * testSize);
  if (tested === 0 || tested === rows) {
    throw new InputError(
      `testSize ${testSize} of ${plural(rows, "row")} is ${tested}; expected it to leave at ` +
        "least one row on each side.",
    );
  }
  const order = listRows(rows);
  if (shuffle) new Random(seed).shuffle(order);
  return [order.subarray(0, rows - tested), order.subarray(rows - tested)];
}

/** Splits the rows into a set to fit on and a set to test on. */
export function trainTestSplit<Input extends Matrix>(
  X: Input,
  y: Vector,
  options?: SplitOptions,
): Split<Part & { readonly X: RowsOf<Input> }>;
export function trainTestSplit(y: Vector, options?: SplitOptions): Split;
export function trainTestSplit(
  first: Matrix,
  second?: Vector | SplitOptions,
  third?: SplitOptions,
): Split {
  const hasX = isVector(second) || third !== undefined;
  const options = checkOptions(hasX ? third : second, SPLIT_CHECKS);
  const tables = hasX
    ? [matrixTable(first, "X"), vectorTable(second, "y")]
    : [vectorTable(first, "y")];

  return withScratch((scratch) => {
    const { data, dropped } = loadColumns(scratch, tables, options.missing);
    const inputRows = restoreIndices(listRows(data.rows), dropped);
    const [train, test] = splitRows(data.rows, options).map((rows) => {
      const columns = Array.from({ length: data.cols }, (_, c) => {
        const source = scratch.f64(columnPointer(data, c), data.rows);
        return new Float64Array(rows.length).map((_, i) => source[rows[i]]);
      });
      const X = hasX && { X: inFormOf(first, tables[0], columns.slice(0, -1)) };
      // An array that grows is copied as it does, and so takes over twice its final room.
      const indices = new Array<number>(rows.length);
      for (let i = 0; i < rows.length; i++) indices[i] = inputRows[rows[i]];
      return makeResult({ ...X, y: columns[data.cols - 1], indices });
    });
    return makeResult({ kind: "trainTestSplit", train, test, dropped } as const);
  });
}
