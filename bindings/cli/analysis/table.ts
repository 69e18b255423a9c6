// Detection by a method that takes a table as it is: with categories, and with gaps in its rows.
import {
  InputError,
  methodOf,
  stateOf,
  type Detection,
  type Matrix,
  type Method,
  type TableDetector,
  type TableScorer,
  type TableState,
} from "../../internal.js";
import { rowPlot, type Spec } from "../../plot/index.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";
import { textsOf } from "../csv/texts.js";
import { formatNumber } from "../words.js";
import { byBlame, DROP, plotColumns, type AnalysisOptions, type Finding } from "./finding.js";
import { callMethod } from "./methods.js";
import { isCategory, reasonToSkip } from "./roles.js";
import {
  checkEachOnce,
  incompleteRows,
  leftOut,
  namedTerms,
  refuseEmpty,
  type Choice,
} from "./select.js";
import { findTerm, plainTerm, valuesOf, type Term } from "./terms.js";

type Cells = Float64Array | (string | Date | null)[];

/** The columns that are judged when none are named. */
export function tableColumns(sheet: Sheet): Column[] {
  return sheet.columns.filter(
    (column) => isCategory(sheet, column) || !reasonToSkip(sheet, column),
  );
}

function cellsFor(sheet: Sheet, term: Term | undefined, isText: boolean): Cells {
  if (term && isText) return textsOf(sheet, term.column);
  if (!term || term.column.holds === "nothing") return new Float64Array(sheet.rows).fill(NaN);
  const [values] = valuesOf(sheet, [term]);
  if (term.column.holds !== "dates") return values;
  return Array.from(values, (time) => (Number.isNaN(time) ? null : new Date(time)));
}

/** A term that is absent is a column of gaps. */
function readTable(
  sheet: Sheet,
  terms: (Term | undefined)[],
  isText: (index: number) => boolean,
  options: AnalysisOptions,
): Cells[] {
  const columns = terms.map((term, c) => cellsFor(sheet, term, isText(c)));
  if (!options.completeRows) return columns;
  const isDropped = incompleteRows(sheet, options);
  if (!isDropped.includes(0)) throw new InputError("Every row lacks a value in some column.");
  return columns.map((cells) =>
    cells instanceof Float64Array
      ? cells.map((value, row) => (isDropped[row] ? NaN : value))
      : cells.map((cell, row) => (isDropped[row] ? null : cell)),
  );
}

/** The two columns of numbers that are most to blame, or as near to that as the table allows. */
function plotTable(
  used: (Term | undefined)[],
  table: Cells[],
  detection: Detection,
  sharesOf: (row: number) => number[],
): Spec {
  const X = { columns: table as Float64Array[], names: used.map((term) => term?.name ?? "") };
  const [first, ...others] = byBlame(table, detection, sharesOf).filter(
    (c) => used[c]?.column.holds === "numbers" && table[c] instanceof Float64Array,
  );
  if (first === undefined)
    return rowPlot(detection.scores, detection, { ...DROP, yLabel: "Score" });
  const second = others.find((c) =>
    X.columns[c].some((value, row) => !Number.isNaN(value + X.columns[first][row])),
  );
  if (second === undefined) {
    return rowPlot(X.columns[first], detection, { ...DROP, yLabel: X.names[first] });
  }
  return plotColumns(X, [first, second], detection);
}

/** `terms` and `table` have a place for each of the model's columns, even one that it skips. */
function describeTable(
  model: TableScorer,
  detection: Detection,
  { sheet, skipped }: Pick<Choice, "sheet" | "skipped">,
  terms: (Term | undefined)[],
  table: Cells[],
): Finding {
  const cellsAt = (row: number): unknown[] => table.map((cells) => cells[row]);
  const used = terms.filter((term) => term !== undefined);
  return {
    selection: { sheet, used, skipped, dropped: detection.dropped },
    fields: { ...model, ...detection },
    summary: [
      ["Method", methodOf(model.kind).title],
      ["Cut", `score over ${formatNumber(detection.threshold)}`],
    ],
    verdict: detection,
    model,
    reason: (row) =>
      model
        .reasons(cellsAt(row))
        .map(({ text }) => text)
        .join(". "),
    plot: () => plotTable(terms, table, detection, (row) => model.explain(cellsAt(row))),
  };
}

const isSkipped = (model: TableScorer, name: string): boolean =>
  model.skipped.some(({ column }) => column === name);

export function detectInTable(sheet: Sheet, method: Method, options: AnalysisOptions): Finding {
  const named = namedTerms(sheet, options);
  const terms = named ?? tableColumns(sheet).map(plainTerm);
  const passedOver = named ? [] : leftOut(sheet, terms);
  if (terms.length === 0) refuseEmpty(sheet, "numbers or categories", passedOver);
  checkEachOnce(terms);

  const names = terms.map(({ name }) => name);
  const isText = (c: number): boolean =>
    terms[c].form === "plain" && terms[c].column.holds === "text";
  const columns = readTable(sheet, terms, isText, options);
  const settings = { ...options, columns: named && names };
  const model = callMethod(method, [{ columns, names }], settings) as TableDetector;
  const skipped = [
    ...passedOver,
    ...model.skipped.map(({ column, why }) => ({ name: column, why })),
  ];
  const judged = terms.map((term) => (isSkipped(model, term.name) ? undefined : term));
  return describeTable(model, model, { sheet, skipped }, judged, columns);
}

export function scoreTable(model: TableScorer, sheet: Sheet, options: AnalysisOptions): Finding {
  const saved = model.names?.map((name) =>
    isSkipped(model, name) || options.columns ? undefined : findTerm(sheet, name),
  );
  const terms = namedTerms(sheet, options) ?? saved ?? tableColumns(sheet).map(plainTerm);
  // The model decides, not the cells: a few new rows that all say 1Fam look like numbers.
  const { categories } = stateOf(model) as TableState;
  const isText = (c: number): boolean =>
    categories.some(({ column, levels }) => column === c && typeof levels[0] === "string");
  const columns = readTable(sheet, terms, isText, options);
  const detection = model.detect({ columns } as Matrix, { onProgress: options.onProgress });
  return describeTable(model, detection, { sheet, skipped: [] }, terms, columns);
}
