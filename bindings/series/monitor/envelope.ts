// The range that a signal has lately kept to, from its high, low and mean in each of the last
// blocks.
import type { TakeCells } from "./cells.js";

const BLOCK_POINTS = 48;
const MEMORY_BLOCKS = 100;
/** No point is judged until there are this many blocks. */
const WARM_UP_BLOCKS = 3;

export interface Fences {
  /** How far past the range they are, as a share of its reach from the centre. */
  readonly margin: number;
  /**
   * Records fall often at first, so the margin is twice as wide at this many blocks as in the end.
   */
  readonly youth: number;
  /**
   * The highest block counts for at most this multiple of the third, or one fault would hide the
   * next.
   */
  readonly record: number;
}

const enum At {
  Blocks,
  Points,
  High,
  Low,
  Mean,
  Center,
  Above,
  Below,
  End,
}

/** The highest of the last blocks' values. */
class Peaks {
  record = -Infinity;
  /** The third highest, or a higher one if there are few. */
  usual = -Infinity;

  /** It counts each of the `values` times `sign`. */
  constructor(
    private readonly values: Float64Array,
    private readonly sign: number,
  ) {}

  /** Takes the value of the block with that number, from 0. */
  put(block: number, given: number): void {
    const { values, sign } = this;
    const slot = block % MEMORY_BLOCKS;
    const highest = Math.max(sign * values[slot], sign * given);
    values[slot] = given;
    // Most blocks neither bring a peak nor take one away.
    if (block >= MEMORY_BLOCKS && highest < this.usual) return;
    const count = Math.min(block + 1, MEMORY_BLOCKS);
    let first = -Infinity;
    let second = -Infinity;
    let third = -Infinity;
    for (let i = 0; i < count; i++) {
      const value = sign * values[i];
      if (value <= third) continue;
      third = value < second ? value : second;
      if (value > second) second = value < first ? value : first;
      if (value > first) first = value;
    }
    this.record = first;
    this.usual = count < 5 ? first : count < 10 ? second : third;
  }
}

export class Envelope {
  readonly #cells: Float64Array;
  readonly #highs: Peaks;
  readonly #lows: Peaks;
  readonly #means: Float64Array;

  constructor(
    take: TakeCells,
    private readonly fences: Fences,
  ) {
    this.#cells = take(At.End);
    this.#highs = new Peaks(take(MEMORY_BLOCKS), 1);
    this.#lows = new Peaks(take(MEMORY_BLOCKS), -1);
    this.#means = take(MEMORY_BLOCKS);
  }

  get isReady(): boolean {
    return this.#cells[At.Blocks] >= WARM_UP_BLOCKS;
  }

  get center(): number {
    return this.#cells[At.Center];
  }

  /** How far the fences are from the centre, once it is ready. */
  get above(): number {
    return this.#cells[At.Above];
  }

  get below(): number {
    return this.#cells[At.Below];
  }

  /**
   * Where a signal is, if the centre is 0 and fences at least `least` from it are -1 and 1. A signal
   * lags, so it counts only as far as the `newest` point bears it out, or the points after an
   * incident would be flagged for it.
   */
  place(signal: number, newest: number, least: number): number {
    const cells = this.#cells;
    if (cells[At.Blocks] < WARM_UP_BLOCKS) return 0;
    const deviation = signal - cells[At.Center];
    const support = newest - cells[At.Center];
    const isAbove = deviation > 0;
    if (isAbove !== support > 0) return 0;
    const reach = Math.max(cells[isAbove ? At.Above : At.Below], least);
    const size = Math.min(Math.abs(deviation), 2 * Math.abs(support)) / reach;
    return isAbove ? size : -size;
  }

  add(value: number): void {
    const cells = this.#cells;
    const points = cells[At.Points];
    if (points === 0 || value > cells[At.High]) cells[At.High] = value;
    if (points === 0 || value < cells[At.Low]) cells[At.Low] = value;
    cells[At.Mean] += value / BLOCK_POINTS;
    if ((cells[At.Points] = points + 1) >= BLOCK_POINTS) this.#closeBlock();
  }

  forget(): void {
    this.#cells.fill(0);
  }

  #closeBlock(): void {
    const cells = this.#cells;
    const block = cells[At.Blocks]++;
    this.#highs.put(block, cells[At.High]);
    this.#lows.put(block, cells[At.Low]);
    this.#means[block % MEMORY_BLOCKS] = cells[At.Mean];
    for (let at = At.Points; at < At.Center; at++) cells[at] = 0;

    const blocks = Math.min(block + 1, MEMORY_BLOCKS);
    const { record: highest, usual: high } = this.#highs;
    const { record: lowest, usual: low } = this.#lows;
    const means = this.#means;
    let offset = 0;
    for (let i = 0; i < blocks; i++) {
      const mean = means[i];
      offset += mean > high ? 0 : (mean < -low ? -low : mean) - high;
    }
    const center = high + offset / blocks;
    const margin = this.fences.margin * (1 + this.fences.youth / blocks);
    const fence = (record: number, usual: number): number => {
      const reach = Math.max(Math.min(record, this.fences.record * usual), 0);
      // The short side of a skewed signal says little about how far it may move.
      return reach + margin * Math.max(reach, (high + low) / 2);
    };
    cells[At.Center] = center;
    cells[At.Above] = fence(highest - center, high - center);
    cells[At.Below] = fence(lowest + center, low + center);
  }
}
