import type { TakeCells } from "./cells.js";
import type { History } from "./history.js";
import { Level } from "./level.js";

/** A forecast is the median over this many cycles, so two faults in a row leave it alone. */
export const CYCLES = 5;

/** In place and stable. Counting ranks spares the branches that noise would make unpredictable. */
function sortFive(values: Float64Array): Float64Array {
  const a = values[0];
  const b = values[1];
  const c = values[2];
  const d = values[3];
  const e = values[4];
  values[+(b < a) + +(c < a) + +(d < a) + +(e < a)] = a;
  values[+(a <= b) + +(c < b) + +(d < b) + +(e < b)] = b;
  values[+(a <= c) + +(b <= c) + +(d < c) + +(e < c)] = c;
  values[+(a <= d) + +(b <= d) + +(c <= d) + +(e < d)] = d;
  values[+(a <= e) + +(b <= e) + +(c <= e) + +(d <= e)] = e;
  return values;
}

/**
 * Forecasts from the same time in past cycles. Each has a level of its own, which lifts it to the
 * present one. So a step comes back in one cycle at a time, and the median passes over it.
 */
export class Season {
  /** As of `look`. NaN with under two cycles to go by. */
  expected = NaN;
  readonly #lifts: Level[];
  readonly #past = new Float64Array(CYCLES).fill(NaN);
  readonly #lifted = new Float64Array(CYCLES);

  constructor(take: TakeCells) {
    this.#lifts = Array.from({ length: CYCLES }, () => new Level(take, false));
  }

  /** `period` is above 0. */
  look(history: History, time: number, period: number): void {
    const lifted = this.#lifted;
    const past = this.#past;
    const lifts = this.#lifts;
    history.readCycles(time, period, past);
    let count = 0;
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      const value = past[cycle] + lifts[cycle].value;
      if (!Number.isNaN(value)) lifted[count++] = value;
    }
    if (count < 2) {
      this.expected = NaN;
      return;
    }
    for (let i = count; i < CYCLES; i++) lifted[i] = Infinity;
    const sorted = sortFive(lifted);
    this.expected = (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2;
  }

  /** Follows `look`. */
  learn(value: number, reach: number): void {
    const past = this.#past;
    const lifts = this.#lifts;
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      if (!Number.isNaN(past[cycle])) lifts[cycle].follow(value - past[cycle], reach);
    }
  }
}
