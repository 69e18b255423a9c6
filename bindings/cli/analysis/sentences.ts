// The parts of the sentences that say why a row is an outlier.
import type { Sheet } from "../csv/read.js";
import { cellsOf } from "../csv/texts.js";
import { formatRange, listOf } from "../words.js";
import type { Term } from "./terms.js";

const MOST_NAMED = 4;

/** "area is 58, floor is 14", with the cells as the file has them. */
export function saying(sheet: Sheet, row: number, terms: Term[]): string {
  const cells = cellsOf(sheet, row);
  const says = ({ column }: Term): string =>
    `${column.name} is ${cells[sheet.columns.indexOf(column)]}`;
  return listOf(terms.map(says), MOST_NAMED);
}

/** A term's value in the units of its column. */
export const inUnits = ({ form }: Term, value: number): number =>
  form === "log" ? Math.exp(value) : value;

export function rangeOf(term: Term, low: number, high: number): string {
  return formatRange(inUnits(term, low), inUnits(term, high));
}
