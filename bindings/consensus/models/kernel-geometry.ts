import type { Columns } from "../../wasm/columns.js";
import type { Kernels } from "../../wasm/generated/kernels.js";
import { unitScale } from "../../wasm/math.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import type { Geometry } from "../geometry.js";
import type { Setting } from "./model.js";

/** A model as its kernels read it. */
export type Values = readonly number[];

export interface ShapeKernels {
  readonly fit: Kernels["homographyFit"];
  readonly residuals: Kernels["sphereResiduals"];
  readonly count?: Kernels["homographyCount"];
  readonly minimalSize: number;
  /** How many values a model has. */
  readonly size: number;
  /** Whether they are other things than lengths and unit vectors. */
  readonly hasMixedUnits?: boolean;
}

/** A geometry whose fits and residuals are each one kernel call. */
export class KernelGeometry implements Geometry<Values> {
  readonly minimalSize: number;
  readonly countWithin?: (model: Values, data: Columns, band: number) => number;
  private readonly scratch: Scratch;
  private readonly unit: number;
  private readonly farthest: number;
  private readonly slot: Pointer;
  private readonly sampleWork: Pointer;
  /** Copying an array of doubles is far quicker than growing one. */
  private readonly blank: number[];
  private inSlot: Values | null = null;

  /** Residuals are exact for some 150 orders of magnitude either side of `threshold`. */
  constructor(
    { scratch, cols, threshold }: Setting,
    private readonly kernels: ShapeKernels,
  ) {
    this.scratch = scratch;
    this.sampleWork = this.reserveWork(cols, kernels.minimalSize);
    this.minimalSize = kernels.minimalSize;
    this.unit = unitScale(threshold);
    this.farthest = kernels.hasMixedUnits ? Infinity : Math.max(2, threshold / Number.EPSILON);
    this.slot = scratch.reserveF64(kernels.size);
    this.blank = Array.from({ length: kernels.size }, () => NaN);
    const { count } = kernels;
    this.countWithin =
      count &&
      ((model, { pointer, stride, rows }, band) =>
        count(this.place(model), pointer, stride, rows, band));
  }

  fitSample(data: Columns, rows: Pointer, count: number): Values | null {
    return this.fit(data, rows, count, false);
  }

  refit(data: Columns, rows: Pointer, count: number, start: Values): Values | null {
    this.place(start);
    return this.fit(data, rows, count, true);
  }

  residuals(model: Values, { pointer, stride, cols, rows }: Columns, out: Pointer): void {
    this.kernels.residuals(this.place(model), pointer, stride, cols, rows, out, this.unit);
  }

  private fit(data: Columns, rows: Pointer, count: number, hasStart: boolean): Values | null {
    const { scratch, kernels, slot } = this;
    const { pointer, stride, cols } = data;
    const mark = scratch.top;
    const work = count === this.minimalSize ? this.sampleWork : this.reserveWork(cols, count);
    const isFitted = kernels.fit(pointer, stride, cols, rows, count, work, slot, hasStart);
    scratch.top = mark;
    return (this.inSlot = isFitted ? this.readSlot() : null);
  }

  /** Null if the fit overflowed, or lies so far out that rounding would swallow the threshold. */
  private readSlot(): Values | null {
    const heap = this.scratch.heapF64;
    const model = this.blank.slice();
    for (let i = 0, at = this.slot >>> 3; i < model.length; i++) {
      if (!(Math.abs((model[i] = heap[at + i])) < this.farthest)) return null;
    }
    return model;
  }

  private reserveWork(cols: number, count: number): Pointer {
    return this.scratch.reserve(this.scratch.kernels.fitWorkBytes(cols, count));
  }

  private place(model: Values): Pointer {
    if (model !== this.inSlot) this.scratch.writeNumbers(this.slot, (this.inSlot = model));
    return this.slot;
  }
}
