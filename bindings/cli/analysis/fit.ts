import {
  InputError,
  judgeEach,
  linearRegression,
  madOutliers,
  median,
  methodOf,
  type BandedLinearFit,
  type LinearFit,
  type Search,
  type Verdict,
} from "../../internal.js";
import { fitPlot, scatterPlot, type Spec } from "../../plot/index.js";
import type { Sheet } from "../csv/read.js";
import { formatNumber } from "../words.js";
import { describeEquation, tabulateEstimates } from "./estimates.js";
import { DROP, type AnalysisOptions, type Finding, type Line } from "./finding.js";
import { callMethod, findMethod } from "./methods.js";
import { findColumn } from "./names.js";
import { isCategory } from "./roles.js";
import { select, type Selection } from "./select.js";
import { rangeOf, saying } from "./sentences.js";
import type { Term } from "./terms.js";

/** Residuals this small, relative to the values, are rounding. */
const ROUNDING = 1e-12;
/** With more terms than this, the table alone shows the fit. */
const SHORT_EQUATION = 2;

function fencesOf(values: Float64Array): { lower: number; upper: number } {
  const { lower, upper } = madOutliers(values, DROP);
  return { lower, upper };
}

/** For a fit with no threshold of its own: the further fence of the MAD rule on its residuals. */
function thresholdFor(residuals: Float64Array, y: Float64Array): number {
  const { lower, upper } = fencesOf(residuals);
  return Math.max(-lower, upper, ROUNDING * median(y.map(Math.abs), DROP));
}

function plotFit(
  fit: LinearFit,
  selection: Selection,
  y: Float64Array,
  verdict: Verdict,
  band?: BandedLinearFit["band"],
): Spec {
  const { X, target } = selection;
  const yLabel = target?.name;
  if (X.columns.length > 1) {
    const options = { xLabel: `Predicted ${yLabel}`, yLabel, title: methodOf(fit.kind).title };
    return scatterPlot(
      { columns: [fit.predict({ columns: X.columns }, DROP), y] },
      verdict,
      options,
    );
  }
  const fits = {
    [methodOf(fit.kind).title]: { predict: fit.predict, threshold: verdict.threshold, band },
  };
  const canCompare = y.length - verdict.dropped.length > 1;
  const plain = canCompare && linearRegression(X, y, DROP);
  // Least squares has only itself to be compared with, and then the fit in hand takes its place.
  const beside = plain && { [methodOf(plain.kind).title]: plain };
  return fitPlot(
    X.columns[0],
    y,
    { ...fits, ...beside, ...fits },
    { ...DROP, xLabel: X.names[0], yLabel },
  );
}

/** Says what the fit expected of a row, and names any predictor that is extreme there. */
function explainRows(
  { sheet, used, X }: Selection,
  target: Term,
  expectedAt: (row: number) => [low: number, high: number],
): (row: number) => string {
  const fences: { lower: number; upper: number }[] = [];
  const isExtreme = (row: number, c: number): boolean => {
    if (used[c].form === "level") return false;
    const { lower, upper } = (fences[c] ??= fencesOf(X.columns[c]));
    return lower < upper && (X.columns[c][row] < lower || X.columns[c][row] > upper);
  };
  return (row) => {
    const extreme = used.filter((_, c) => isExtreme(row, c));
    const own = `${saying(sheet, row, [target])}; the fit expects ${rangeOf(target, ...expectedAt(row))}`;
    return extreme.length > 0 ? `${own}. Also unusual: ${saying(sheet, row, extreme)}` : own;
  };
}

/** Judges the selected rows by their distance from a fit, fresh or saved. */
export function judgeFit(
  fit: LinearFit & Partial<BandedLinearFit & Verdict & Search>,
  selection: Selection,
  equation: Line[],
  given?: number,
): Finding {
  const { X, y, target } = selection;
  if (!y || !target) throw new InputError("Name the column to predict with --target.");
  const predicted = fit.predict({ columns: X.columns }, DROP);
  const residuals = y.map((value, row) => value - predicted[row]);
  const threshold = given ?? fit.threshold ?? thresholdFor(residuals, y);
  const band = given === undefined && fit.threshold !== undefined ? fit.band : undefined;
  const widths = band?.({ columns: X.columns }, DROP);
  const varies = widths?.some((width) => Math.abs(width - threshold) > 0);
  // Where the band varies, a distance is scaled to the band's typical width.
  const scores = residuals.map((value, row) =>
    widths && varies ? (Math.abs(value) / widths[row]) * threshold : Math.abs(value),
  );
  const verdict = judgeEach(scores, threshold);

  const where = varies ? " typically; the cut follows the noise" : "";
  const summary: Line[] = [
    ["Method", methodOf(fit.kind).title],
    ...equation,
    ["Cut", `over ${formatNumber(threshold)} from the fit${where}`],
  ];
  if (fit.converged === false) {
    summary.push(["Warning", "The search ran out of trials, so a better fit may exist."]);
  }
  return {
    selection,
    fields: { ...fit, ...verdict },
    summary,
    verdict,
    model: fit,
    notes: { target: target.name, cut: band ? undefined : threshold },
    reason: explainRows(selection, target, (row) => {
      const width = widths?.[row] ?? threshold;
      return [predicted[row] - width, predicted[row] + width];
    }),
    plot: () => plotFit(fit, selection, y, verdict, band),
  };
}

export function fit(sheet: Sheet, options: AnalysisOptions & { method: string }): Finding {
  const selection = select(sheet, options);
  const { X, y = [], skipped } = selection;
  const method = findMethod("fit", options.method);
  const model = callMethod(method, [X, y], { ...options, ...DROP }) as LinearFit;
  const equation = X.names.length > SHORT_EQUATION ? [] : describeEquation(model, selection);
  const finding = judgeFit(model, selection, equation, options.threshold);

  const estimates = model.summary();
  const hasCategories = skipped.some(({ name }) => isCategory(sheet, findColumn(sheet, name)));
  const hint: Line = ["Note", "To fit a category too, add it to --columns."];
  return {
    ...finding,
    fields: { ...finding.fields, summary: estimates },
    summary: hasCategories ? [hint, ...finding.summary] : finding.summary,
    estimates: tabulateEstimates(estimates, selection),
  };
}
