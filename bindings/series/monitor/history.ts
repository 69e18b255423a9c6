// The recent past, as the mean value in each of a ring of equal slots of time.
import { withScratch } from "../../wasm/scratch.js";
import { periodsOfGrid } from "../periods.js";
import type { TakeCells } from "./cells.js";

const enum At {
  Origin,
  Width,
  Newest,
  Points,
  End,
}

export class History {
  readonly #cells: Float64Array;
  /** NaN where there was no point. */
  readonly #slots: Float64Array;

  constructor(take: TakeCells, slots: number) {
    this.#cells = take(At.End);
    this.#slots = take(slots, true);
  }

  /** 0 until it is started. */
  get width(): number {
    return this.#cells[At.Width];
  }

  /** The slots that have passed since it was started. */
  get age(): number {
    return this.#cells[At.Newest];
  }

  /** Forgets everything. The first slot is centred on `time`. */
  start(time: number, width: number): void {
    this.#cells.set([time, width, 0, 0]);
    this.#slots.fill(NaN);
  }

  holds(span: number): boolean {
    return span < (this.#slots.length - 1) * this.width;
  }

  add(time: number, value: number): void {
    const cells = this.#cells;
    const slots = this.#slots;
    if (cells[At.Width] === 0) return;
    const slot = Math.floor((time - cells[At.Origin]) / cells[At.Width] + 0.5);
    const passed = Math.min(slot - cells[At.Newest], slots.length);
    for (let back = 1; back < passed; back++) slots[this.#indexOf(slot - back)] = NaN;
    const points = (cells[At.Points] =
      passed > 0 || cells[At.Points] < 1 ? 1 : cells[At.Points] + 1);
    const at = this.#indexOf((cells[At.Newest] = slot));
    slots[at] = points === 1 ? value : slots[at] + (value - slots[at]) / points;
  }

  /**
   * The values one, two … periods before `time`, each between those of the slots beside it. NaN
   * where the nearer slot is empty or not held.
   */
  readCycles(time: number, period: number, out: Float64Array): void {
    const cells = this.#cells;
    const slots = this.#slots;
    const length = slots.length | 0;
    const newest = this.#indexOf(cells[At.Newest]);
    const cycle = period / cells[At.Width];
    const now = (time - cells[At.Origin]) / cells[At.Width] - cells[At.Newest];
    for (let i = 0; i < out.length; i++) {
      const place = now - (i + 1) * cycle;
      if (!(place < 0 && place >= 1 - length)) {
        out[i] = NaN;
        continue;
      }
      const slot = Math.floor(place) | 0;
      const at = newest + slot + (newest + slot < 0 ? length : 0);
      const before = slots[at];
      const after = slots[at + 1 < length ? at + 1 : 0];
      const between = before + (place - slot) * (after - before);
      out[i] = Number.isNaN(between) ? (place - slot < 0.5 ? before : after) : between;
    }
  }

  /** Its strongest period, or 0. */
  findPeriod(likely: readonly number[]): number {
    const slots = this.#slots;
    const oldest = this.#indexOf(this.age + 1);
    return withScratch((scratch) => {
      const pointer = scratch.reserveF64(slots.length);
      const grid = scratch.f64(pointer, slots.length);
      grid.set(slots.subarray(oldest));
      grid.set(slots.subarray(0, oldest), slots.length - oldest);
      return periodsOfGrid({ pointer, rows: slots.length }, this.width, likely, 1)[0] ?? 0;
    });
  }

  /** `%` is slow on numbers that may not be 32-bit integers. */
  #indexOf(slot: number): number {
    const { length } = this.#slots;
    return slot < 2 ** 31 && slot >= 0 ? (slot | 0) % length : Math.abs(slot % length) | 0;
  }
}
