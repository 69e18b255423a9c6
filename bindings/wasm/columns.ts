import type { Pointer, Scratch } from "./scratch.js";

/** Float64 values side by side in Wasm memory. Any `Columns` serves as its own first column. */
export interface Column {
  readonly pointer: Pointer;
  readonly rows: number;
}

/** A column-major float64 matrix in Wasm memory. */
export interface Columns {
  readonly pointer: Pointer;
  /** Bytes from one column to the next. */
  readonly stride: number;
  readonly rows: number;
  readonly cols: number;
}

export function reserveColumns(scratch: Scratch, rows: number, cols: number): Columns {
  // Whole cache lines, and an odd number of them, so that columns do not share cache sets.
  const stride = (Math.ceil(rows / 8) | 1) * 64;
  return { pointer: scratch.reserve(stride * cols), stride, rows, cols };
}

export function columnPointer(data: Columns, column: number): Pointer {
  return data.pointer + column * data.stride;
}

/** Rows `start` to `start + rows`, not copied. */
export function sliceRows(data: Columns, start: number, rows: number): Columns {
  return { pointer: data.pointer + start * 8, stride: data.stride, rows, cols: data.cols };
}

/** Columns `first` to `first + cols`, not copied. */
export function sliceColumns(data: Columns, first: number, cols: number): Columns {
  return { pointer: columnPointer(data, first), stride: data.stride, rows: data.rows, cols };
}

/** A new matrix of the rows that the 32-bit indices at `rows` list. */
export function gatherRows(scratch: Scratch, data: Columns, rows: Pointer, count: number): Columns {
  const copy = reserveColumns(scratch, count, data.cols);
  const { pointer, stride, cols } = data;
  scratch.kernels.gatherRows(pointer, stride, cols, rows, count, copy.pointer, copy.stride);
  return copy;
}

/** A new list of the indices 0 to `count - 1`. */
export function listAllRows(scratch: Scratch, count: number): Pointer {
  const rows = scratch.reserveI32(count);
  scratch.kernels.listAllRows(rows, count);
  return rows;
}

/** Copies rows of equal length onto the stack. */
export function pushRows(scratch: Scratch, rows: readonly (readonly number[])[]): Columns {
  const data = reserveColumns(scratch, rows.length, rows[0].length);
  for (let c = 0; c < data.cols; c++) {
    scratch.writeNumbers(
      columnPointer(data, c),
      rows.map((row) => row[c]),
    );
  }
  return data;
}

export function readRow(scratch: Scratch, data: Columns, row: number): number[] {
  const point: number[] = [];
  for (let c = 0; c < data.cols; c++) point.push(scratch.getF64(columnPointer(data, c), row));
  return point;
}
