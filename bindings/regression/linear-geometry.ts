import type { Evidence } from "../consensus/evidence.js";
import type { Geometry } from "../consensus/geometry.js";
import type { Random } from "../data/random.js";
import type { Columns } from "../wasm/columns.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { LeastSquares } from "./least-squares.js";
import type { LinearModel } from "./linear-fit.js";

/** What a few roundings in the data and in a prediction add up to. */
export const PRECISION = 4 * Number.EPSILON;
/** Stands in for a band of zero width, whose reciprocal the kernels could not take. */
export const NARROWEST_BAND = 1e-300;
/** Ties make a few samples singular; sparse columns, over this share. */
const SPARSE_SHARE = 0.25;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Linear models of the column after the first `cols`, with residuals measured along it. */
export class LinearGeometry implements Geometry<LinearModel> {
  readonly minimalSize: number;
  readonly solver: LeastSquares;
  private samples = 0;
  private singularSamples = 0;
  /** The most independent columns that the sampled rows can span, as far as is known. */
  private reachableRank: number;
  private readonly echelon: Pointer;
  private readonly slot: Pointer;
  private inSlot: LinearModel | null = null;

  constructor(
    private readonly scratch: Scratch,
    readonly cols: number,
    private readonly fitIntercept: boolean,
    private readonly random: Random,
  ) {
    this.minimalSize = cols + Number(fitIntercept);
    this.reachableRank = cols;
    this.solver = new LeastSquares(scratch, cols, fitIntercept);
    this.echelon = scratch.reserve(scratch.kernels.minimalBytes(cols));
    this.slot = scratch.reserveF64(1 + 2 * cols);
  }

  /** Whether the samples so far suggest columns that few rows carry, as with one-hot categories. */
  get hasSparseColumns(): boolean {
    return this.reachableRank < this.cols || this.singularSamples > SPARSE_SHARE * this.samples;
  }

  /** A singular sample is completed with random rows that raise its rank. */
  fitSample(data: Columns, rows: Pointer, count: number): LinearModel {
    const { scratch, echelon, cols, fitIntercept } = this;
    const { pointer, stride } = data;
    this.samples++;
    const rank = scratch.kernels.minimalBegin(
      echelon,
      pointer,
      stride,
      cols,
      fitIntercept,
      rows,
      count,
    );
    const added = rank < this.reachableRank ? this.complete(rank, data.rows, rows + count * 4) : 0;
    if (count > this.minimalSize) return this.solver.fit(data, rows, count + added);
    scratch.kernels.minimalSolve(echelon, this.slot);
    return (this.inSlot = scratch.readNumbers(this.slot, 1 + 2 * cols));
  }

  refit(data: Columns, rows: Pointer, count: number): LinearModel {
    return this.solver.fit(data, rows, count);
  }

  residuals(model: LinearModel, { pointer, stride, rows }: Columns, out: Pointer): void {
    this.scratch.kernels.linearResiduals(this.place(model), pointer, stride, this.cols, rows, out);
  }

  /** The largest residual that rounding alone could give a row within `band` of the model. */
  roundingLevel(evidence: Evidence<LinearModel>, model: LinearModel, band: number): number {
    const { pointer, stride, rows } = evidence.data;
    const residuals = evidence.residuals(model);
    const { linearRounding } = this.scratch.kernels;
    const level = linearRounding(
      this.place(model),
      pointer,
      stride,
      this.cols,
      rows,
      residuals,
      band,
      PRECISION,
    );
    return Math.max(level, NARROWEST_BAND);
  }

  private place(model: LinearModel): Pointer {
    if (model !== this.inSlot) this.scratch.writeNumbers(this.slot, (this.inSlot = model));
    return this.slot;
  }

  private complete(rank: number, dataRows: number, taken: Pointer): number {
    const { random, echelon } = this;
    let step = 1 + random.below(dataRows);
    while (greatestCommonDivisor(dataRows, step) > 1) step++;
    const start = random.below(dataRows);
    const { minimalExtend } = this.scratch.kernels;
    const added = minimalExtend(echelon, this.reachableRank, dataRows, start, step, taken);
    this.reachableRank = rank + added;
    this.singularSamples++;
    return added;
  }
}
