import {
  judgeEach,
  methodOf,
  type Detection,
  type Detector,
  type Explains,
  type RuleDetector,
  type Scorer,
} from "../../internal.js";
import { rowPlot, type Spec } from "../../plot/index.js";
import type { Sheet } from "../csv/read.js";
import { formatNumber } from "../words.js";
import {
  byBlame,
  descending,
  DROP,
  plotColumns,
  type AnalysisOptions,
  type Finding,
  type Line,
  type Scored,
} from "./finding.js";
import { callMethod, findMethod, isForOneColumn, isForTables } from "./methods.js";
import { select, type Selection } from "./select.js";
import { rangeOf, saying } from "./sentences.js";
import { detectInTable } from "./table.js";

export interface DetectOptions extends AnalysisOptions {
  method: string;
  contamination?: number;
}

type Fences = { lower: number; upper: number };

/** A column is named if it has at least this share of the blame that the worst one has. */
const NOTABLE_BLAME = 0.5;

const describeFences = ({ lower, upper }: Fences): string =>
  `${formatNumber(lower)} to ${formatNumber(upper)}`;

function outsideFences({ sheet, used }: Selection, row: number, c: number, fences: Fences): string {
  const usual = rangeOf(used[c], fences.lower, fences.upper);
  return `${saying(sheet, row, [used[c]])}; ${usual} is usual`;
}

/** Up to three columns in full, or else the two that are most to blame. */
function plotDetection(
  { X }: Selection,
  verdict: Scored & Partial<Fences>,
  sharesOf: (row: number) => number[],
): Spec {
  const { columns, names } = X;
  if (columns.length === 1) return rowPlot(columns[0], verdict, { yLabel: names[0] });
  if (columns.length <= 3) return plotColumns(X, [...columns.keys()], verdict);
  return plotColumns(X, byBlame(columns, verdict, sharesOf).slice(0, 2), verdict);
}

/** The finding of one model, fresh or saved, on the selected rows. */
export function describeDetection(
  model: Scorer & Partial<Explains & Fences>,
  detection: Detection,
  selection: Selection,
): Finding {
  const { sheet, X, used } = selection;
  const { lower, upper } = model;
  const fences = lower !== undefined && upper !== undefined && { lower, upper };
  const verdict = { ...detection, ...fences };
  const sharesOf = (row: number): number[] =>
    model.explain?.(X.columns.map((column) => column[row])) ?? [1];
  const cut = `score over ${formatNumber(detection.threshold)}`;
  return {
    selection,
    fields: { ...model, ...detection },
    summary: [
      ["Method", methodOf(model.kind).title],
      ["Cut", fences ? `${cut}, which is outside ${describeFences(fences)}` : cut],
    ],
    verdict,
    model,
    reason(row) {
      if (fences) return outsideFences(selection, row, 0, fences);
      const shares = sharesOf(row);
      const least = NOTABLE_BLAME * Math.max(...shares);
      const blamed = descending(shares).flatMap((c) => (shares[c] >= least ? used[c] : []));
      return `${saying(sheet, row, blamed)}, which sets this row apart`;
    },
    plot: () => plotDetection(selection, verdict, sharesOf),
  };
}

/** A rule applied to each column. A row's score is its highest. */
function combineRules(rules: RuleDetector[], selection: Selection): Finding {
  const { used } = selection;
  const [{ kind, threshold }] = rules;
  const scores = rules[0].scores.slice();
  for (const rule of rules)
    rule.scores.forEach((s, row) => (scores[row] = Math.max(scores[row], s)));
  const verdict = judgeEach(scores, threshold);
  const fences = rules.map(({ lower, upper }, c) => ({ column: used[c].name, lower, upper }));
  const scoresOf = (row: number): number[] => rules.map((rule) => rule.scores[row]);
  return {
    selection,
    fields: { kind, ...verdict, fences },
    summary: [
      ["Method", `${methodOf(kind).title}, column by column`],
      ["Cut", `score over ${formatNumber(threshold)}, which is outside any of`],
      ...fences.map((f): Line => ["", `  ${f.column}: ${describeFences(f)}`]),
    ],
    verdict,
    reason: (row) =>
      descending(scoresOf(row))
        .filter((c) => !rules[c].inlierMask[row])
        .map((c) => outsideFences(selection, row, c, rules[c]))
        .join(". "),
    plot: () => plotDetection(selection, verdict, scoresOf),
  };
}

export function detect(sheet: Sheet, options: DetectOptions): Finding {
  const method = findMethod("detect", options.method);
  if (isForTables(method)) return detectInTable(sheet, method, options);
  const selection = select(sheet, options);
  const settings = { ...options, ...DROP };
  if (!isForOneColumn(method)) {
    const model = callMethod(method, [selection.X], settings) as Detector;
    return describeDetection(model, model, selection);
  }
  const rules = selection.X.columns.map(
    (values) => callMethod(method, [values], settings) as RuleDetector,
  );
  if (rules.length > 1) return combineRules(rules, selection);
  return describeDetection(rules[0], rules[0], selection);
}
