import type { TakeCells } from "./cells.js";

/** The last `size` points. */
export class Recent {
  readonly #ring: Float64Array;
  /** The place of the next point, plus `size` once the ring is full. */
  readonly #count: Float64Array;

  constructor(
    take: TakeCells,
    readonly size: number,
  ) {
    this.#ring = take(size);
    this.#count = take(1);
  }

  get isFull(): boolean {
    return this.#count[0] >= this.size;
  }

  /** For a `size` that is a multiple of six. */
  get mean(): number {
    const ring = this.#ring;
    let even = 0;
    let odd = 0;
    for (let i = 5; i < ring.length; i += 6) {
      even = even + ring[i - 5] + ring[i - 3] + ring[i - 1];
      odd = odd + ring[i - 4] + ring[i - 2] + ring[i];
    }
    return (even + odd) / ring.length;
  }

  /** Returns the point that it replaces, which is 0 until the ring is full. */
  add(value: number): number {
    const { size } = this;
    const count = this.#count[0] | 0;
    const at = count < size ? count : count - size;
    const oldest = this.#ring[at];
    this.#ring[at] = value;
    this.#count[0] = count + 1 < 2 * size ? count + 1 : size;
    return oldest;
  }
}

/** The last `size` points, kept in order of value too. */
export class RankedRecent extends Recent {
  readonly sorted: Float64Array;

  constructor(take: TakeCells, size: number) {
    super(take, size);
    this.sorted = take(size);
  }

  override add(value: number): number {
    const { sorted } = this;
    const oldest = super.add(value);
    let at = 0;
    for (let left = sorted.length; left > 1;) {
      const half = left >> 1;
      at += half & -Number(sorted[at + half] <= oldest);
      left -= half;
    }
    for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
    for (; at + 1 < sorted.length && sorted[at + 1] < value; at++) sorted[at] = sorted[at + 1];
    sorted[at] = value;
    return oldest;
  }
}
