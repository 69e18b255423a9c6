// The way back out: from results for the complete rows to results for the user's rows.
import type { Column, Columns } from "../wasm/columns.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { streamColumns } from "./load.js";
import type { NumericTable } from "./table.js";
import type { DataOptions, ProgressOptions, Verdict } from "./types.js";

/**
 * `values` has room for every input row, and starts with the values of the complete ones. Moves
 * those to their rows, in place, and writes `fill` at the dropped ones.
 */
export function restoreRows<Values extends Float64Array | Int32Array | Uint8Array>(
  values: Values,
  dropped: readonly number[],
  fill: number,
): Values {
  let end = values.length;
  for (let d = dropped.length - 1; d >= 0; d--) {
    const row = dropped[d];
    values.copyWithin(row + 1, row - d, end - d - 1);
    values[row] = fill;
    end = row;
  }
  return values;
}

/** A copy of the complete rows' values, each at its input row, with NaN at the dropped ones. */
export function readValues(
  scratch: Scratch,
  { pointer, rows }: Column,
  dropped: readonly number[],
): Float64Array<ArrayBuffer> {
  // A copy is not first cleared, as a new array of a given length is.
  if (dropped.length === 0) return new Float64Array(scratch.f64(pointer, rows));
  const values = new Float64Array(rows + dropped.length);
  values.set(scratch.f64(pointer, rows));
  return restoreRows(values, dropped, NaN);
}

/** Turns ascending indices among the complete rows into input rows, in place. */
export function restoreIndices<List extends number[] | Int32Array | Float64Array>(
  indices: List,
  dropped: readonly number[],
): List {
  if (dropped.length === 0) return indices;
  for (let i = 0, skipped = 0; i < indices.length; i++) {
    while (skipped < dropped.length && dropped[skipped] <= indices[i] + skipped) skipped++;
    indices[i] += skipped;
  }
  return indices;
}

/** Copies a list of 32-bit indices out. */
function readIndices(scratch: Scratch, pointer: Pointer, count: number): number[] {
  const heap = scratch.heapI32;
  const indices = new Array<number>(count);
  for (let i = 0, at = pointer >>> 2; i < count; i++) indices[i] = heap[at + i];
  return indices;
}

/** The verdict on `count` complete rows: an outlier is one whose value is not at most `threshold`. */
export function judgeRows(
  scratch: Scratch,
  values: Pointer,
  count: number,
  threshold: number,
  dropped: number[],
): Verdict {
  const mask = scratch.reserve(count);
  const list = scratch.reserveI32(count);
  scratch.kernels.maskBand(values, count, threshold, mask);
  const outliers = readIndices(scratch, list, scratch.kernels.listZeros(mask, count, list));
  const inlierMask = new Uint8Array(count + dropped.length);
  inlierMask.set(scratch.u8(mask, count));
  return {
    inlierMask: restoreRows(inlierMask, dropped, 0),
    outliers: restoreIndices(outliers, dropped),
    dropped,
    threshold,
  };
}

/**
 * One number for each row, NaN for a dropped one, in bounded Wasm memory. `compute` writes a
 * window's numbers to `out`.
 */
export function mapRows(
  scratch: Scratch,
  tables: readonly NumericTable[],
  options: DataOptions & ProgressOptions,
  compute: (window: Columns, out: Pointer) => void,
): { values: Float64Array<ArrayBuffer>; dropped: number[] } {
  const stream = streamColumns(scratch, tables, options);
  const out = scratch.reserveF64(stream.windowRows);
  const values = new Float64Array(tables[0].rows);
  const dropped = stream.forEach((window, before) => {
    compute(window, out);
    values.set(scratch.f64(out, window.rows), before);
  });
  return { values: restoreRows(values, dropped, NaN), dropped };
}
