// Tables, copied so that they can move to another thread.
import { cellTable, reject, type Matrix } from "../internal.js";

/** The values that `copyTable` wrote, as a user could have passed them. */
export function asMatrix(
  data: Float64Array,
  cols: number,
  isFlat: boolean,
  names?: string[],
): Matrix {
  if (isFlat) return { data, cols };
  if (cols === 1 && !names) return data;
  const rows = data.length / cols;
  const columns = [];
  for (let c = 0; c < cols; c++) columns.push(data.subarray(c * rows, (c + 1) * rows));
  return { columns, names };
}

export interface CopiedTable {
  readonly columns: unknown[][];
  readonly names?: string[];
}

/** Stands in for a cell that is an object or an array, which is never judged. */
const NESTED = {};

function copyCell(cell: unknown): unknown {
  if (typeof cell === "function" || typeof cell === "symbol") reject("table", cell, "plain cells");
  if (cell instanceof Date) return new Date(cell);
  return typeof cell === "object" && cell !== null ? NESTED : cell;
}

/** Records get a column of gaps for each of `expected` that they all leave out. */
export function copyCells(table: unknown, expected: readonly string[] = []): CopiedTable {
  const { rows, cols, names, isRecords, column } = cellTable(table, "table");
  const columns = Array.from({ length: cols }, (_, index) => {
    const cells = column(index);
    return Array.from({ length: rows }, (_, row) => copyCell(cells(row)));
  });
  if (!isRecords || !names?.every((name) => expected.includes(name))) return { columns, names };
  const absent = expected.filter((name) => !names.includes(name));
  const gaps = absent.map(() => new Array<null>(rows).fill(null));
  return { columns: [...columns, ...gaps], names: [...names, ...absent] };
}
