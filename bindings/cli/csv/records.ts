// Splits text into records, and keeps each one's place in the file.
import Papa from "papaparse";
import { InputError } from "../../index.js";

export interface Dialect {
  readonly delimiter: string;
  /** With "\n", the carriage return of a CRLF stays on the last cell, so mixed endings work too. */
  readonly newline: "\n" | "\r";
}

export interface Place {
  readonly start: number;
  /** From 1, as an editor counts. */
  readonly line: number;
}

export interface CsvRecord extends Place {
  readonly cells: string[];
  /** Past its line ending. */
  readonly end: number;
  readonly hasBadQuotes: boolean;
}

/** Engines cannot hold a much longer string. */
export const MAX_BYTES = 500_000_000;

/** The text keeps its byte-order mark, to be written back. */
export function decode(bytes: Uint8Array | ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw new InputError('The file is not UTF-8 text. Save it as "CSV UTF-8".', { cause });
  }
}

/** Visits the records that are not blank, until `visit` returns false. */
export function forEachRecord(
  text: string,
  dialect: Dialect,
  from: Place,
  visit: (record: CsvRecord) => boolean,
): void {
  const { delimiter, newline } = dialect;
  // Papa Parse would drop the mark without counting it.
  let origin = from.start;
  while (text[origin] === Papa.BYTE_ORDER_MARK) origin++;
  let [start, line] = [origin, from.line];
  Papa.parse<string[]>(text.slice(origin), {
    delimiter,
    newline,
    // Its fast mode splits the whole text into lines at once.
    fastMode: false,
    step({ data: cells, errors, meta }, parser) {
      const end = origin + meta.cursor;
      const record = { cells, start, end, line, hasBadQuotes: errors.length > 0 };
      if (cells.some((cell) => cell.trim() !== "") && !visit(record)) parser.abort();
      for (; start < end; line++) start = text.indexOf(newline, start) + 1 || end;
      start = end;
    },
  });
}

/** The cells of the one record that starts `text`. */
export function splitRecord(text: string, { delimiter, newline }: Dialect): string[] {
  return Papa.parse<string[]>(text, { delimiter, newline }).data[0] ?? [];
}

/** The commonest of some values, and how often it comes. Of equals, the first to get there. */
export function commonest<T>(values: Iterable<T>): [value: T | undefined, count: number] {
  const counts = new Map<T, number>();
  let best: [T | undefined, number] = [undefined, 0];
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > best[1]) best = [value, count];
  }
  return best;
}
