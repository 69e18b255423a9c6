// Mean shift with a flat kernel (Fukunaga and Hostetler, 1975; Comaniciu and Meer, 2002).
import type { OnProgress } from "../data/types.js";
import { LimitError } from "../errors.js";
import { pushRows, readRow, type Columns } from "../wasm/columns.js";
import { MODES } from "../wasm/generated/modes.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { RadiusSearch } from "./radius-search.js";
import { ROUNDING } from "./summaries.js";
import { lengthOf } from "./vectors.js";

const MAX_SHIFTS = 300;
/** In bandwidths: a climb starts within this distance of every row, and ends on a step this short. */
const SEED_SPACING = 0.5;
const SETTLED_SHIFT = 1e-3;
/** In values read: the most that the climbs may be heading for, and when that is first judged. */
const MAX_WORK = 2e10;
const TRIAL_WORK = 1e9;

export interface Mode {
  readonly center: number[];
  /** The weight of the rows within the bandwidth of it. */
  readonly density: number;
}

/** A set of rows, seen through a window of one bandwidth. */
export class Landscape {
  private readonly search: RadiusSearch;
  private readonly weights: Pointer;
  private readonly bandwidth: number;

  constructor(
    private readonly scratch: Scratch,
    private readonly data: Columns,
    bandwidth: number,
    weights?: readonly number[],
  ) {
    // On a grid rows lie exactly on the window's edge, and round-off must not decide their side.
    this.bandwidth = Math.min(bandwidth * (1 + ROUNDING), Number.MAX_VALUE);
    this.search = new RadiusSearch(scratch, data, bandwidth);
    this.weights = scratch.push(
      Float64Array.from(this.search.origins, (row) => weights?.[row] ?? 1),
    );
  }

  /** The modes, densest first. Of two within a bandwidth of each other, the denser stands for both. */
  modes(onProgress?: OnProgress): Mode[] {
    const { scratch, data, bandwidth, search } = this;
    const covered = new Marks(scratch, search, data.rows);
    const peaks: Mode[] = [];
    for (let row = 0; row < data.rows; row++) {
      if (covered.has(row)) continue;
      onProgress?.(row, data.rows);
      this.checkWork(covered.count);
      const seed = readRow(scratch, data, row);
      covered.addListed(search.within(seed, SEED_SPACING * bandwidth));
      const { center, density, rows } = this.climb(seed);
      // In many columns no row is near another. But a mode is the mean of its window, so any that
      // this one does not stand for has rows outside this window.
      covered.addListed(rows);
      peaks.push({ center, density });
    }
    peaks.sort((a, b) => b.density - a.density);

    const between = this.searchAmong(peaks);
    const merged = new Marks(scratch, between, peaks.length);
    return peaks.filter(({ center }, index) => {
      if (merged.has(index)) return false;
      merged.addListed(between.within(center, bandwidth));
      return true;
    });
  }

  /** For each row, the index of the nearest mode. */
  label(modes: readonly Mode[]): Int32Array {
    const { scratch, data } = this;
    const among = this.searchAmong(modes);
    return new Int32Array(data.rows).map((_, row) => among.nearest(readRow(scratch, data, row)));
  }

  private searchAmong(modes: readonly Mode[]): RadiusSearch {
    const centers = modes.map(({ center }) => center);
    return new RadiusSearch(this.scratch, pushRows(this.scratch, centers), this.bandwidth);
  }

  private checkWork(covered: number): void {
    const { rows, cols } = this.data;
    const { work } = this.search;
    if (work < TRIAL_WORK || work * rows < MAX_WORK * covered) return;
    throw new LimitError(
      `At this bandwidth few of the ${rows} rows share a window, and in ${cols} columns that ` +
        "would take too long. Expected a wider bandwidth, or fewer rows.",
    );
  }

  /** Moves to the mean of the window until that rests. Its `rows` rows are left listed. */
  private climb(start: number[]): Mode & { rows: number } {
    const { scratch, bandwidth, search, weights } = this;
    const { point, listed } = search;
    const { pointer, stride, cols } = search.sorted;
    const { moveToMean } = scratch.use(MODES);
    for (let shifts = 1, from = start; ; shifts++) {
      const rows = search.within(from, bandwidth);
      const density = moveToMean(point, pointer, stride, cols, listed, rows, weights);
      const center = scratch.readNumbers(point, cols);
      const moved = lengthOf(center.map((value, c) => (value - from[c]) / bandwidth));
      if (!(moved > SETTLED_SHIFT) || shifts === MAX_SHIFTS) return { center, density, rows };
      from = center;
    }
  }
}

/** A set of rows that grows by what a search lists. */
class Marks {
  count = 0;
  private readonly isMarked: Uint8Array;

  constructor(
    private readonly scratch: Scratch,
    private readonly search: RadiusSearch,
    rows: number,
  ) {
    this.isMarked = new Uint8Array(rows);
  }

  has(row: number): boolean {
    return this.isMarked[row] === 1;
  }

  addListed(count: number): void {
    const { origins, listed } = this.search;
    for (let i = 0; i < count; i++) {
      const row = origins[this.scratch.heapI32[(listed >>> 2) + i]];
      this.count += 1 - this.isMarked[row];
      this.isMarked[row] = 1;
    }
  }
}
