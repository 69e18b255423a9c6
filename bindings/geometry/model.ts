import type { Random } from "../data/random.js";
import type { Scratch } from "../wasm/scratch.js";
import type { Geometry } from "../search/geometry.js";
import type { Strategy } from "../search/search.js";

/** Anything with a fit and a per-point error. `P` is its parameters: any value but null. */
export interface Model<P> {
  /** The fewest points that determine a model. A built-in's may grow with the column count. */
  readonly sampleSize: number;
  /** Fits `sampleSize` points or more, or returns null if they are degenerate. It may keep them. */
  fit(points: Float64Array[]): P | null;
  /** Every model that fits exactly `sampleSize` points, where there may be several. Defaults to `fit`. */
  solve?(points: Float64Array[]): P[];
  /** Its absolute value counts, and NaN is an outlier. `point` is overwritten after the call. */
  residual(params: P, point: Float64Array): number;
  /** Fits the many points that lie near `params`. Defaults to `fit`. */
  refine?(inliers: Float64Array[], params: P): P | null;
  /** A point in parameter space, for the `"mean-shift"` method. */
  embed?(params: P): number[];
}

/** A model that runs in kernels. A copy of it, changed or not, runs as a custom model. */
export interface BuiltInModel<P, Name extends string = string> extends Model<P> {
  readonly name: Name;
  refine(inliers: Float64Array[], params: P): P | null;
  embed(params: P): number[];
}

/** A fitted model in its geometry's own form, which nothing else looks into. */
export type Fitted = object;

/** The call that a geometry is made for. */
export interface Setting {
  readonly scratch: Scratch;
  readonly cols: number;
  readonly threshold: number;
  readonly random: Random;
}

/** A `Model` made ready for one search. */
export interface PreparedModel<P> {
  readonly geometry: Geometry<Fitted>;
  params(model: Fitted): P;
  /** The model exactly as `params` gives it, where the geometry's own form keeps more digits. */
  published(model: Fitted): Fitted;
  /** Whether outliers miss a model in two directions, and so land near it less often. */
  readonly scattersWidely: boolean;
  /** What a row is, if that is known, and in how many directions it can miss the model. */
  readonly rows?: "points" | "matches" | "records";
  readonly directions: number;
  readonly strategy: Strategy<Fitted>;
}
