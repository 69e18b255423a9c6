// The distinct texts of a column, for as long as they are few enough to be a category's.

/** Of a column that has only numbers so far, a sample is enough. */
const MAX_LEVELS = { words: 1000, numbers: 64 };

export class Levels {
  private readonly known = new Map<string, number>();
  /** For each row, 1 + the index of its level, or 0 if it has none. Absent once there are too many. */
  codes?: Uint16Array;

  constructor(capacity: number) {
    this.codes = new Uint16Array(capacity);
  }

  /** In order of appearance. If there were too many, the first of them. */
  get texts(): string[] {
    return [...this.known.keys()];
  }

  add(row: number, text: string, hasWords: boolean): void {
    const { known, codes } = this;
    if (!codes) return;
    const code = known.get(text);
    if (code) codes[row] = code;
    else if (known.size >= MAX_LEVELS[hasWords ? "words" : "numbers"]) this.codes = undefined;
    // A copy, as a slice would keep its whole block of the file alive.
    else known.set(text.split("").join(""), (codes[row] = known.size + 1));
  }
}
