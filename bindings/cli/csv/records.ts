// Splits a file into records, and keeps each one's place in the file.
import Papa from "papaparse";
import { InputError, LimitError } from "../../internal.js";

export interface Dialect {
  readonly delimiter: string;
  /** With "\n", the carriage return of a CRLF stays on the last cell, so mixed endings work too. */
  readonly newline: "\n" | "\r";
}

export interface Place {
  /** In bytes. */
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

const MAX_BYTES = 1_000_000_000;
/** Text is made a block at a time, as a whole file of it can take twice the room of its bytes. */
const BLOCK_BYTES = 1 << 18;
export const MAX_RECORD_BYTES = 8_000_000;
const QUOTE = '"'.charCodeAt(0);

export const NOT_UTF8 = "The file is not UTF-8 text.";

// A byte-order mark stays, to be written back.
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function checkSize(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw new LimitError(
    `The input is over the limit of ${MAX_BYTES / 1e9} GB. Split it into parts.`,
  );
}

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  try {
    return decoder.decode(bytes.subarray(start, end));
  } catch (cause) {
    throw new InputError(
      `${NOT_UTF8} If Excel on Windows saved it, pass --encoding windows-1252, or save it as "CSV UTF-8".`,
      { cause },
    );
  }
}

/** The position after the first `newline` from `start`, or else the end of the file. */
export function pastLine(bytes: Uint8Array, newline: string, start: number): number {
  return bytes.indexOf(newline.charCodeAt(0), start) + 1 || bytes.length;
}

export function countLines(bytes: Uint8Array, newline: string): number {
  const code = newline.charCodeAt(0);
  let count = 1;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === code) count++;
  return count;
}

/** The end of the line that is `size` bytes on. */
function endOfBlock(bytes: Uint8Array, newline: string, from: Place, size: number): number {
  const reach = from.start + size + MAX_RECORD_BYTES;
  const end = pastLine(bytes.subarray(0, reach), newline, from.start + size);
  if (end < reach) return end;
  const before = countLines(bytes.subarray(from.start, from.start + size), newline) - 1;
  throw new LimitError(
    `Line ${from.line + before} is longer than the limit of ${MAX_RECORD_BYTES / 1e6} MB for a row.`,
  );
}

/** Visits the records that are not blank, until `visit` returns false. */
export function forEachRecord(
  bytes: Uint8Array,
  { delimiter, newline }: Dialect,
  from: Place,
  visit: (record: CsvRecord) => boolean,
): void {
  let { start, line } = from;
  for (let size = BLOCK_BYTES; start < bytes.length;) {
    const blockStart = start;
    const blockEnd = endOfBlock(bytes, newline, { start, line }, size);
    const canGrow = blockEnd < bytes.length && size < MAX_RECORD_BYTES;
    const text = textOf(bytes, start, blockEnd);
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline });
    const hasQuotes = text.includes('"');
    const faults = new Map(errors.toReversed().map(({ row, code }) => [row, code]));

    for (let i = 0; i < data.length && start < blockEnd; i++) {
      // A quoted cell runs on into the next block, which will start with its record.
      if (faults.get(i) === "MissingQuotes" && (canGrow || (i > 0 && blockEnd < bytes.length)))
        break;
      const cells = data[i];
      const lines = hasQuotes ? cells.join("").split(newline).length : 1;
      let end = start;
      for (let n = 0; n < lines; n++) end = pastLine(bytes, newline, end);
      const record = { cells, start, end, line, hasBadQuotes: faults.has(i) };
      // Writers quote a lone empty cell so that it is not taken for a blank line.
      const isLoneQuoted = cells.length === 1 && bytes[start] === QUOTE;
      const isBlank = !record.hasBadQuotes && !isLoneQuoted && cells.every((cell) => !cell.trim());
      if (!isBlank && !visit(record)) return;
      start = end;
      line += lines;
    }
    if (blockEnd === bytes.length) return;
    size = start === blockStart ? 2 * size : BLOCK_BYTES;
  }
}

export function checkQuotes({ hasBadQuotes, line }: CsvRecord): void {
  if (hasBadQuotes) {
    throw new InputError(
      `Line ${line}: a quoted cell is never closed, or has a lone quote inside. Write one as "".`,
    );
  }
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
