const TWO_TO_32 = 4_294_967_296;
const WARM_UP_DRAWS = 12;

/** Doty-Humphrey's sfc32. It uses 32-bit integers alone, so every engine draws the same numbers. */
export class Random {
  private a = 0;
  private b = 0;
  private c = 0;
  private counter = 1;

  constructor(seed: number) {
    this.b = seed | 0;
    this.c = Math.floor(seed / TWO_TO_32) | 0;
    for (let i = 0; i < WARM_UP_DRAWS; i++) this.uint32();
  }

  uint32(): number {
    const { a, b, c } = this;
    const next = (a + b + this.counter) | 0;
    this.counter = (this.counter + 1) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + next) | 0;
    return next >>> 0;
  }

  /** Lends the state to a kernel that draws the same numbers, as four words at `at`. */
  lend<T>(heap: Int32Array, at: number, draw: () => T): T {
    heap[at] = this.a;
    heap[at + 1] = this.b;
    heap[at + 2] = this.c;
    heap[at + 3] = this.counter;
    const result = draw();
    this.a = heap[at];
    this.b = heap[at + 1];
    this.c = heap[at + 2];
    this.counter = heap[at + 3];
    return result;
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    return this.uint32() / TWO_TO_32;
  }

  /** A whole number from 0 to `bound - 1`. */
  below(bound: number): number {
    return (this.uniform() * bound) | 0;
  }

  /** Moves a random `count` of the `length` items at `start` to their front, in random order. */
  shuffle(items: Int32Array, count = items.length, start = 0, length = items.length): void {
    for (let i = 0; i < count; i++) {
      const other = start + i + this.below(length - i);
      const item = items[other];
      items[other] = items[start + i];
      items[start + i] = item;
    }
  }
}
