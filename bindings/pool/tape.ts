// Values laid end to end in a few pages of numbers, which move between threads without a copy.
// A structured clone of the same values costs more than a small fit does.

/** A tape, as it is posted. */
export interface Recording {
  readonly pages: Float64Array<ArrayBuffer>[];
  /** Strings, lists of keys and all else that is not made of numbers, each once. */
  readonly literals: unknown[];
}

const FIRST_PAGE_VALUES = 512;
const LAST_PAGE_VALUES = 131_072;
const TYPED_ARRAYS = [Float64Array, Int32Array, Uint8Array];
type TypedArray = Float64Array | Int32Array | Uint8Array;

const enum Tag {
  Number,
  Literal,
  Numbers,
  List,
  Record,
  TypedArray,
}

const isNumber = (value: unknown): value is number => typeof value === "number";

export const buffersOf = ({ pages }: Recording): ArrayBuffer[] => pages.map((page) => page.buffer);

export class TapeWriter {
  readonly recording: Recording = { pages: [], literals: [] };
  page = new Float64Array(0);
  #at = 0;
  readonly #literalIndices = new Map<unknown, number>();
  readonly #keyLists: string[][] = [];

  /** Room for `count` values in `page`, which this may replace. Returns where the room starts. */
  reserve(count: number): number {
    if (this.#at + count > this.page.length) {
      const usual = Math.min(
        FIRST_PAGE_VALUES * 4 ** this.recording.pages.length,
        LAST_PAGE_VALUES,
      );
      this.recording.pages.push((this.page = new Float64Array(Math.max(usual, count))));
      this.#at = 0;
    }
    return (this.#at += count) - count;
  }

  number(value: number): void {
    const at = this.reserve(1);
    this.page[at] = value;
  }

  /** Runs `write`, and takes back what it wrote if it throws. */
  atomically(write: () => void): void {
    const { page, recording } = this;
    const at = this.#at;
    const pages = recording.pages.length;
    try {
      write();
    } catch (error) {
      this.page = page;
      this.#at = at;
      recording.pages.length = pages;
      throw error;
    }
  }

  /** Writes plain data: primitives, arrays, plain objects and the typed arrays that results have. */
  value(value: unknown): void {
    if (isNumber(value)) {
      this.#head(Tag.Number, value);
    } else if (typeof value !== "object" || value === null) {
      this.#head(Tag.Literal, this.#indexOf(value));
    } else if (Array.isArray(value)) {
      this.#list(value);
    } else if (ArrayBuffer.isView(value)) {
      this.#head(Tag.TypedArray, (value as TypedArray).length);
      const type = TYPED_ARRAYS.findIndex((Type) => value instanceof Type);
      this.number(type);
      const at = this.reserve(Math.ceil(value.byteLength / 8));
      const { length } = value as TypedArray;
      new TYPED_ARRAYS[type](this.page.buffer, 8 * at, length).set(value as TypedArray);
    } else {
      this.#head(Tag.Record, this.#indexOf(this.#sharedKeys(Object.keys(value))));
      for (const field of Object.values(value)) this.value(field);
    }
  }

  #head(tag: Tag, detail: number): void {
    const at = this.reserve(2);
    this.page[at] = tag;
    this.page[at + 1] = detail;
  }

  #list(items: unknown[]): void {
    const { length } = items;
    if (items.every(isNumber)) {
      this.#head(Tag.Numbers, length);
      const at = this.reserve(length);
      for (let i = 0; i < length; i++) this.page[at + i] = items[i];
    } else {
      this.#head(Tag.List, length);
      for (const item of items) this.value(item);
    }
  }

  #sharedKeys(keys: string[]): string[] {
    search: for (const known of this.#keyLists) {
      if (known.length !== keys.length) continue;
      for (let i = 0; i < keys.length; i++) if (known[i] !== keys[i]) continue search;
      return known;
    }
    this.#keyLists.push(keys);
    return keys;
  }

  #indexOf(literal: unknown): number {
    let index = this.#literalIndices.get(literal);
    if (index === undefined) {
      this.#literalIndices.set(literal, (index = this.recording.literals.push(literal) - 1));
    }
    return index;
  }
}

/** Reads a tape back, by the same steps that wrote it. */
export class TapeReader {
  #page = new Float64Array(0);
  #at = 0;
  #nextPage = 0;

  constructor(private readonly recording: Recording) {}

  number(): number {
    const at = this.#take(1);
    return this.#page[at];
  }

  /** What one `reserve` gave, as a view of the tape. */
  view(count: number): Float64Array {
    const at = this.#take(count);
    return new Float64Array(this.#page.buffer, 8 * at, count);
  }

  /** A value that shares no memory with the tape. */
  value(): unknown {
    const at = this.#take(2);
    const detail = this.#page[at + 1];
    switch (this.#page[at] as Tag) {
      case Tag.Number:
        return detail;
      case Tag.Literal:
        return this.recording.literals[detail];
      case Tag.Numbers:
        return this.#numbers(detail);
      case Tag.List:
        return Array.from({ length: detail }, () => this.value());
      case Tag.Record: {
        const record: Record<string, unknown> = {};
        for (const key of this.recording.literals[detail] as string[]) record[key] = this.value();
        return record;
      }
      case Tag.TypedArray: {
        const Type = TYPED_ARRAYS[this.number()];
        const start = this.#take(Math.ceil((detail * Type.BYTES_PER_ELEMENT) / 8));
        return new Type(this.#page.buffer, 8 * start, detail).slice();
      }
    }
  }

  #numbers(count: number): number[] {
    const at = this.#take(count);
    const numbers = new Array<number>(count);
    for (let i = 0; i < count; i++) numbers[i] = this.#page[at + i];
    return numbers;
  }

  #take(count: number): number {
    if (this.#at + count > this.#page.length) {
      this.#page = this.recording.pages[this.#nextPage++];
      this.#at = 0;
    }
    return (this.#at += count) - count;
  }
}
