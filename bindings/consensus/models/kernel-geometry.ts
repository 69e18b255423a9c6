import type { Columns } from "../../wasm/columns.js";
import type { Kernels } from "../../wasm/generated/kernels.js";
import { unitScale } from "../../wasm/math.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import type { Geometry } from "../geometry.js";

/** A model as its kernels read it. */
export type Values = readonly number[];

export interface ShapeKernels {
  readonly fit: Kernels["homographyFit"];
  readonly residuals: Kernels["sphereResiduals"];
  readonly minimalSize: number;
  /** How many values a model has. */
  readonly size: number;
}

/** A geometry whose fits and residuals are each one kernel call. */
export class KernelGeometry implements Geometry<Values> {
  readonly minimalSize: number;
  private readonly unit: number;
  private readonly slot: Pointer;
  private inSlot: Values | null = null;

  /** Residuals are exact for some 150 orders of magnitude either side of `threshold`. */
  constructor(
    private readonly scratch: Scratch,
    private readonly kernels: ShapeKernels,
    threshold: number,
  ) {
    this.minimalSize = kernels.minimalSize;
    this.unit = unitScale(threshold);
    this.slot = scratch.reserveF64(kernels.size);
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
    const work = scratch.reserve(scratch.kernels.fitWorkBytes(cols, count));
    const isFitted = kernels.fit(pointer, stride, cols, rows, count, work, slot, hasStart);
    scratch.top = mark;
    const model = isFitted ? scratch.readNumbers(slot, kernels.size) : null;
    return (this.inSlot = model?.every(Number.isFinite) ? model : null);
  }

  private place(model: Values): Pointer {
    if (model !== this.inSlot) this.scratch.writeNumbers(this.slot, (this.inSlot = model));
    return this.slot;
  }
}
