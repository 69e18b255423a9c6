// Values laid end to end in a few pages of numbers, which move between threads without a copy.
// A structured clone of the same values costs more than a small fit does.

/** A tape, as it is posted. */
export interface Recording {
  readonly pages: Float64Array<ArrayBuffer>[];
  /** Strings, lists of keys, large typed arrays and all else that is not on a page, each once. */
  readonly literals: unknown[];
}

const FIRST_PAGE_VALUES = 512;
const LAST_PAGE_VALUES = 131_072;
/** From this size, moving an array takes less time than copying it to a page and back. */
const MOVED_BYTES = 32_768;
const NO_PAGE = new Float64Array(0);
const NO_BYTES = new Uint8Array(0);

const enum Tag {
  Number,
  Undefined,
  Literal,
  Date,
  Numbers,
  List,
  Record,
  Bytes,
  Int32s,
  Float64s,
}

function allNumbers(items: unknown[]): items is number[] {
  for (let i = 0; i < items.length; i++) if (typeof items[i] !== "number") return false;
  return true;
}

export function buffersOf({ pages, literals }: Recording): ArrayBuffer[] {
  const arrays = [...pages, ...literals.filter((literal) => ArrayBuffer.isView(literal))];
  return [...new Set(arrays.map((array) => array.buffer as ArrayBuffer))];
}

export class TapeWriter {
  readonly recording: Recording = { pages: [], literals: [] };
  page = NO_PAGE;
  #pageBytes = NO_BYTES;
  #at = 0;
  readonly #literalIndices = new Map<unknown, number>();
  readonly #keyLists: string[][] = [];

  constructor(private readonly allocate = (count: number) => new Float64Array(count)) {}

  /** Room for `count` values in `page`, which this may replace. Returns where the room starts. */
  reserve(count: number): number {
    if (this.#at + count > this.page.length) {
      const usual = Math.min(
        FIRST_PAGE_VALUES * 4 ** this.recording.pages.length,
        LAST_PAGE_VALUES,
      );
      this.recording.pages.push((this.page = this.allocate(Math.max(usual, count))));
      this.#pageBytes = new Uint8Array(this.page.buffer);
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
    const pageBytes = this.#pageBytes;
    const pages = recording.pages.length;
    try {
      write();
    } catch (error) {
      this.page = page;
      this.#pageBytes = pageBytes;
      this.#at = at;
      recording.pages.length = pages;
      throw error;
    }
  }

  /**
   * Writes plain data: primitives, dates, arrays, plain objects and the typed arrays that results have.
   * Those are given away: posting the tape detaches the large ones.
   */
  value(value: unknown): void {
    if (typeof value === "number") this.#head(Tag.Number, value);
    else if (value === undefined) this.#head(Tag.Undefined, 0);
    else if (typeof value !== "object" || !value) this.#head(Tag.Literal, this.#indexOf(value));
    else if (Array.isArray(value)) this.#list(value);
    else if (value instanceof Date) this.#head(Tag.Date, value.getTime());
    else if (!ArrayBuffer.isView(value)) this.#record(value as Record<string, unknown>);
    else this.#typedArray(value);
  }

  #typedArray(array: ArrayBufferView): void {
    const { buffer, byteOffset, byteLength } = array;
    if (byteLength >= MOVED_BYTES && byteLength === buffer.byteLength) {
      return this.#head(Tag.Literal, this.#indexOf(array));
    }
    const isBytes = array instanceof Uint8Array;
    this.#head(
      isBytes ? Tag.Bytes : array instanceof Int32Array ? Tag.Int32s : Tag.Float64s,
      byteLength,
    );
    const at = this.reserve(Math.ceil(byteLength / 8));
    this.#pageBytes.set(isBytes ? array : new Uint8Array(buffer, byteOffset, byteLength), 8 * at);
  }

  #record(record: Record<string, unknown>): void {
    this.#head(Tag.Record, this.#indexOf(this.#sharedKeys(Object.keys(record))));
    for (const key in record) this.value(record[key]);
  }

  #head(tag: Tag, detail: number): void {
    const at = this.reserve(2);
    this.page[at] = tag;
    this.page[at + 1] = detail;
  }

  #list(items: unknown[]): void {
    const { length } = items;
    if (allNumbers(items)) {
      this.#head(Tag.Numbers, length);
      const at = this.reserve(length);
      const { page } = this;
      for (let i = 0; i < length; i++) page[at + i] = items[i];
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
  #page = NO_PAGE;
  #pageBytes = NO_BYTES;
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
      case Tag.Undefined:
        return undefined;
      case Tag.Literal:
        return this.recording.literals[detail];
      case Tag.Date:
        return new Date(detail);
      case Tag.Numbers:
        return this.#numbers(detail);
      case Tag.List:
        return Array.from({ length: detail }, () => this.value());
      case Tag.Record: {
        const record: Record<string, unknown> = {};
        for (const key of this.recording.literals[detail] as string[]) record[key] = this.value();
        return record;
      }
      case Tag.Bytes:
        return this.#bytes(detail);
      case Tag.Int32s:
        return new Int32Array(this.#bytes(detail).buffer);
      case Tag.Float64s:
        return new Float64Array(this.#bytes(detail).buffer);
    }
  }

  #bytes(count: number): Uint8Array<ArrayBuffer> {
    const start = 8 * this.#take(Math.ceil(count / 8));
    return this.#pageBytes.slice(start, start + count);
  }

  #numbers(count: number): number[] {
    const at = this.#take(count);
    const numbers = new Array<number>(count);
    const page = this.#page;
    for (let i = 0; i < count; i++) numbers[i] = page[at + i];
    return numbers;
  }

  #take(count: number): number {
    if (this.#at + count > this.#page.length) {
      this.#page = this.recording.pages[this.#nextPage++];
      this.#pageBytes = new Uint8Array(this.#page.buffer);
      this.#at = 0;
    }
    return (this.#at += count) - count;
  }
}
