import { checkOptions, numberWhere, predicate, type Check } from "../data/options.js";
import type { Matrix, Vector, Verdict } from "../data/types.js";
import type { Context, LinearEvidence } from "../geometry/linear/context.js";
import { huberStarts, rescueCategories } from "../geometry/linear/huber.js";
import { PRECISION } from "../geometry/linear/linear-geometry.js";
import { interceptOf, type LinearModel } from "../geometry/linear/linear-model.js";
import { searchWithoutThreshold } from "../search/auto-threshold.js";
import { converge } from "../search/converge.js";
import { NARROWEST_BAND } from "../search/evidence.js";
import type { Hints } from "../search/grow.js";
import { WARM_UP, type Effort } from "../search/loop.js";
import {
  finishSearch,
  planAfter,
  planSearch,
  SEARCH_CHECKS,
  type Search,
  type SearchOptions,
  type SearchPlan,
} from "../search/options.js";
import { searchAtThreshold } from "../search/search.js";
import { truncatedDeviation } from "../stats/distributions.js";
import { madOf, medianOf } from "../stats/summaries.js";
import { columnPointer } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import { isArtefact } from "./artefacts.js";
import { autoBand, carryOver, type FinalFit } from "./auto-band.js";
import { judge, makeBand } from "./band.js";
import { createContext } from "./context.js";
import {
  makeBandedFit,
  makeLinearFit,
  type BandedLinearFit,
  type LinearFit,
} from "./linear-fit.js";
import { bandedMethod } from "./linear-method.js";
import { aroundPiles } from "./piles.js";
import {
  loadProblem,
  REGRESSION_CHECKS,
  regressionTables,
  type RegressionOptions,
} from "./problem.js";
import { floorOf } from "./rounding.js";
import { cutFactor, inlierUncertainty } from "./summary.js";

export interface RansacRegressionOptions extends RegressionOptions, SearchOptions {
  /**
   * The largest residual of an inlier, in the units of y. `"auto"`, the default, estimates it from
   * the noise. `"mad"` is scikit-learn's rule: the median absolute deviation of y.
   */
  threshold?: number | "auto" | "mad";
  /** Only fits that pass are considered, the returned one included. */
  accept?: (fit: LinearFit) => boolean;
}

export interface RansacFit extends BandedLinearFit<"ransacRegression">, Verdict, Search {
  /** The standard deviation of the inliers' noise, where the band is `threshold` wide. */
  readonly scale: number;
}

const kind = "ransacRegression";
const numericThreshold = numberWhere(
  (value) => value >= NARROWEST_BAND,
  'a number above 0, "auto" or "mad"',
);
const threshold: Check<number | "auto" | "mad"> = (value, name) =>
  value === "auto" || value === "mad" ? value : numericThreshold(value, name);
const CHECKS = {
  threshold,
  accept: predicate<LinearFit>(),
  ...SEARCH_CHECKS,
  ...REGRESSION_CHECKS,
};

const NOISE_ROUNDS = 20;

/** A linear refit is exact, so one pass through a wider band finds the optimum without resampling. */
function effortFor(unknowns: number): Effort {
  const refitRows = Math.max(256, 32 * unknowns);
  return { trigger: 1, warmUp: WARM_UP, widenings: [2], tolerance: 0.02, resamples: 0, refitRows };
}

function medianAbsoluteDeviation({ all, linear }: Context): number {
  const y = { pointer: columnPointer(all.data, linear.cols), rows: all.rows };
  const median = medianOf(y);
  return Math.max(madOf(y, median), PRECISION * Math.abs(median), NARROWEST_BAND);
}

/** The noise that would leave `deviation` within `cut`, if it is normal. Bounded, as flat residuals fit any. */
function wholeNoise(deviation: number, cut: number): number {
  const widen = (noise: number): number => deviation / truncatedDeviation(cut / noise);
  return converge(deviation, NOISE_ROUNDS, widen, (before, after) => after <= 1.001 * before);
}

function fitAtThreshold(
  context: Context,
  plan: SearchPlan,
  threshold: number,
): FinalFit & { search: Search } {
  const { all, linear, random } = context;
  const starts = (probe: LinearEvidence): LinearModel[] => huberStarts(context, probe);
  const strategy = { effort: effortFor(linear.minimalSize), starts };
  const { model: found, search } = searchAtThreshold(all, threshold, plan, strategy, random);
  const model = rescueCategories(context, found, threshold);

  const { inside, squares } = all.tally(model, threshold, all.rows, 0);
  const freedom = inside - linear.minimalSize;
  const scale = freedom > 0 ? threshold * Math.sqrt(squares / freedom) : 0;
  const errorFactor = cutFactor(threshold / wholeNoise(scale, threshold));
  return { model, band: makeBand(threshold), scale, errorFactor, search };
}

function fitWithoutThreshold(context: Context, plan: SearchPlan): FinalFit & { search: Search } {
  const { linear, random } = context;
  const hints: Hints<LinearModel> = {
    floorOf: (evidence, model, cut) => floorOf(linear, evidence, model, cut),
    starts: (evidence) => huberStarts(context, evidence),
    isArtefact: (evidence, minority) => isArtefact(linear, evidence, minority),
  };
  let trials = 0;
  let confidence = 1;
  const raw = aroundPiles(context, (rows) => {
    const sampleSize = Math.min(plan.sampleSize, rows.all.rows);
    const task = { plan: { ...planAfter(plan, trials), sampleSize }, hints, random };
    const outcome = searchWithoutThreshold(rows.all, task);
    trials += outcome.trials;
    confidence = Math.min(confidence, outcome.confidenceReached);
    return carryOver(rows, outcome.fit);
  });
  return Object.assign(autoBand(context, raw), { search: finishSearch(plan, trials, confidence) });
}

/** A linear regression that finds its outliers and ignores them, even when they are most of the rows. */
export function ransacRegression(
  X: Matrix,
  y: Vector,
  options?: RansacRegressionOptions,
): RansacFit {
  const checked = checkOptions(options, CHECKS);
  const { threshold: rule = "auto", accept, seed } = checked;
  const tables = regressionTables(X, y, checked.weights);
  const { cols, names } = tables[0];
  const isAcceptable =
    accept &&
    ((model: LinearModel) =>
      Number.isFinite(interceptOf(model)) &&
      accept(makeLinearFit({ kind, cols, names, model }, {})));

  return withScratch((scratch) => {
    const problem = loadProblem(scratch, tables, checked);
    const plan = planSearch(checked, problem.unknowns, problem.data.rows);
    const context = createContext(scratch, problem, seed, isAcceptable);
    const fit =
      rule === "auto"
        ? fitWithoutThreshold(context, plan)
        : fitAtThreshold(context, plan, rule === "mad" ? medianAbsoluteDeviation(context) : rule);
    const { model, band, scale, search } = fit;
    const uncertainty = inlierUncertainty(context, model, band.threshold, fit.errorFactor);
    const details = Object.assign(judge(problem, context, fit), { scale }, search);
    return makeBandedFit({ kind, cols, names, model, band, uncertainty }, details);
  });
}

export const ransacRegressionMethod = bandedMethod(kind, "RANSAC", "ransac", CHECKS);
