import type { Random } from "../data/random.js";
import type { Columns } from "../wasm/columns.js";
import type { Pointer } from "../wasm/scratch.js";
import type { Evidence } from "./evidence.js";
import type { Skipped } from "./loop.js";

/**
 * What a kind of model knows, over rows in Wasm memory. `H` is its own form of a fitted model: an
 * immutable value, since residuals are reused by its identity. `rows` lists 32-bit row indices.
 */
export interface Geometry<H> {
  /** The fewest rows that determine a model. */
  readonly minimalSize: number;
  /** Every model that fits a sample: none if it is degenerate. `rows` has room for `minimalSize` more. */
  solve(data: Columns, rows: Pointer, count: number): readonly H[];
  /** The best fit to at least `minimalSize` rows that lie near `start`. */
  refit(data: Columns, rows: Pointer, count: number, start: H): H | null;
  /** Writes each row's distance from the model: never negative, and infinity in place of NaN. */
  residuals(model: H, data: Columns, out: Pointer): void;
  /** An upper bound on the rows within `band`, where that is much quicker than their residuals. */
  countWithin?(model: H, data: Columns, band: number): number;
  /** As `Estimator.skip`, for minimal samples whose models gain under `least` on `probe`. */
  skip?(
    data: Columns,
    probe: Columns,
    band: number,
    least: number,
    most: number,
    random: Random,
  ): Skipped;
  /** Better models that random samples would miss, because most inliers of this one leave it undetermined. */
  rivals?(rows: Evidence<H>, model: H, band: number, random: Random): H[];
}

/** The same geometry, but giving only the models that pass `accept`. */
export function acceptingOnly<H>(
  geometry: Geometry<H>,
  accept: (model: H) => boolean,
): Geometry<H> {
  const { rivals } = geometry;
  const filter = (model: H | null): H | null => (model !== null && accept(model) ? model : null);
  return {
    minimalSize: geometry.minimalSize,
    solve: (data, rows, count) => geometry.solve(data, rows, count).filter(accept),
    refit: (data, rows, count, start) => filter(geometry.refit(data, rows, count, start)),
    residuals: (model, data, out) => geometry.residuals(model, data, out),
    countWithin: geometry.countWithin?.bind(geometry),
    rivals: rivals && ((...context) => rivals(...context).filter(accept)),
  };
}
