// Tells the notes under a table from its last rows.
import { isNumber, unwrap } from "./cell.js";
import { filledCells } from "./header.js";
import type { CsvRecord } from "./records.js";

/** A longer run of such lines is data. */
export const MAX_FOOTNOTES = 30;

const HEADING =
  /^(?:(?:data )?sources?|(?:foot)?notes?|quellen?|hinweis|fuente|fonte|bron|notas?) ?:/i;
const SIGN = /^[*†©#]/;

/** `above` is the record before it, and `width` the table's. */
export function mayBeFootnote(
  record: CsvRecord,
  above: CsvRecord,
  isAboveNote: boolean,
  width: number,
): boolean {
  const first = unwrap(record.cells[0]);
  if (HEADING.test(first)) return true;
  if (width === 1 || record.hasBadQuotes) return false;
  const isApart = isAboveNote || above.end < record.start;
  const isShort = record.cells.length < width;
  // Commas in a sentence split it, but leave no cell that is a number.
  const isLone = isShort ? !record.cells.some(isNumber) : !record.cells[1].trim();
  if (!isLone || !first || isNumber(first) || (!isShort && filledCells(record) > 1)) return false;
  const isSentence = /\p{L}: |(?:\p{L}+ ){2}/u.test(first);
  return (
    SIGN.test(first) ||
    (isApart && /\p{L}/u.test(first)) ||
    (record.cells.length === 1 && isSentence)
  );
}
