import type { Random } from "../data/random.js";
import { leastHolding } from "../stats/summaries.js";
import { gatherRows, sliceRows, type Columns } from "../wasm/columns.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import type { Geometry } from "./geometry.js";

/** Sums over the rows in a band, each counted by its weight. */
export interface Tally {
  readonly inside: number;
  /** Of (residual / band)². */
  readonly squares: number;
}

/** Stands in for a band of zero width, whose reciprocal the kernels could not take. */
export const NARROWEST_BAND = 1e-300;
/** Few enough rows for an engine to swap in optimised code during its first long pass. */
const ROWS_PER_CALL = 8192;

/** A set of rows, and what they say of a model. The last model's residuals are kept. */
export class Evidence<H> {
  readonly rows: number;
  /** Where `list` writes. */
  readonly listed: Pointer;
  private readonly buffer: Pointer;
  private readonly sums: Pointer;
  private model: H | null = null;
  /** How many of the first rows have their residual from `model` in the buffer. */
  private known = 0;
  /** The last unweighted tally of all the rows. */
  private last?: Tally & { readonly model: H; readonly band: number };

  /** `weights` is a column of positive weights, or 0. Use this only within the current `withScratch`. */
  constructor(
    readonly scratch: Scratch,
    readonly geometry: Geometry<H>,
    readonly data: Columns,
    readonly weights: Pointer = 0,
  ) {
    this.rows = data.rows;
    this.buffer = scratch.reserveF64(data.rows);
    this.listed = scratch.reserveI32(data.rows);
    this.sums = scratch.reserveF64(2);
  }

  /** The residuals of the first `rows` rows: all of them, or a multiple of 8. */
  residuals(model: H, rows = this.rows): Pointer {
    if (model !== this.model) this.known = 0;
    this.model = model;
    while (this.known < rows) {
      const count = Math.min(rows - this.known, ROWS_PER_CALL);
      const block = count === this.rows ? this.data : sliceRows(this.data, this.known, count);
      this.geometry.residuals(model, block, this.buffer + this.known * 8);
      this.known += count;
    }
    return this.buffer;
  }

  tally(model: H, band: number, rows = this.rows, weights = this.weights): Tally {
    const { scratch, sums, last } = this;
    const isPlain = rows === this.rows && !weights;
    if (isPlain && last?.model === model && last.band === band) return last;
    scratch.kernels.tallyBand(this.residuals(model, rows), weights, rows, band, sums);
    const tally = {
      inside: scratch.getF64(sums, 0),
      squares: scratch.getF64(sums, 1),
      model,
      band,
    };
    if (isPlain) this.last = tally;
    return tally;
  }

  /** The number of rows within `band` of the model. */
  count(model: H, band: number): number {
    const { last } = this;
    if (last?.model === model && last.band === band) return last.inside;
    return this.scratch.kernels.countInBand(this.residuals(model), this.rows, band);
  }

  /** Writes those rows to `listed`, ascending, and returns their number. */
  list(model: H, band: number): number {
    return this.scratch.kernels.listInBand(this.residuals(model), this.rows, band, this.listed);
  }

  /** Writes the other rows to `out`, ascending, and returns their number. */
  listOutside(model: H, band: number, out: Pointer): number {
    const { scratch, rows } = this;
    const mask = scratch.reserve(rows);
    scratch.kernels.maskBand(this.residuals(model), rows, band, mask);
    return scratch.kernels.listZeros(mask, rows, out);
  }

  /** The first `count` rows of `listed`, copied. */
  listedRows(count: number): Evidence<H> {
    const { scratch, geometry, data, listed } = this;
    return new Evidence(scratch, geometry, gatherRows(scratch, data, listed, count));
  }

  /** The narrowest band that holds `count` rows. */
  bandHolding(model: H, count: number): number {
    return leastHolding(this.scratch, { pointer: this.residuals(model), rows: this.rows }, count);
  }

  /** Refits to the rows within `band`. Past `limit` it takes the first, or some that `random` picks. */
  refit(model: H, band: number, limit = Infinity, random?: Random): H | null {
    const count = this.list(model, band);
    if (count < this.geometry.minimalSize) return null;
    if (count > limit) random?.shuffle(this.scratch.heapI32, limit, this.listed >>> 2, count);
    return this.geometry.refit(this.data, this.listed, Math.min(count, limit), model);
  }
}
