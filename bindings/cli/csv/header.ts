// Tells the line of column names from the titles above it, and from the units and data below.
import { InputError } from "../../internal.js";
import { isKnownUnit, isNumber, readNumber, unwrap } from "./cell.js";
import { commonest, type CsvRecord } from "./records.js";

/** Anything in brackets, a common symbol, or a ruler. A word such as "failed" is data. */
const isUnit = (cell: string): boolean => /^(?:[([].*[)\]]|-{3,})$/.test(cell) || isKnownUnit(cell);

export const filledCells = ({ cells }: CsvRecord): number => cells.filter(unwrap).length;

export const usualCellsOf = (records: CsvRecord[]): number =>
  commonest(records.map(({ cells }) => cells.length).reverse())[0] ?? 0;

export function isUnitsRow(record?: CsvRecord): boolean {
  const cells = record?.cells.map(unwrap).filter((cell) => cell !== "" && cell !== "-") ?? [];
  return cells.length > 0 && cells.every((cell) => isUnit(cell) && !isNumber(cell));
}

/** The index of the header among the records, or -1 if the data starts without one. */
export function findHeader(records: CsvRecord[], missing: ReadonlySet<string>): number {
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
  const [usualNumbers = 1] = commonest(later.map(numbersIn));
  const isData = (record: CsvRecord): boolean =>
    record.cells.length >= usualCells &&
    wordsIn(record) === 0 &&
    numbersIn(record) >= Math.max(1, usualNumbers);

  const [usualFilled] = commonest(later.map(filledCells));
  const rankOf = (record: CsvRecord): number => {
    const [filled, words, numbers] = [filledCells(record), wordsIn(record), numbersIn(record)];
    const first = unwrap(record.cells[0]);
    const isTitle = filled === 1 && first !== "" && usualFilled !== 1;
    if (isTitle || (words === 0 && numbers > 0)) return 0;
    return filled === 1 && first.startsWith("# ") ? 1 : filled + words - numbers;
  };

  // Of the records above the data, the fullest of words. Of equals the first, unless a gap follows.
  const firstData = records.findIndex(isData);
  let [header, bestRank] = [-1, 0];
  records.slice(0, firstData < 0 ? 1 : firstData).forEach((record, i) => {
    const rank = rankOf(record);
    const startsBlock = i > 0 && records[i - 1].end < record.start;
    const leadsOn = record.end === records[i + 1]?.start;
    if (rank > bestRank || (rank > 0 && rank === bestRank && startsBlock && leadsOn)) {
      [header, bestRank] = [i, rank];
    }
  });
  if (header >= 0 || (firstData === 0 && isPlainlyData(records[0]))) return header;
  const { line } = records[Math.max(0, firstData)];
  throw new InputError(
    `Line ${line} holds numbers where column names were expected. Pass --header-line ${line} if ` +
      "they are names, or pass --header-line 0 if there are none. It takes the number of any other line too.",
  );
}

/** Names that are numbers count up, as years do, or as pandas does from 0. */
function isPlainlyData({ cells }: CsvRecord): boolean {
  const values = cells.map((cell) => readNumber(unwrap(cell))?.value ?? NaN);
  if (values.some(Number.isNaN)) return false;
  if (values.length === 1) return unwrap(cells[0]) !== "0";
  return !values.every((value, c) => Number.isInteger(value) && (c === 0 || value > values[c - 1]));
}
