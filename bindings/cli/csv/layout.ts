// Finds the delimiter and the header from the first records. Titles and decimal commas defeat
// Papa Parse's own guess.
import { InputError } from "../../index.js";
import { readNumber, unwrap, type Mark } from "./cell.js";
import { commonest, forEachRecord, type CsvRecord, type Dialect, type Place } from "./records.js";

export interface ReadOptions {
  delimiter?: string;
  decimal?: Mark;
  /** The line that names the columns, from 1; or 0 if none does. */
  headerLine?: number;
  /** More words that stand for a missing value. */
  na?: readonly string[];
}

export interface Layout extends Dialect {
  readonly header?: CsvRecord;
  /** The first data row, or the end of the text. */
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
const SAMPLE_CHARACTERS = 2_000_000;
/** Excel's way to name the delimiter. */
const SEP_LINE = /^\ufeff?"?sep=([^"\r\n])"?[ ,;]*(?:\r\n?|\n)/i;
const UNIT = /^(?:[([].*[)\]])?$/;

const isNumber = (cell = ""): boolean => readNumber(unwrap(cell)) !== undefined;
const filledCells = ({ cells }: CsvRecord): number => cells.filter(unwrap).length;
const usualCellsOf = (records: CsvRecord[]): number =>
  commonest(records.map(({ cells }) => cells.length).reverse())[0] ?? 0;

function sample(head: string, dialect: Dialect, from: Place, firstLine: number): CsvRecord[] {
  const records: CsvRecord[] = [];
  forEachRecord(head, dialect, from, (record) => {
    if (record.line >= firstLine) records.push(record);
    return records.length < SAMPLE_RECORDS;
  });
  return records;
}

/** One name over lines such as 1,5 is one column, however evenly its commas would split. */
function isOneColumnWithCommas(head: string, records: CsvRecord[]): boolean {
  const isWholeNumber = records.map(({ start, end }) => isNumber(head.slice(start, end)));
  const first = isWholeNumber.indexOf(true);
  const numbers = records.filter((_, i) => isWholeNumber[i]);
  return (
    2 * numbers.length >= records.length - first &&
    numbers.some(({ cells }) => cells.length > 1) &&
    (first > 0 ? records[first - 1].cells.length === 1 : numbers.some((r) => r.cells.length === 1))
  );
}

/** The delimiter that splits the most records into the same number of cells. */
function chooseDelimiter(head: string, split: (delimiter: string) => CsvRecord[]): string {
  let best = { delimiter: ",", count: 0 };
  for (const delimiter of DELIMITERS) {
    const records = split(delimiter);
    const divided = records.filter((record) => filledCells(record) > 1 && !record.hasBadQuotes);
    const [, count] = commonest(divided.map(({ cells }) => cells.length));
    const isRare = 2 * records.filter(({ cells }) => cells.length > 1).length < records.length;
    if (count > best.count && !isRare) best = { delimiter, count };
    if (delimiter === "," && best.delimiter === "," && isOneColumnWithCommas(head, records)) {
      return ";";
    }
  }
  return best.delimiter;
}

/** The index of the header among the records, or -1 if the data starts without one. */
function findHeader(records: CsvRecord[], missing: ReadonlySet<string>): number {
  const usualCells = usualCellsOf(records);
  const isWord = (cell = ""): boolean =>
    !missing.has(unwrap(cell).toLowerCase()) && !isNumber(cell);
  const usual = records.filter(({ cells }) => cells.length === usualCells);
  // The later half of the sample is clear of titles, however short the file.
  const later = usual.slice(usual.length >> 1);
  const numeric = Array.from({ length: usualCells }, (_, c) => c).filter((c) => {
    const numbers = later.filter(({ cells }) => isNumber(cells[c])).length;
    return numbers > 0 && numbers >= later.filter(({ cells }) => isWord(cells[c])).length;
  });
  if (numeric.length === 0) return records.indexOf(usual[0]);
  const wordsIn = ({ cells }: CsvRecord): number => numeric.filter((c) => isWord(cells[c])).length;
  const numbersIn = ({ cells }: CsvRecord): number =>
    numeric.filter((c) => isNumber(cells[c])).length;
  const isData = (record: CsvRecord): boolean =>
    record.cells.length >= usualCells &&
    wordsIn(record) === 0 &&
    2 * filledCells(record) > filledCells(later[0]) &&
    numbersIn(record) > 0;

  // Of the records above the data, the fullest. Of equals the first, unless a gap follows it.
  const firstData = records.findIndex(isData);
  const [fullest] = commonest(later.map(filledCells));
  let [header, bestRank] = [-1, 0];
  records.slice(0, firstData < 0 ? 1 : firstData).forEach((record, i) => {
    const isTitle = fullest !== 1 && filledCells(record) === 1 && unwrap(record.cells[0]) !== "";
    const startsBlock = i > 0 && records[i - 1].end < record.start;
    const leadsOn = record.end === records[i + 1]?.start;
    const rank = isTitle ? 0 : filledCells(record) + wordsIn(record) - numbersIn(record);
    if (rank > bestRank || (rank > 0 && rank === bestRank && startsBlock && leadsOn)) {
      [header, bestRank] = [i, rank];
    }
  });
  if (header >= 0 || (firstData === 0 && isPlainlyData(records[0]))) return header;
  const { line } = records[Math.max(0, firstData)];
  throw new InputError(
    `Line ${line} holds numbers where column names were expected. Pass --header-line ${line} if ` +
      "they are names, --header-line N if the names are on line N, or --header-line 0 if there are none.",
  );
}

/** Names that are numbers count up, as years do, or as pandas does from 0. */
function isPlainlyData({ cells }: CsvRecord): boolean {
  const values = cells.map((cell) => readNumber(unwrap(cell))?.value ?? NaN);
  if (values.some(Number.isNaN)) return false;
  if (values.length === 1) return unwrap(cells[0]) !== "0";
  return !values.every((value, c) => Number.isInteger(value) && (c === 0 || value > values[c - 1]));
}

export function findLayout(
  text: string,
  options: ReadOptions,
  missing: ReadonlySet<string>,
): Layout {
  const { headerLine } = options;
  const head = text.slice(0, SAMPLE_CHARACTERS);
  const newline = head.includes("\r") && !head.replace(/"[^"]*"/g, "").includes("\n") ? "\r" : "\n";
  const declared = SEP_LINE.exec(head);
  const from = declared ? { start: declared[0].length, line: 2 } : { start: 0, line: 1 };
  const split = (delimiter: string): CsvRecord[] =>
    sample(head, { delimiter, newline }, from, headerLine ?? 1);
  const delimiter = options.delimiter ?? declared?.[1] ?? chooseDelimiter(head, split);

  const records = split(delimiter);
  if (headerLine && records[0]?.line !== headerLine) {
    throw new InputError(`Line ${headerLine} is blank or missing; expected the column names.`);
  }
  if (records.length === 0) throw new InputError("The file is empty.");
  if (records[0].cells.some((cell) => cell.includes("\0"))) {
    throw new InputError(
      'The file holds NUL bytes, so it is not UTF-8 text. Save it as "CSV UTF-8".',
    );
  }

  const index = headerLine === undefined ? findHeader(records, missing) : headerLine ? 0 : -1;
  const header: CsvRecord | undefined = records[index];
  const hasUnits = records[index + 1]?.cells.every(
    (cell) => UNIT.test(unwrap(cell)) && !isNumber(cell),
  );
  const first = index + (header && hasUnits ? 2 : 1);
  const usualCells = usualCellsOf(records.slice(first));
  return {
    delimiter,
    newline,
    header,
    body: records[first] ?? { start: text.length, line: 0 },
    width: header?.cells.length ?? usualCells,
    usualCells,
    skippedLines: records
      .slice(0, first)
      .flatMap((record) => (record === header ? [] : record.line)),
  };
}
