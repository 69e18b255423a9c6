// Finds the columns that a user names.
import { describe, InputError } from "../../internal.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";
import { splitRecord } from "../csv/records.js";
import { cellsOf } from "../csv/texts.js";
import { listOf } from "../words.js";

/** Names match in any case, and whatever spaces, underscores or hyphens stand between words. */
export const looseName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

export function matching({ columns }: Sheet, wanted: string): Column[] {
  const tests: ((column: Column, c: number) => boolean)[] = [
    ({ name }) => name === wanted.trim(),
    ({ name, heading }) => [name, heading || name].map(looseName).includes(looseName(wanted)),
    (_, c) => String(c + 1) === wanted.trim(),
  ];
  return tests.map((test) => columns.filter(test)).find(({ length }) => length > 0) ?? [];
}

export function findColumn(sheet: Sheet, wanted: string): Column {
  const found = matching(sheet, wanted);
  if (found.length === 1) return found[0];
  const names = (found.length > 0 ? found : sheet.columns).map(({ name }) => describe(name));
  const problem = found.length > 0 ? "Several columns match" : "There is no column";
  const isInFirstRow = cellsOf(sheet, 0).some((cell) => looseName(cell) === looseName(wanted));
  const hint = isInFirstRow
    ? ` If line ${sheet.lines[0]} has the names, pass --header-line ${sheet.lines[0]}.`
    : "";
  throw new InputError(
    `${problem} ${describe(wanted)}; expected one of ${listOf(names, 30)}.${hint}`,
  );
}

/** The names in some comma-separated lists. A column's own name may hold a comma. */
export function splitLists(sheet: Sheet, lists: readonly string[]): string[] {
  return lists.flatMap((list) => {
    const isOneName = matching(sheet, list).length > 0 || !list.includes(",");
    return isOneName ? list : splitRecord(list, { delimiter: ",", newline: "\n" });
  });
}
