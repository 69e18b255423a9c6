// What a column is for, when the user has not said: to measure, to group, or to name the rows.
import { describe, isLabelName } from "../../internal.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";

const ROW_INDEX = "a row index";
const AN_ID = "an ID";

/** Whole numbers under such a heading label their rows, and measure nothing. */
const DATE_NAME = /(?:^|[\W_])(?:date|datum)$/i;
const UNNAMED = /^(?:Unnamed: 0|row.?names?)?$/i;
/** So do those under one of these, if they count the rows. */
const COUNTER_NAME = /^(?:order|obs|case|record|seq|no|nr|num|number|#)\.?$/i;
const NAME_NAME = /(?:^|[\W_])(?:name|title|label)$/i;
/** Text that is longer on average is a note, not a name. */
const LONGEST_NAME = 40;

const isWhole = (value: number): boolean => Number.isInteger(value) || Number.isNaN(value);

export const isCategory = (
  { rows }: Sheet,
  { holds, codes, levels, missingRows }: Column,
): boolean => holds === "text" && !!codes && 2 * levels.length <= rows - missingRows.length + 1;

/** Why a column of numbers measures nothing, if it does not. */
function asLabel(sheet: Sheet, column: Column): string | undefined {
  const { name, heading, values, levels, isPadded } = column;
  const isFirst = sheet.layout.header && column === sheet.columns[0];
  if (isPadded) return `${AN_ID}, with leading zeros`;
  if (COUNTER_NAME.test(heading) && values.every((value, row) => value === values[0] + row)) {
    return ROW_INDEX;
  }
  const label =
    (isFirst && UNNAMED.test(heading) && ROW_INDEX) ||
    (isLabelName(name, levels.map(Number)) && AN_ID) ||
    (DATE_NAME.test(heading) && "dates");
  return label && values.every(isWhole) ? label : undefined;
}

/** Why a column is not measured by default, if it is not. */
export function reasonToSkip(sheet: Sheet, column: Column): string | undefined {
  const { holds, levels, word = levels[0] } = column;
  if (holds === "nothing") return "empty";
  if (holds === "dates") return "dates";
  return holds === "text" ? `text, such as ${describe(word)}` : asLabel(sheet, column);
}

/** The columns that are measured when none are named. */
export function numericColumns(sheet: Sheet): Column[] {
  return sheet.columns.filter((column) => !reasonToSkip(sheet, column));
}

/** The column that best tells a reader which row is meant: names, else IDs, else dates or an index. */
export function findLabel(sheet: Sheet): Column | undefined {
  const candidates = sheet.columns.filter(({ codes, levels, missingRows }) => {
    const isFilled = 2 * missingRows.length < sheet.rows;
    const isShort = levels.join("").length <= LONGEST_NAME * levels.length;
    return isFilled && isShort && (!codes || 2 * levels.length > sheet.rows + 1);
  });
  const tests: ((column: Column) => boolean | undefined)[] = [
    ({ holds, heading }) => holds === "text" && NAME_NAME.test(heading),
    ({ holds }) => holds === "text",
    (column) => reasonToSkip(sheet, column)?.startsWith(AN_ID),
    (column) => reasonToSkip(sheet, column) !== undefined,
  ];
  return tests.map((test) => candidates.find(test)).find(Boolean);
}
