// The text of a sheet's cells, which is read from its bytes when it is wanted.
import { unwrap } from "./cell.js";
import type { Column } from "./column.js";
import type { Sheet } from "./read.js";
import { forEachRecord, splitRecord, textOf } from "./records.js";

export function cellsOf({ bytes, layout, starts, ends }: Sheet, row: number): string[] {
  return splitRecord(textOf(bytes, starts[row], ends[row]), layout).map(unwrap);
}

export function cellOf(sheet: Sheet, column: Column, row: number): string {
  return cellsOf(sheet, row)[sheet.columns.indexOf(column)] ?? "";
}

/** Visits the cells of a column that are not missing. */
export function forEachText(
  sheet: Sheet,
  column: Column,
  visit: (text: string, row: number) => void,
): void {
  const { bytes, layout, rows, starts, columns } = sheet;
  const { codes, levels, missingRows } = column;
  if (codes) return codes.forEach((code, row) => code && visit(levels[code - 1], row));
  const c = columns.indexOf(column);
  let [row, gaps] = [0, 0];
  forEachRecord(bytes, layout, layout.body, ({ start, cells }) => {
    if (start !== starts[row]) return true;
    if (missingRows[gaps] === row) gaps++;
    else visit(unwrap(cells[c]), row);
    return ++row < rows;
  });
}

/** A column as a category: its texts, with null for a missing one. */
export function textsOf(sheet: Sheet, column: Column): (string | null)[] {
  const texts = new Array<string | null>(sheet.rows).fill(null);
  forEachText(sheet, column, (text, row) => (texts[row] = text));
  return texts;
}
