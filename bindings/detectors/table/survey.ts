// Decides what each column of a table is: a measure, a category, or nothing to judge.
import type { CellTable } from "../../data/cell-table.js";
import { describe } from "../../data/describe.js";
import { reject } from "../../data/options.js";
import { unknownColumn } from "../../data/records.js";
import { InputError } from "../../errors.js";
import { A_LABEL, A_NUMBER, badCell, kindOf, labelIn, numberIn, type CellKind } from "./cells.js";
import { MAX_LEVELS, type Skipped } from "./model.js";

/** What a column holds is told from this many of its first filled cells. */
const PROBE_CELLS = 256;
/** Text such as "3", "4" and "5+" is a category if it has few levels, and its words are no strays. */
const GRADES = { levels: 32, wordShare: 0.01 };
/** Whole numbers under such a name label things, and measure nothing. */
const LABEL_NAME = /(?:^|[\W_])(?:id|key|code|zip|zipcode|postcode|fips)$/i;
const ROW_NAME = /^(?:unnamed.*|index|row.?(?:names?|number)?)?$/i;
const CAMEL_LABEL_NAME = /[a-z](?:Id|ID|Key|Code)$|^[A-Z]ID$/;

export interface LevelCounts {
  readonly column: number;
  readonly levels: string[] | number[];
  readonly counts: number[];
}

export interface NumberColumn {
  readonly column: number;
  readonly filled: number;
  /** Its first filled rows. */
  readonly probed: number[];
  /** Whether each value is one more than the last. */
  readonly countsRows: boolean;
}

export interface Survey {
  readonly measures: NumberColumn[];
  readonly categories: LevelCounts[];
  readonly skipped: Skipped[];
}

/** Or the reason to skip it. */
type Surveyed = NumberColumn | LevelCounts | string;

const sumOf = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);

function countLabels(table: CellTable, column: number, most: number): LevelCounts | undefined {
  const cells = table.column(column);
  const counts = new Map<string, number>();
  for (let row = 0; row < table.rows; row++) {
    const label = labelIn(cells(row));
    if (label === undefined) badCell(table, row, column, A_LABEL);
    if (label !== null && counts.set(label, (counts.get(label) ?? 0) + 1).size > most) return;
  }
  return { column, levels: [...counts.keys()], counts: [...counts.values()] };
}

function gradesOf(table: CellTable, column: number, probed: number[]): LevelCounts | undefined {
  const isText = probed.map(table.column(column)).every((cell) => typeof cell === "string");
  const found = isText ? countLabels(table, column, GRADES.levels) : undefined;
  const words = found?.counts.filter((_, code) => numberIn(found.levels[code]) === undefined);
  return words && sumOf(words) > GRADES.wordShare * table.rows ? found : undefined;
}

/** Digits of one width, some with a leading zero, such as 02134. */
function areCodes(probes: unknown[]): boolean {
  const widths = new Set(probes.map((cell) => String(cell).length));
  return (
    widths.size === 1 && probes.some((cell) => typeof cell === "string" && /^0\d\d+$/.test(cell))
  );
}

export function isLabelName(name: string, probes: unknown[]): boolean {
  const namesRows = ROW_NAME.test(name) && new Set(probes).size === probes.length;
  return (
    (namesRows || LABEL_NAME.test(name) || CAMEL_LABEL_NAME.test(name)) &&
    probes.every((cell) => Number.isInteger(numberIn(cell) ?? 0))
  );
}

function surveyNumbers(
  table: CellTable,
  column: number,
  probed: number[],
): NumberColumn | LevelCounts {
  const cells = table.column(column);
  const [levels, counts]: number[][] = [[], []];
  let filled = 0;
  let countsRows = true;
  for (let row = 0, last = NaN; row < table.rows; row++) {
    const cell = cells(row);
    // Past the first rows of most columns, this is all that there is to do.
    if (!countsRows && levels.length > 2 && Number.isFinite(cell)) {
      filled++;
      continue;
    }
    const value = numberIn(cell);
    if (value === undefined)
      return gradesOf(table, column, probed) ?? badCell(table, row, column, A_NUMBER);
    countsRows &&= Number.isInteger(value) && (row === 0 || value === last + 1);
    last = value;
    if (Number.isNaN(value)) continue;
    filled++;
    if (levels.length > 2) continue;
    const level = levels.includes(value) ? levels.indexOf(value) : levels.push(value) - 1;
    counts[level] = (counts[level] ?? 0) + 1;
  }
  return levels.length > 2 ? { column, filled, probed, countsRows } : { column, levels, counts };
}

function surveyColumn(table: CellTable, column: number, isChosen: boolean): Surveyed {
  const cells = table.column(column);
  const probed: number[] = [];
  for (let row = 0; row < table.rows && probed.length < PROBE_CELLS; row++) {
    if (kindOf(cells(row)) !== "missing") probed.push(row);
  }
  if (probed.length === 0) return "it has no values";
  const probes = probed.map(cells);
  const kinds = probes.map(kindOf);
  const isMostly = (kind: CellKind): boolean =>
    2 * kinds.filter((other) => other === kind).length > kinds.length;
  if (isMostly("nested")) return "it holds objects or arrays";
  if (isMostly("date") && !isChosen) return "it holds dates";

  const name = isChosen ? undefined : table.names?.[column];
  const isLabel = areCodes(probes) || (name !== undefined && isLabelName(name, probes));
  const isNumeric = isMostly("number") || probes.every((cell) => cell instanceof Date);
  if (isNumeric && !isLabel) return surveyNumbers(table, column, probed);

  const found = countLabels(table, column, MAX_LEVELS);
  if (found && 2 * found.levels.length <= sumOf(found.counts) + 1) return found;
  if (isNumeric) return "it holds identifiers";
  return "it holds identifiers or free text";
}

/** The columns that `chosen` names, or else all. */
function findColumns(table: CellTable, chosen?: readonly (string | number)[]): number[] {
  const { cols, names = [] } = table;
  if (!chosen) return Array.from({ length: cols }, (_, column) => column);
  const columns = chosen.map((name) => {
    if (typeof name !== "number" && !names.includes(name)) throw unknownColumn(name, names);
    if (typeof name !== "number") return names.indexOf(name);
    return name < cols ? name : reject("columns", name, `a column's index, under ${cols}`);
  });
  return [...new Set(columns)];
}

export function surveyTable(table: CellTable, chosen?: readonly (string | number)[]): Survey {
  const columns = findColumns(table, chosen);
  const found = columns.map((column) => surveyColumn(table, column, chosen !== undefined));
  const isNumbers = (one: Surveyed): one is NumberColumn =>
    typeof one === "object" && "filled" in one;
  const isConstant = (one: Surveyed): boolean =>
    typeof one === "object" && "levels" in one && one.levels.length === 1;
  // Beside one other measure, a count of the rows is an axis. Constants alone can judge new rows.
  const skipsCounts = !chosen && table.names && found.filter(isNumbers).length > 2;
  const skipsConstants = found.some((one) => typeof one === "object" && !isConstant(one));

  const survey: Survey = { measures: [], categories: [], skipped: [] };
  found.forEach((one, index) => {
    const column = table.names?.[columns[index]] ?? String(columns[index]);
    const skip = (why: string): unknown => survey.skipped.push({ column, why });
    if (typeof one === "string" && chosen) {
      throw new InputError(
        `columns: ${describe(column)} cannot be judged, as ${one}; expected numbers or categories.`,
      );
    }
    if (typeof one === "string") skip(one);
    else if (isNumbers(one) && one.countsRows && skipsCounts)
      skip("it numbers the rows, as an identifier");
    else if (isNumbers(one)) survey.measures.push(one);
    else if (isConstant(one) && skipsConstants) skip("it is constant");
    else survey.categories.push(one);
  });
  if (survey.measures.length + survey.categories.length > 0) return survey;
  const reasons = survey.skipped
    .slice(0, 5)
    .map(({ column, why }) => ` ${describe(column)}: ${why}.`);
  throw new InputError(`${table.label} has no column of numbers or categories.${reasons.join("")}`);
}
