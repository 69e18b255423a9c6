// Reads users' data into columns, with NaN for a missing value.
import {
  cellError,
  checkAnyRowLeft,
  copyTable,
  InputError,
  plural,
  pointTable,
  vectorTable,
  type Missing,
  type NumericTable,
  type Points,
  type Vector,
} from "../internal.js";

export function checkLength(label: string, length: number, rows: number): void {
  if (length === rows) return;
  throw new InputError(`${label} has ${plural(length, "row")}; expected ${rows}, like the data.`);
}

function readColumns(table: NumericTable): Float64Array[] {
  const { layout, rows, cols } = table;
  const values = new Float64Array(rows * cols);
  copyTable(table, values, 0);
  return Array.from({ length: cols }, (_, c) => {
    const column =
      layout === "flat"
        ? new Float64Array(rows).map((_, row) => values[row * cols + c])
        : values.subarray(c * rows, (c + 1) * rows);
    const row = column.findIndex((value) => Math.abs(value) === Infinity);
    if (row >= 0) throw cellError(table, row, c, column[row]);
    return column;
  });
}

export function readVector(values: Vector, label: string, rows?: number): Float64Array {
  const table = vectorTable(values, label);
  checkLength(label, table.rows, rows ?? table.rows);
  return readColumns(table)[0];
}

/** Points that must have one of these numbers of columns. */
export function readPoints(
  points: Points,
  ...allowed: number[]
): { columns: Float64Array[]; names: readonly string[] } {
  const table = pointTable(points, "points");
  if (!allowed.includes(table.cols)) {
    throw new InputError(
      `points has ${plural(table.cols, "column")}; expected ${allowed.join(" or ")}.`,
    );
  }
  return { columns: readColumns(table), names: table.names ?? [] };
}

/** The rows that can be drawn. A gap is an error, unless `missing` or `dropped` allows for it. */
export function completeRows(
  columns: Float64Array[],
  missing?: Missing,
  dropped: readonly number[] = [],
): number[] {
  const isDropped = new Uint8Array(columns[0].length);
  for (const row of dropped) isDropped[row] = 1;
  const rows: number[] = [];
  const leftOut: number[] = [];
  for (let row = 0; row < isDropped.length; row++) {
    const column = columns.findIndex((values) => Number.isNaN(values[row]));
    if (column >= 0 && !isDropped[row] && missing !== "drop") {
      throw cellError({ label: "The data", cols: columns.length }, row, column, NaN);
    }
    (column >= 0 || isDropped[row] ? leftOut : rows).push(row);
  }
  checkAnyRowLeft(isDropped.length, leftOut);
  return rows;
}

export function missingNote(complete: number, total: number): string {
  return complete < total ? `Left out: ${plural(total - complete, "row")} with missing values` : "";
}
