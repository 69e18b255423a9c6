import * as inlier from "../../index.js";
import type { LinearFit, NamedColumns, Verdict } from "../../index.js";
import { fitPlot, scatterPlot, type Spec } from "../../plot/index.js";
import type { Sheet } from "../csv/read.js";
import { formatNumber } from "../words.js";
import { DROP, judge, type AnalysisOptions, type Finding } from "./finding.js";
import { select, type Selection } from "./select.js";

type Fitter = (X: NamedColumns, y: Float64Array, options: AnalysisOptions) => LinearFit;

const FITTERS = {
  ransac: (X, y, { threshold, seed, onProgress }) =>
    inlier.ransacRegression(X, y, { ...DROP, threshold, seed, onProgress }),
  ols: (X, y, { onProgress }) => inlier.linearRegression(X, y, { ...DROP, onProgress }),
  lad: (X, y, { onProgress }) => inlier.ladRegression(X, y, { ...DROP, onProgress }),
  lts: (X, y, { seed, onProgress }) => inlier.ltsRegression(X, y, { ...DROP, seed, onProgress }),
} satisfies Record<string, Fitter>;

export type FitMethod = keyof typeof FITTERS;
export const FIT_METHODS = Object.keys(FITTERS) as FitMethod[];

const TITLES = {
  ransacRegression: "RANSAC",
  linearRegression: "Least squares",
  ladRegression: "Least absolute deviations",
  ltsRegression: "Least trimmed squares",
};
/** Residuals this small, relative to the values, are rounding. */
const ROUNDING = 1e-12;

export function describeFit(fit: LinearFit, { X, target }: Selection): Finding["summary"] {
  const terms = fit.coefficients.map(
    (value, c) => `${value < 0 ? "-" : "+"} ${formatNumber(Math.abs(value))} × ${X.names[c]}`,
  );
  const equation = [`${target?.name ?? "predicted"} = ${formatNumber(fit.intercept)}`, ...terms];
  const lines = terms.length > 2 ? equation : [equation.join(" ")];
  return [
    ["Method", TITLES[fit.kind]],
    ...lines.map((line, i): [string, string] => (i === 0 ? ["Fit", line] : ["", `  ${line}`])),
  ];
}

/** For a fit with no threshold of its own: the further fence of the MAD rule on its residuals. */
function thresholdFor(residuals: Float64Array, y: Float64Array): number {
  const { lower, upper } = inlier.madOutliers(residuals, DROP);
  return Math.max(-lower, upper, ROUNDING * inlier.median(y.map(Math.abs), DROP));
}

function plotFit(fit: LinearFit, selection: Selection, y: Float64Array, verdict: Verdict): Spec {
  const { X, target } = selection;
  const yLabel = target?.name;
  if (X.columns.length > 1) {
    const options = { xLabel: `Predicted ${yLabel}`, yLabel, title: TITLES[fit.kind] };
    return scatterPlot(
      { columns: [fit.predict({ columns: X.columns }, DROP), y] },
      verdict,
      options,
    );
  }
  const fits = { [TITLES[fit.kind]]: { predict: fit.predict, threshold: verdict.threshold } };
  const canCompare = y.length - verdict.dropped.length > 1;
  const beside = canCompare &&
    fit.kind !== "linearRegression" && { [TITLES.linearRegression]: FITTERS.ols(X, y, {}) };
  return fitPlot(X.columns[0], y, { ...fits, ...beside }, { ...DROP, xLabel: X.names[0], yLabel });
}

/** Judges the selected rows by their distance from a fit, fresh or saved. */
export function judgeFit(
  fit: LinearFit & Partial<Verdict & inlier.Search>,
  selection: Selection,
  threshold = fit.threshold,
): Finding {
  const { X, y, target, used, dropped } = selection;
  if (!y || !target) throw new inlier.InputError("Name the column to predict with --target.");
  const predicted = fit.predict({ columns: X.columns }, DROP);
  const residuals = y.map((value, row) => value - predicted[row]);
  const verdict = judge(residuals.map(Math.abs), threshold ?? thresholdFor(residuals, y), dropped);

  const summary = describeFit(fit, selection);
  summary.push(["Cut", `over ${formatNumber(verdict.threshold)} from the fit`]);
  if (fit.converged === false) {
    summary.push(["Warning", "The search ran out of trials, so a better fit may exist."]);
  }
  const fences: { lower: number; upper: number }[] = [];
  const isExtreme = (row: number, c: number): boolean => {
    const { lower, upper } = (fences[c] ??= inlier.madOutliers(X.columns[c], DROP));
    return lower < upper && (X.columns[c][row] < lower || X.columns[c][row] > upper);
  };
  return {
    selection,
    fields: { ...fit, ...verdict },
    summary,
    verdict,
    model: fit,
    blame: (row) => [target, ...used.filter((_, c) => isExtreme(row, c))],
    remark: (row) => `predicted ${formatNumber(predicted[row])}`,
    plot: () => plotFit(fit, selection, y, verdict),
  };
}

export function fit(sheet: Sheet, options: AnalysisOptions & { method: FitMethod }): Finding {
  const selection = select(sheet, options);
  const model = FITTERS[options.method](selection.X, selection.y ?? new Float64Array(), options);
  return judgeFit(model, selection, options.threshold);
}
