// The one way into Wasm memory for user data: copied a cache-sized block at a time into columns,
// and checked while the block is still in cache. Kernels only ever see complete, finite rows.
import { InputError } from "../errors.js";
import { reserveColumns, sliceRows, type Columns } from "../wasm/columns.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { cellError, copyRows, copyRun, copyTable } from "./cells.js";
import { plural } from "./describe.js";
import type { NumericTable } from "./table.js";
import type { DataOptions, Missing, ProgressOptions } from "./types.js";

const BLOCK_VALUES = 16_384;
const MIN_BLOCK_ROWS = 64;

/** Reads tables with the same rows side by side, as one matrix. */
class BlockReader {
  readonly rows: number;
  readonly cols: number;
  readonly blockRows: number;
  readonly dropped: number[] = [];
  private readonly staging: Pointer;

  constructor(
    private readonly scratch: Scratch,
    private readonly tables: readonly NumericTable[],
    private readonly missing: Missing | undefined,
  ) {
    const { rows, label } = tables[0];
    let cols = 0;
    for (const table of tables) {
      cols += table.cols;
      if (table.rows === rows) continue;
      throw new InputError(
        `${table.label} has ${plural(table.rows, "row")}; expected ${rows}, like ${label}.`,
      );
    }
    this.rows = rows;
    this.cols = cols;
    this.blockRows = Math.min(rows, Math.max(MIN_BLOCK_ROWS, (BLOCK_VALUES / cols) & ~63));
    this.staging = scratch.reserveF64(this.blockRows * cols);
  }

  /** Fills `block` from row `start`. Returns how many rows are left in it after any are dropped. */
  read(start: number, block: Columns): number {
    const { pointer, stride, rows, cols } = block;
    let target = pointer;
    for (const table of this.tables) {
      this.copy(table, start, rows, target, stride);
      target += table.cols * stride;
    }
    return this.scratch.kernels.allFinite(pointer, stride, rows, cols)
      ? rows
      : this.dropIncomplete(start, block);
  }

  private copy(
    table: NumericTable,
    start: number,
    count: number,
    target: Pointer,
    stride: number,
  ): void {
    const { heapF64: heap, kernels } = this.scratch;
    const { cols } = table;
    if (table.layout === "rows") {
      copyRows(table, start, count, heap, target >>> 3, stride >>> 3);
    } else if (table.layout === "flat") {
      copyTable(table, heap, this.staging >>> 3, start, count);
      kernels.transposeRows(this.staging, count, cols, target, stride);
    } else {
      for (let c = 0; c < cols; c++) {
        const at = (target + c * stride) >>> 3;
        copyRun(table.data[c], start, count, heap, at, table, (row) => [row, c]);
      }
    }
  }

  private dropIncomplete(start: number, { pointer, stride, rows, cols }: Columns): number {
    const { heapF64, heapI32, kernels } = this.scratch;
    let kept = 0;
    for (let i = 0; i < rows; i++) {
      let isComplete = true;
      let at = (pointer >>> 3) + i;
      for (const table of this.tables) {
        for (let c = 0; c < table.cols; c++, at += stride >>> 3) {
          const value = heapF64[at];
          if (Number.isFinite(value)) continue;
          if (this.missing !== "drop" || !Number.isNaN(value)) {
            throw cellError(table, start + i, c, value);
          }
          isComplete = false;
        }
      }
      if (isComplete) heapI32[(this.staging >>> 2) + kept++] = i;
      else this.dropped.push(start + i);
    }
    kernels.gatherRows(pointer, stride, cols, this.staging, kept, pointer, stride);
    return kept;
  }
}

/** Throws if dropping left nothing to work on. */
export function checkAnyRowLeft(rows: number, dropped: readonly number[]): void {
  if (dropped.length < rows) return;
  throw new InputError(
    `Every row has a missing value (${plural(rows, "row")}); expected at least one complete row.`,
  );
}

export interface Loaded {
  /** The complete rows, with no gaps. `restoreRows` maps results back to the input's positions. */
  readonly data: Columns;
  readonly dropped: number[];
}

/** Copies all rows in. At least one is complete. */
export function loadColumns(
  scratch: Scratch,
  tables: readonly NumericTable[],
  missing?: Missing,
): Loaded {
  const reader = new BlockReader(scratch, tables, missing);
  const { rows, cols, blockRows, dropped } = reader;
  const data = reserveColumns(scratch, rows, cols);
  let kept = 0;
  for (let start = 0; start < rows; start += blockRows) {
    kept += reader.read(start, sliceRows(data, kept, Math.min(blockRows, rows - start)));
  }
  checkAnyRowLeft(rows, dropped);
  return { data: sliceRows(data, 0, kept), dropped };
}

/** Rows on their way through a window of fixed size. */
export interface Stream {
  /** The most rows that a window holds. */
  readonly windowRows: number;
  /**
   * Calls `visit` with each window that has a complete row, and the number of complete rows before
   * it. `visit` may overwrite the window. Returns the dropped rows.
   */
  forEach(visit: (window: Columns, before: number) => void): number[];
}

export function streamColumns(
  scratch: Scratch,
  tables: readonly NumericTable[],
  { missing, onProgress }: DataOptions & ProgressOptions,
): Stream {
  const reader = new BlockReader(scratch, tables, missing);
  const { rows, cols, blockRows } = reader;
  const window = reserveColumns(scratch, blockRows, cols);
  return {
    windowRows: blockRows,
    forEach(visit) {
      for (let start = 0, before = 0; start < rows; start += blockRows) {
        const count = Math.min(blockRows, rows - start);
        const kept = reader.read(start, sliceRows(window, 0, count));
        if (kept > 0) visit(sliceRows(window, 0, kept), before);
        before += kept;
        onProgress?.(start + count, rows);
      }
      return reader.dropped;
    },
  };
}

export function checkEnoughRows(usable: number, needed: number, total: number): void {
  if (usable >= needed) return;
  const why = usable < total ? ` (of ${total}; the others lack a value or have weight 0)` : "";
  throw new InputError(
    `Received ${plural(usable, "usable row")}${why}; expected at least ${needed} for this fit.`,
  );
}
