// Rows that lie close together are not separate evidence: a model that passes through one passes
// through them all. Scanners pile points up around themselves, and matchers send many matches to
// one keypoint. So rows are sorted into cells, and each cell may speak only so many times.
import { findDistinct } from "../../stats/distinct.js";
import { quantileOf } from "../../stats/summaries.js";
import { columnPointer, reserveColumns, type Columns } from "../../wasm/columns.js";
import { withScratch } from "../../wasm/scratch.js";

/**
 * A column may be in other units than the threshold. So its step is at most this share of its range,
 * less the share TRIM at each end.
 */
const WIDEST_STEP = 1 / 32;
const TRIM = 0.01;

/** Each row's cell, numbered from 0, in a grid whose side is so many steps. */
function cellsOf(data: Columns, threshold: number, steps: number): Int32Array {
  return withScratch((scratch) => {
    const { rows, cols } = data;
    const grid = reserveColumns(scratch, rows, cols);
    for (let c = 0; c < cols; c++) {
      const column = { pointer: columnPointer(data, c), rows };
      const low = quantileOf(column, TRIM);
      const widest = WIDEST_STEP * (quantileOf(column, 1 - TRIM) - low);
      const side = steps * (Math.min(threshold, widest) || threshold);
      const values = scratch.f64(column.pointer, rows);
      const indices = scratch.f64(columnPointer(grid, c), rows);
      for (let row = 0; row < rows; row++) indices[row] = Math.floor((values[row] - low) / side);
    }
    const cells = scratch.reserveI32(rows);
    findDistinct({ ...grid, step: 8 }, scratch.reserveI32(rows), cells);
    return scratch.i32(cells, rows).slice();
  });
}

export class Places {
  /** For each view: each row's cell, and a counter for each cell that is 0 between calls. */
  private readonly grids: { cells: Int32Array; counts: Int32Array }[];

  /**
   * A row is `views` points side by side: one in a cloud, or one in each image of a match. With no
   * views, no two rows share a place. A cell's side is `steps` thresholds.
   */
  constructor(data: Columns, views: number, threshold: number, steps: number) {
    this.grids = Array.from({ length: views }, (_, view) => {
      const cols = data.cols / views;
      const points = { ...data, pointer: columnPointer(data, view * cols), cols };
      return { cells: cellsOf(points, threshold, steps), counts: new Int32Array(data.rows) };
    });
  }

  /** The first `limit` rows that are wanted, with at most `quota` from any cell. */
  thin(
    rows: ArrayLike<number>,
    quota: number,
    limit = Infinity,
    isWanted?: (row: number) => boolean,
  ): number[] {
    const { grids } = this;
    const kept: number[] = [];
    next: for (let i = 0; i < rows.length && kept.length < limit; i++) {
      const row = rows[i];
      if (isWanted && !isWanted(row)) continue;
      for (const { cells, counts } of grids) if (counts[cells[row]] >= quota) continue next;
      for (const { cells, counts } of grids) counts[cells[row]]++;
      kept.push(row);
    }
    for (const { cells, counts } of grids) for (const row of kept) counts[cells[row]] = 0;
    return kept;
  }

  /** How many of the rows each cell holds, for the cells that hold any, ascending. */
  crowds(rows: readonly number[]): Int32Array {
    const sizes: number[] = [];
    for (const { cells, counts } of this.grids) {
      for (const row of rows) counts[cells[row]]++;
      for (const row of rows) {
        if (counts[cells[row]] > 0) sizes.push(counts[cells[row]]);
        counts[cells[row]] = 0;
      }
    }
    return Int32Array.from(sizes).sort();
  }
}
