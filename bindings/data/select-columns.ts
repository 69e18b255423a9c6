import { InputError } from "../errors.js";
import { cellError, nonNumber } from "./cells.js";
import { describe } from "./describe.js";
import { checkOptions, DATA_CHECKS, reject } from "./options.js";
import { makeResult } from "./result.js";
import { checkSize } from "./table.js";
import type { DataOptions } from "./types.js";

/** The part of an Apache Arrow table that `selectColumns` reads. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChild(name: string): Iterable<unknown> | null;
}

export interface NamedColumns {
  readonly columns: Float64Array[];
  readonly names: string[];
}

type Source = readonly object[] | ArrowTable;

function isArrowTable(source: unknown): source is ArrowTable {
  return typeof (source as ArrowTable | undefined)?.getChild === "function";
}

function unknownColumn(name: string, known: readonly string[]): InputError {
  return new InputError(
    `There is no column ${describe(name)}; expected one of ${known.map(describe).join(", ")}.`,
  );
}

function cellsOf(source: Source, name: string): Iterable<unknown> {
  if (isArrowTable(source)) {
    const child = source.getChild(name);
    if (child) return child;
    throw unknownColumn(
      name,
      source.schema.fields.map((field) => field.name),
    );
  }
  const cells = Array.from(source, (record, row) => {
    if (typeof record === "object" && record !== null) return Reflect.get(record, name) as unknown;
    throw new InputError(`source, row ${row}: received ${describe(record)}; expected a record.`, {
      row,
    });
  });
  if (!source.some((record) => name in record)) throw unknownColumn(name, Object.keys(source[0]));
  return cells;
}

/**
 * Picks numeric columns, by name, from records or from an Apache Arrow table. Missing values come
 * out as `NaN`, for the function that takes the columns to refuse or drop, unless `missing` is "throw".
 */
export function selectColumns(source: Source, name: string, options?: DataOptions): Float64Array;
export function selectColumns(
  source: Source,
  names: readonly string[],
  options?: DataOptions,
): NamedColumns;
export function selectColumns(
  source: Source,
  wanted: string | readonly string[],
  options?: DataOptions,
): Float64Array | NamedColumns {
  const { missing } = checkOptions(options, DATA_CHECKS);
  if (!Array.isArray(source) && !isArrowTable(source)) {
    reject("source", source, "an array of records or an Apache Arrow table");
  }
  const names: string[] = Array.isArray(wanted) ? [...wanted] : [wanted];
  if (names.some((name) => typeof name !== "string")) {
    reject("names", wanted, "a column name or an array of them");
  }
  const rows = isArrowTable(source) ? source.numRows : source.length;
  checkSize("The selection", rows, names.length);

  const place = { label: "source", cols: names.length, names };
  const columns = names.map((name, column) => {
    const values = new Float64Array(rows);
    let row = 0;
    for (const cell of cellsOf(source, name)) {
      // Arrow's 64-bit integers arrive as bigints.
      const value = typeof cell === "bigint" && BigInt(Number(cell)) === cell ? Number(cell) : cell;
      if (value === Infinity || value === -Infinity) throw cellError(place, row, column, value);
      values[row] = typeof value === "number" ? value : nonNumber(place, row, column, value);
      if (missing === "throw" && Number.isNaN(values[row]))
        throw cellError(place, row, column, value);
      row++;
    }
    return values;
  });
  return typeof wanted === "string" ? columns[0] : makeResult({ columns, names });
}
