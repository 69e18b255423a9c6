// Rows sorted by context: their group, or their place in a cycle.
import { plainCells } from "../data/arrow.js";
import { describe } from "../data/describe.js";
import { reject, type Check } from "../data/options.js";
import { checkSize, isVector, vectorTable, type NumericTable } from "../data/table.js";
import { InputError } from "../errors.js";
import { rangeOf } from "../stats/summaries.js";
import { withScratch, type Pointer } from "../wasm/scratch.js";
import type { Timeline } from "./timeline.js";
import { smoothWork } from "./trend.js";

export type Group = string | number | boolean | bigint;

const GROUP_TYPES = ["string", "boolean", "bigint"];

/** Numbers the groups from 0, as a column with NaN where a group is missing. */
export const checkGroups: Check<NumericTable> = (groups, name) => {
  if (!isVector(groups)) reject(name, groups, "an array with each row's group");
  checkSize(name, groups.length, 1);
  const cells = plainCells(groups);
  const numbers = new Map<unknown, number>();
  const column = new Float64Array(groups.length).map((_, row) => {
    const group = cells[row];
    if (group === null || group === undefined || Number.isNaN(group)) return NaN;
    if (!Number.isFinite(group) && !GROUP_TYPES.includes(typeof group)) {
      throw new InputError(
        `${name}, row ${row}: received ${describe(group)}; expected a string, a finite number or a boolean.`,
        { row, column: 0 },
      );
    }
    if (!numbers.has(group)) numbers.set(group, numbers.size);
    return numbers.get(group) as number;
  });
  return vectorTable(column, name);
};

/** A period this near, relatively, to a whole number of steps has a context for each step. */
const WHOLE = 0.0005;
/**
 * The rows of any other fall between each other, so it is cut finer, while there are rows enough.
 */
const FINEST = 512;
const ROWS_PER_PART = 16;

/** How many contexts a cycle of so many steps has, in a series of so many rows. */
export function partsOfCycle(steps: number, rows: number): number {
  if (Math.abs(steps - Math.round(steps)) < WHOLE * steps) return Math.round(steps);
  return Math.ceil(Math.max(steps, Math.min(FINEST, rows / ROWS_PER_PART)));
}

/**
 * Noise is measured by this quantile of the errors, which varies less by chance than their median.
 */
export const SPREAD_SHARE = 0.75;

export interface Spreads {
  readonly counts: Float64Array;
  readonly spreads: Float64Array;
}

export class Contexts {
  /** 32-bit: the rows, context by context, and where each context starts among them. */
  readonly order: Pointer;
  readonly starts: Pointer;

  /** `writeIds` numbers each row's context from 0. */
  constructor(
    private readonly line: Timeline,
    readonly count: number,
    writeIds: (ids: Pointer) => void,
  ) {
    this.order = line.scratch.reserveI32(line.rows);
    this.starts = line.scratch.reserveI32(count + 1);
    withScratch(() => {
      const ids = line.reserve();
      writeIds(ids);
      line.kernels.sortIntoRuns(ids, line.rows, count, this.starts, this.order);
    });
  }

  static ofGroups(line: Timeline, groups: Pointer): Contexts {
    const [, last] = rangeOf(line.scratch, line.column(groups));
    return new Contexts(line, last + 1, (ids) => line.copy(groups, ids));
  }

  /** At most `most` equal parts of a cycle. */
  static ofCycle(line: Timeline, period: number, most = Infinity): Contexts {
    const finest = partsOfCycle(period / line.step, line.rows);
    const parts = Math.max(1, Math.round(Math.min(finest, most, line.rows / 2)));
    return new Contexts(line, parts, (ids) =>
      line.kernels.cycleParts(line.times, line.rows, period, parts, ids),
    );
  }

  /** The rows in the largest context. */
  get longest(): number {
    let longest = 0;
    this.forEach((_, start, end) => (longest = Math.max(longest, end - start)));
    return longest;
  }

  /** Calls `visit` with each context's rows. It must not reserve memory. */
  forEach(visit: (order: Int32Array, start: number, end: number, context: number) => void): void {
    const { scratch, rows } = this.line;
    const [order, starts] = [
      scratch.i32(this.order, rows),
      scratch.i32(this.starts, this.count + 1),
    ];
    for (let c = 0; c < this.count; c++) visit(order, starts[c], starts[c + 1], c);
  }

  /** Expects of each row the mean of the others in its context, wild ones aside. */
  means(values: Pointer, out: Pointer): void {
    const { kernels, rows } = this.line;
    withScratch((scratch) => {
      const [sorted, means] = [this.#sorted(values), this.line.reserve()];
      kernels.runMeans(sorted, this.starts, this.count, scratch.reserveF64(3 * this.count), means);
      kernels.scatter(means, this.order, rows, out);
    });
  }

  /** Follows each context through time by itself, as `smooth` does the whole series. */
  follow(values: Pointer, reach: number, out: Pointer, slack: Pointer): void {
    const { line, starts, count, longest } = this;
    withScratch((scratch) => {
      const [sorted, times] = [this.#sorted(values), this.#sorted(line.times)];
      const [followed, work] = [line.reserve(), scratch.reserveF64(smoothWork(longest))];
      line.kernels.smoothRuns(sorted, times, starts, count, reach, work, followed, out);
      line.kernels.scatter(out, this.order, line.rows, slack);
      line.kernels.scatter(followed, this.order, line.rows, out);
    });
  }

  /** Each context's count of errors that are not 0, and their upper quartile. */
  spreads(errors: Pointer): Spreads {
    const { line, starts, count } = this;
    return withScratch((scratch) => {
      const [sorted, counts, spreads] = [
        this.#sorted(errors),
        scratch.reserveF64(count),
        scratch.reserveF64(count),
      ];
      line.kernels.runSpreads(sorted, starts, count, SPREAD_SHARE, counts, spreads);
      return {
        counts: scratch.f64(counts, count).slice(),
        spreads: scratch.f64(spreads, count).slice(),
      };
    });
  }

  #sorted(values: Pointer): Pointer {
    const { scratch, rows } = this.line;
    const sorted = this.line.reserve();
    scratch.kernels.gatherRows(values, 0, 1, this.order, rows, sorted, 0);
    return sorted;
  }
}
