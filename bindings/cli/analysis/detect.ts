import * as inlier from "../../index.js";
import type { Detection, Explains, RuleDetector, Scorer } from "../../index.js";
import { rowPlot, type Spec } from "../../plot/index.js";
import type { Sheet } from "../csv/read.js";
import { formatNumber } from "../words.js";
import { DROP, judge, plotColumns, worstRows } from "./finding.js";
import type { AnalysisOptions, Finding, Scored } from "./finding.js";
import { select, type Selection } from "./select.js";

const RULES = { zscore: inlier.zScoreOutliers, mad: inlier.madOutliers, iqr: inlier.iqrOutliers };

export type DetectMethod = "forest" | "lof" | keyof typeof RULES;
export const DETECT_METHODS = ["forest", "lof", ...Object.keys(RULES)] as DetectMethod[];

export interface DetectOptions extends AnalysisOptions {
  method: DetectMethod;
  contamination?: number;
}

type Fences = { lower: number; upper: number };

const TITLES = {
  isolationForest: "Isolation Forest",
  localOutlierFactor: "Local Outlier Factor",
  zScoreOutliers: "z-score",
  madOutliers: "Median absolute deviation",
  iqrOutliers: "Interquartile range",
};
/** A column is named if it has at least this share of the blame that the worst one has. */
const NOTABLE_BLAME = 0.5;
/** The worst rows that choose the columns to plot. */
const VOTING_ROWS = 100;

const describeFences = ({ lower, upper }: Fences): string =>
  `${formatNumber(lower)} to ${formatNumber(upper)}`;

const descending = (weights: number[]): number[] =>
  weights.map((_, c) => c).sort((a, b) => weights[b] - weights[a]);

/** Up to three columns in full, or else the two that are most to blame. */
function plotDetection(
  selection: Selection,
  verdict: Scored & Partial<Fences>,
  sharesOf: (row: number) => number[],
): Spec {
  const { columns, names } = selection.X;
  if (columns.length === 1) return rowPlot(columns[0], verdict, { yLabel: names[0] });
  if (columns.length <= 3) return plotColumns(selection, [...columns.keys()], verdict);
  const totals = columns.map(() => 0);
  for (const row of worstRows(verdict, VOTING_ROWS)) {
    sharesOf(row).forEach((share, c) => (totals[c] += share));
  }
  return plotColumns(selection, descending(totals).slice(0, 2), verdict);
}

/** The finding of one model, fresh or saved, on the selected rows. */
export function describeDetection(
  model: Scorer & Partial<Explains & Fences>,
  detection: Detection,
  selection: Selection,
): Finding {
  const { X, used } = selection;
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
      ["Method", TITLES[model.kind]],
      ["Cut", fences ? `${cut}, which is outside ${describeFences(fences)}` : cut],
    ],
    verdict,
    model,
    blame(row) {
      const shares = sharesOf(row);
      const least = NOTABLE_BLAME * Math.max(...shares);
      return descending(shares).flatMap((c) => (shares[c] >= least ? used[c] : []));
    },
    plot: () => plotDetection(selection, verdict, sharesOf),
  };
}

/** A rule applied to each column. A row's score is its highest. */
function combineRules(rules: RuleDetector[], selection: Selection): Finding {
  const { used, dropped } = selection;
  const [{ kind, threshold }] = rules;
  const scores = rules[0].scores.slice();
  for (const rule of rules)
    rule.scores.forEach((s, row) => (scores[row] = Math.max(scores[row], s)));
  const verdict = judge(scores, threshold, dropped);
  const fences = rules.map(({ lower, upper }, c) => ({ column: used[c].name, lower, upper }));
  const scoresOf = (row: number): number[] => rules.map((rule) => rule.scores[row]);
  return {
    selection,
    fields: { kind, ...verdict, fences },
    summary: [
      ["Method", `${TITLES[kind]}, column by column`],
      ["Cut", `score over ${formatNumber(threshold)}, which is outside any of`],
      ...fences.map((f): [string, string] => ["", `  ${f.column}: ${describeFences(f)}`]),
    ],
    verdict,
    blame: (row) =>
      descending(scoresOf(row)).flatMap((c) => (rules[c].inlierMask[row] ? [] : used[c])),
    plot: () => plotDetection(selection, verdict, scoresOf),
  };
}

export function detect(sheet: Sheet, options: DetectOptions): Finding {
  const { method, threshold, contamination, seed, onProgress } = options;
  const selection = select(sheet, options);
  const { X } = selection;
  if (method === "forest" || method === "lof") {
    const common = { ...DROP, threshold, contamination, onProgress };
    const model =
      method === "lof"
        ? inlier.localOutlierFactor(X, common)
        : inlier.isolationForest(X, { ...common, seed });
    return describeDetection(model, model, selection);
  }
  const rules = X.columns.map((values) => RULES[method](values, { ...DROP, threshold }));
  if (rules.length > 1) return combineRules(rules, selection);
  return describeDetection(rules[0], rules[0], selection);
}
