// Finds the delimiter and the header from the first records. Titles and decimal commas defeat
// Papa Parse's own guess.
import { describe, InputError } from "../../internal.js";
import { isNumber, type Mark } from "./cell.js";
import type { DateOrder } from "./date.js";
import { filledCells, findHeader, isUnitsRow, usualCellsOf } from "./header.js";
import { checkFormat, checkNotProse } from "./not-a-table.js";
import {
  checkQuotes,
  commonest,
  forEachRecord,
  MAX_RECORD_BYTES,
  pastLine,
  textOf,
  type CsvRecord,
  type Dialect,
  type Place,
} from "./records.js";

export interface ReadOptions {
  /** A label that `TextDecoder` knows; UTF-8 by default. */
  encoding?: string;
  delimiter?: string;
  decimal?: Mark;
  dateOrder?: DateOrder;
  /** What a lone dash among numbers stands for. */
  dash?: "zero" | "missing";
  /** The line that names the columns, from 1; or 0 if none does. */
  headerLine?: number;
  /** More words that stand for a missing value. */
  na?: readonly string[];
}

export interface Layout extends Dialect {
  readonly header?: CsvRecord;
  /** The first data row, or the end of the file. */
  readonly body: Place;
  /** The number of columns. */
  readonly width: number;
  /** The cells in most records, which is more than `width` if they end in spare delimiters. */
  readonly usualCells: number;
  /** The lines above the data that are neither blank nor the header. */
  readonly skippedLines: number[];
}

/** Commas come last, and so lose ties, because they also occur inside numbers and prose. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_RECORDS = 200;
const HEAD_BYTES = 1 << 16;
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=([^"\r\n])"?[ ,;]*[\r\n]/i;

function sample(bytes: Uint8Array, dialect: Dialect, from: Place, firstLine: number): CsvRecord[] {
  const records: CsvRecord[] = [];
  forEachRecord(bytes, dialect, from, (record) => {
    if (record.line >= firstLine && (record.hasBadQuotes || filledCells(record) > 0))
      records.push(record);
    return records.length < SAMPLE_RECORDS && !record.hasBadQuotes;
  });
  return records;
}

/** One name over lines such as 1,5 is one column, however evenly its commas would split. */
function isOneColumnWithCommas(bytes: Uint8Array, records: CsvRecord[]): boolean {
  const isWholeNumber = records.map(({ start, end }) => isNumber(textOf(bytes, start, end)));
  const first = isWholeNumber.indexOf(true);
  const numbers = records.filter((_, i) => isWholeNumber[i]);
  return (
    2 * numbers.length >= records.length - first &&
    numbers.some(({ cells }) => cells.length > 1) &&
    (first > 0 ? records[first - 1].cells.length === 1 : numbers.some((r) => r.cells.length === 1))
  );
}

/** The delimiter that splits the most records into the same number of cells. */
function chooseDelimiter(bytes: Uint8Array, split: (delimiter: string) => CsvRecord[]): string {
  let best = { delimiter: ",", count: 0 };
  for (const delimiter of DELIMITERS) {
    const records = split(delimiter);
    const divided = records.filter((record) => filledCells(record) > 1 && !record.hasBadQuotes);
    const [, count] = commonest(divided.map(({ cells }) => cells.length));
    const isRare = 2 * records.filter(({ cells }) => cells.length > 1).length < records.length;
    if (count > best.count && !isRare) best = { delimiter, count };
    if (delimiter === "," && best.delimiter === "," && isOneColumnWithCommas(bytes, records)) {
      return ";";
    }
  }
  return best.delimiter;
}

/** If every line is one cell of as many words, "1 200" may be two numbers as well as one. */
function checkNotSpaced(records: CsvRecord[]): void {
  const words = records.map(({ cells }) =>
    cells.length === 1 ? cells[0].trim().split(/ +/).length : 0,
  );
  if (records.length < 2 || words[0] < 2 || words.some((count) => count !== words[0])) return;
  const { line, cells } = records[1];
  throw new InputError(
    `Line ${line}: ${describe(cells[0])} may be ${words[0]} columns or one. ` +
      'Pass --delimiter " " if spaces separate the columns, or else pass --delimiter ";".',
  );
}

/** The next record, even an empty one that the sample passed over; or else the end of the file. */
function placeAfter(bytes: Uint8Array, dialect: Dialect, from: Place, above?: CsvRecord): Place {
  let place: Place = { start: bytes.length, line: 0 };
  forEachRecord(bytes, dialect, above ?? from, (record) => {
    if (record.start === above?.start) return true;
    place = record;
    return false;
  });
  return place;
}

export function findLayout(
  bytes: Uint8Array,
  options: ReadOptions,
  missing: ReadonlySet<string>,
): Layout {
  const { headerLine } = options;
  checkFormat(bytes);
  const start = bytes.subarray(0, MAX_RECORD_BYTES);
  const headEnd = Math.min(...["\n", "\r"].map((end) => pastLine(start, end, HEAD_BYTES)));
  const head = new TextDecoder().decode(start.subarray(0, headEnd));
  const newline = head.includes("\r") && !head.replace(/"[^"]*"/g, "").includes("\n") ? "\r" : "\n";
  const declared = SEP_LINE.exec(head);
  const from = declared ? { start: pastLine(bytes, newline, 0), line: 2 } : { start: 0, line: 1 };
  const split = (delimiter: string): CsvRecord[] =>
    sample(bytes, { delimiter, newline }, from, headerLine ?? 1);
  const delimiter = options.delimiter ?? declared?.[1] ?? chooseDelimiter(bytes, split);

  const records = split(delimiter);
  if (headerLine && records[0]?.line !== headerLine) {
    throw new InputError(`Line ${headerLine} is blank or missing; expected the column names.`);
  }
  if (records.length === 0) throw new InputError("The file is empty.");
  if (!options.delimiter && !declared && headerLine === undefined) checkNotProse(records);

  records.forEach(checkQuotes);
  if (!options.delimiter && !declared) checkNotSpaced(records);

  const index = headerLine === undefined ? findHeader(records, missing) : headerLine ? 0 : -1;
  const header: CsvRecord | undefined = records[index];
  const first = index + (header && isUnitsRow(records[index + 1]) ? 2 : 1);
  const usualCells = usualCellsOf(records.slice(first));
  return {
    delimiter,
    newline,
    header,
    body: placeAfter(bytes, { delimiter, newline }, from, records[first - 1]),
    width: header?.cells.length ?? usualCells,
    usualCells,
    skippedLines: records
      .slice(0, first)
      .flatMap((record) => (record === header ? [] : record.line)),
  };
}
