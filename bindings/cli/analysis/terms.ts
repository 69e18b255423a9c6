// Turns the terms that a user names, such as `area`, `log(price)` or `cut`, into columns of numbers.
import { describe, encodeColumns, InputError } from "../../internal.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";
import { textsOf } from "../csv/texts.js";
import { readTimes } from "../csv/times.js";
import { findColumn, matching } from "./names.js";
import { isCategory } from "./roles.js";

export interface Term {
  /** As `encodeColumns` spells it. */
  readonly name: string;
  readonly column: Column;
  readonly form: "plain" | "log" | "level";
}

const LOGARITHM = /^\s*log\((.*)\)\s*$/s;

export const plainTerm = (column: Column): Term => ({ name: column.name, column, form: "plain" });

const levelTerm = (column: Column, level: string): Term => ({
  name: `${column.name}=${level}`,
  column,
  form: "level",
});

const isBoolean = ({ holds, levels }: Column): boolean =>
  holds === "text" && levels.every((level) => /^(?:true|false)$/i.test(level));

/** Undefined if the sheet has no column for it. */
export function parseTerm(sheet: Sheet, wanted: string): Term | undefined {
  const has = (name: string): boolean => matching(sheet, name).length > 0;
  if (has(wanted)) return plainTerm(findColumn(sheet, wanted));
  const inner = LOGARITHM.exec(wanted)?.[1];
  if (inner !== undefined && has(inner)) {
    const column = findColumn(sheet, inner);
    return { name: `log(${column.name})`, column, form: "log" };
  }
  const equals = [...wanted.matchAll(/=/g)].find(({ index }) => has(wanted.slice(0, index)))?.index;
  if (equals === undefined) return undefined;
  return levelTerm(findColumn(sheet, wanted.slice(0, equals)), wanted.slice(equals + 1));
}

export function findTerm(sheet: Sheet, wanted: string): Term {
  const missing = LOGARITHM.exec(wanted)?.[1] ?? wanted;
  return parseTerm(sheet, wanted) ?? plainTerm(findColumn(sheet, missing));
}

/** A category stands for a term for each of its levels. */
export function expandLevels(sheet: Sheet, term: Term): Term[] {
  const { column, form } = term;
  if (form !== "plain" || column.holds !== "text") return [term];
  if (!isCategory(sheet, column)) {
    throw new InputError(
      `${describe(column.name)} is text with too many different values to be a category. Leave it out of --columns.`,
    );
  }
  const levels = isBoolean(column) ? ["true"] : column.levels.toSorted();
  return levels.map((level) => levelTerm(column, level));
}

export function numbersOf(sheet: Sheet, column: Column): Float64Array {
  if (column.holds === "dates") return readTimes(sheet, column);
  if (column.fault) throw new InputError(column.fault);
  return column.values;
}

function levelsOf(sheet: Sheet, column: Column): unknown[] {
  const texts = textsOf(sheet, column);
  return isBoolean(column) ? texts.map((text) => text && /^t/i.test(text)) : texts;
}

function isTextLevel({ name, column, form }: Term): boolean {
  const level = name.slice(column.name.length + 1);
  return form === "level" && (column.holds !== "numbers" || String(Number(level)) !== level);
}

/** The values of each term, with NaN for a missing one. */
export function valuesOf(sheet: Sheet, terms: Term[]): Float64Array[] {
  const encoded = terms.filter(({ form }) => form !== "plain");
  const byName = new Map(encoded.map(({ column }) => [column.name, column]));
  const source = {
    numRows: sheet.rows,
    schema: { fields: [...byName.keys()].map((name) => ({ name })) },
    getChild(name: string) {
      const column = byName.get(name) as Column;
      const own = encoded.filter((term) => term.column === column);
      // The terms decide, not the cells: a few new rows that all say 1Fam look like numbers.
      return own.some(isTextLevel) ? levelsOf(sheet, column) : numbersOf(sheet, column);
    },
  };
  const names = encoded.map(({ name }) => name);
  const built = names.length > 0 ? encodeColumns(source, names).columns : [];
  return terms.map((term) => built[encoded.indexOf(term)] ?? numbersOf(sheet, term.column));
}
