// What a report says, as lines and tables. The terminal and the playground each lay it out.
import { formatCount, plural, type Comparison } from "../internal.js";
import { worstRows, type Finding, type Line, type Scored, type Table } from "./analysis/finding.js";
import { findLabel } from "./analysis/roles.js";
import { describeSkipped, sparsest, type Choice, type Skipped } from "./analysis/select.js";
import type { Term } from "./analysis/terms.js";
import { cellOf } from "./csv/texts.js";
import { formatNumber, listOf } from "./words.js";

export interface Report {
  readonly lines: Line[];
  readonly tables: Table[];
  readonly footnotes?: string[];
}

const DELIMITER_NAMES: Record<string, string> = { "\t": "tabs", ";": "semicolons" };
const FEW_SKIPPED = 3;
/** If more than this share of the rows is dropped, the report names the column to blame. */
const MANY_DROPPED = 0.1;

const linesOf = (numbers: number[]): string =>
  `${numbers.length > 1 ? "lines" : "line"} ${listOf(numbers.map(String), 5)}`;

function describeTerm({ name, column, form }: Term): string {
  if (form === "level") return column.name;
  return column.unit && form === "plain" ? `${name} (in ${column.unit})` : name;
}

/** If there are many, those with one reason are listed together. */
function listSkipped(skipped: Skipped[]): string {
  if (skipped.length <= FEW_SKIPPED) return skipped.map(describeSkipped).join(", ");
  const groups = new Map<string, string[]>();
  for (const { name, why } of skipped) {
    const [reason] = why.split(", such as");
    groups.set(reason, [...(groups.get(reason) ?? []), name]);
  }
  return [...groups].map(([reason, names]) => `${listOf(names, 6)} (${reason})`).join("; ");
}

function describeGaps({ sheet, used, target, dropped }: Choice): (Line | false)[] {
  const lacking = `${plural(dropped.length, "row")} with missing values`;
  const columns = used.map(({ column }) => column);
  const { name, missingRows } = sparsest(columns);
  const isCostly = Math.min(dropped.length, missingRows.length) > MANY_DROPPED * sheet.rows;
  const dashed = [...columns, target?.column].find((column) => column?.hasDashes);
  return [
    dropped.length > 0 && [
      "Dropped",
      `${lacking}: ${linesOf(dropped.map((row) => sheet.lines[row]))}`,
    ],
    isCostly &&
      used.length > 1 && [
        "",
        `${name} lacks ${plural(missingRows.length, "value")}. To judge more rows, leave it out of --columns.`,
      ],
    !!dashed && [
      "Note",
      `A dash in ${dashed.name} is read as missing. If it is 0, pass --dash zero.`,
    ],
  ];
}

function describeInput(choice: Choice): Line[] {
  const { sheet, used, target, skipped } = choice;
  const { layout, rows, totalLine, footnotes, columns } = sheet;
  const dialect = [
    columns.length > 1 && DELIMITER_NAMES[layout.delimiter],
    columns.some(({ mark }) => mark === ",") && "decimal commas",
    !layout.header && "no header",
    layout.header && layout.header.line > 1 && `header on line ${layout.header.line}`,
  ].filter(Boolean);
  const passedOver = [
    skipped.length > 0 && listSkipped(skipped),
    layout.skippedLines.length > 0 && `${linesOf(layout.skippedLines)} (above the data)`,
    totalLine && `line ${totalLine} (a total)`,
    footnotes.length > 0 && `${linesOf(footnotes.map(({ line }) => line))} (a footnote)`,
  ].filter(Boolean);
  const all: (Line | false | undefined)[] = [
    ["Read", [plural(rows, "row"), ...dialect].join(", ")],
    target && ["Target", describeTerm(target)],
    ["Used", listOf([...new Set(used.map(describeTerm))])],
    passedOver.length > 0 && ["Skipped", passedOver.join(", ")],
    ...describeGaps(choice),
  ];
  return all.filter((line) => !!line);
}

function tabulateWorst(finding: Finding, verdict: Scored, count: number): Table {
  const { sheet } = finding.selection;
  const label = findLabel(sheet);
  // With no structure to be far from, no row is worse than another.
  const ranked = worstRows(verdict, count).filter((row) => verdict.scores[row] < Infinity);
  return {
    headings: ["Line", ...(label ? [label.heading || "Index"] : []), "Score", "Reason"],
    rows: ranked.map((row) => [
      String(sheet.lines[row]),
      ...(label ? [cellOf(sheet, label, row)] : []),
      formatNumber(verdict.scores[row], 4),
      finding.reason(row),
    ]),
    textColumns: label ? [1, 3] : [2],
  };
}

/** What was used and skipped, the result, and the `top` worst rows. */
export function report(finding: Finding, top: number): Report {
  const { selection, verdict, estimates } = finding;
  const lines = [...describeInput(selection), ...finding.summary];
  if (!verdict) return { lines, tables: [] };

  const judged = selection.sheet.rows - verdict.dropped.length;
  const { length } = verdict.outliers;
  const share = formatNumber((100 * length) / (judged || 1), 3);
  lines.push(["Outliers", `${formatCount(length)} of ${plural(judged, "row")} (${share}%)`]);
  const worst = finding.worst?.(top) ?? tabulateWorst(finding, verdict, top);
  return { lines, tables: [estimates ?? [], worst].flat().filter(({ rows }) => rows.length > 0) };
}

export function reportComparison(choice: Choice, results: Comparison[]): Report {
  const rows = results.map(({ name, rmse, mae, medianError, r2 }) => [
    name,
    ...[rmse, mae, medianError, r2].map((value) =>
      value === undefined ? "-" : formatNumber(value, 4),
    ),
  ]);
  return {
    lines: describeInput(choice),
    tables: [{ headings: ["Method", "RMSE", "MAE", "Median error", "R²"], rows, textColumns: [0] }],
    footnotes: [
      "Errors are on held-out rows. Outliers among those sway all but the median error.",
      ...results.flatMap(({ name, error }) => (error ? `${name} failed: ${error}` : [])),
    ],
  };
}
