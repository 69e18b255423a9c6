import type { Geometry } from "../search/geometry.js";
import type { Columns } from "../wasm/columns.js";
import type { KernelModule } from "../wasm/instance.js";
import { unitScale } from "../wasm/math.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import type { Setting } from "./model.js";

/** A model as its kernels read it. */
export type Values = readonly number[];

/** What the module of every shape exports. See assembly/shapes/line.ts for an example. */
export interface ShapeKernels {
  fitWorkBytes(cols: number, count: number): number;
  /**
   * Writes each model that fits the listed rows, and returns their number. More rows than a minimal
   * sample give at most one. With `hasStart`, `models` begins with a nearby model.
   */
  fit(
    data: Pointer,
    stride: number,
    cols: number,
    rows: Pointer,
    count: number,
    work: Pointer,
    models: Pointer,
    hasStart: boolean,
  ): number;
  /** Lengths may be multiplied by `unit`, a power of two, while they are squared. */
  residuals(
    model: Pointer,
    data: Pointer,
    stride: number,
    cols: number,
    count: number,
    out: Pointer,
    unit: number,
  ): void;
}

export interface ModelLayout {
  readonly minimalSize: number;
  /** How many values a model has. */
  readonly size: number;
  /** The most models that one sample gives; 1 by default. */
  readonly solutions?: number;
  /** Whether the values are other things than lengths and unit vectors. */
  readonly hasMixedUnits?: boolean;
}

const NONE: readonly Values[] = [];

/** A geometry whose fits and residuals are each one kernel call. */
export class KernelGeometry implements Geometry<Values> {
  readonly minimalSize: number;
  protected readonly scratch: Scratch;
  private readonly kernels: ShapeKernels;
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
    module: KernelModule<ShapeKernels>,
    { minimalSize, size, solutions = 1, hasMixedUnits }: ModelLayout,
  ) {
    this.scratch = scratch;
    this.kernels = scratch.use(module);
    this.sampleWork = this.reserveWork(cols, minimalSize);
    this.minimalSize = minimalSize;
    this.unit = unitScale(threshold);
    this.farthest = hasMixedUnits ? Infinity : Math.max(2, threshold / Number.EPSILON);
    this.slot = scratch.reserveF64(size * solutions);
    this.blank = new Array<number>(size).fill(NaN);
  }

  solve(data: Columns, rows: Pointer, count: number): readonly Values[] {
    const found = this.fit(data, rows, count, false);
    let models = NONE;
    for (let index = 0; index < found; index++) {
      const model = this.read(index);
      // There is usually one, and a push would allocate room for many.
      if (model) models = models === NONE ? [model] : [...models, model];
    }
    return models;
  }

  refit(data: Columns, rows: Pointer, count: number, start: Values): Values | null {
    this.place(start);
    return this.fit(data, rows, count, true) > 0 ? this.read(0) : null;
  }

  residuals(model: Values, { pointer, stride, cols, rows }: Columns, out: Pointer): void {
    this.kernels.residuals(this.place(model), pointer, stride, cols, rows, out, this.unit);
  }

  private fit(data: Columns, rows: Pointer, count: number, hasStart: boolean): number {
    const { scratch, kernels, slot } = this;
    const { pointer, stride, cols } = data;
    const mark = scratch.top;
    const work = count === this.minimalSize ? this.sampleWork : this.reserveWork(cols, count);
    scratch.top = mark;
    this.inSlot = null;
    return kernels.fit(pointer, stride, cols, rows, count, work, slot, hasStart);
  }

  /** Null if the fit overflowed, or lies so far out that rounding would swallow the threshold. */
  private read(index: number): Values | null {
    const heap = this.scratch.heapF64;
    const model = this.blank.slice();
    for (let i = 0, at = (this.slot >>> 3) + index * model.length; i < model.length; i++) {
      if (!(Math.abs((model[i] = heap[at + i])) < this.farthest)) return null;
    }
    if (index === 0) this.inSlot = model;
    return model;
  }

  private reserveWork(cols: number, count: number): Pointer {
    return this.scratch.reserve(this.kernels.fitWorkBytes(cols, count));
  }

  protected place(model: Values): Pointer {
    if (model !== this.inSlot) this.scratch.writeNumbers(this.slot, (this.inSlot = model));
    return this.slot;
  }
}
