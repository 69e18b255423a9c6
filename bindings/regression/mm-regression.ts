// Yohai's MM-estimate (1987), with the tuning of `lmrob` in R's robustbase: an S-estimate gives a
// safe start and a scale, and an M-estimate at that scale gives the precision.
import { checkEnoughRows } from "../data/load.js";
import { checkOptions, SEED_CHECKS } from "../data/options.js";
import type { Matrix, SeedOptions, Vector, Verdict } from "../data/types.js";
import type { Context, LinearEvidence } from "../geometry/linear/context.js";
import { rescueCategories } from "../geometry/linear/huber.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { converge, gainsUnder } from "../search/converge.js";
import { Evidence } from "../search/evidence.js";
import type { Effort } from "../search/loop.js";
import { capWeights, CONCENTRATE_RECORDS, searchRows } from "../search/trimmed.js";
import { withScratch } from "../wasm/scratch.js";
import { autoBand } from "./auto-band.js";
import { judge } from "./band.js";
import { Bisquare, M_CUT, SEstimator } from "./bisquare.js";
import { createContext } from "./context.js";
import { concentrate, searchSamples, TrialProgress } from "./high-breakdown.js";
import { makeBandedFit, type BandedLinearFit } from "./linear-fit.js";
import { bandedMethod } from "./linear-method.js";
import { fitByNewton } from "./mm-newton.js";
import { mmUncertainty } from "./mm-uncertainty.js";
import { aroundPiles, type RawFit } from "./piles.js";
import {
  loadProblem,
  REGRESSION_CHECKS,
  regressionTables,
  type RegressionOptions,
} from "./problem.js";
import { floorOf } from "./rounding.js";

export interface MmOptions extends RegressionOptions, SeedOptions {}

export interface MmFit extends BandedLinearFit<"mmRegression">, Verdict {
  /** The S-estimate of the noise's standard deviation. Outliers raise it somewhat. */
  readonly scale: number;
}

const kind = "mmRegression";
const CHECKS = { ...SEED_CHECKS, ...REGRESSION_CHECKS };
/** A smooth loss has few local optima, so only the better samples are refined. */
const EFFORT: Effort = { ...CONCENTRATE_RECORDS, trigger: 0.6, runnersUp: 20, tolerance: 0.001 };
/** The scale of a sample is itself uncertain by more than this, so finer steps on it decide nothing. */
const SAMPLE_EFFORT: Effort = { ...EFFORT, tolerance: 0.02 };
/** An S-estimate of this many rows has the scale of the best to a few thousandths. */
const REFINED_ROWS = 8192;
/** The share by which the scale, and the loss, must still fall for a further step. */
const S_TOLERANCE_PER_ROW = 1e-8;
const M_TOLERANCE_PER_ROW = 1e-12;
const MAX_ROUNDS = 200;
/** Its search refits more often than the others. */
const SLOWNESS = 3;

/** The same rows, with weights that no exact fit through a few heavy ones can hold half of. */
function withCappedWeights({ all, linear }: Context): LinearEvidence {
  const { scratch, geometry, data, rows, weights } = all;
  if (!weights) return all;
  const capped = capWeights(scratch.f64(weights, rows), linear.minimalSize);
  return new Evidence(scratch, geometry, data, scratch.push(capped));
}

/** The S-estimate, with a cut of three of its scales. */
function fitS(context: Context, progress: TrialProgress): RawFit {
  const { all, linear, random } = context;
  const { minimalSize } = linear;
  const estimatorOn = (rows: LinearEvidence): SEstimator =>
    new SEstimator(context, rows, minimalSize);
  const isLarge = all.rows > REFINED_ROWS;
  let model = searchSamples(context, estimatorOn, isLarge ? SAMPLE_EFFORT : EFFORT, progress);
  const rows = withCappedWeights(context);
  const { hasSparseColumns } = linear;
  if (hasSparseColumns)
    model = rescueCategories(context, model, 3 * estimatorOn(rows).scaleOf(model));

  // Only now has a fit seen every category, so that the solver knows the rank. A sample may lack one.
  const estimator = new SEstimator(context, rows, linear.solver.rank);
  const isSampled = isLarge && !hasSparseColumns;
  const some = isSampled ? searchRows(all, minimalSize, random, REFINED_ROWS) : rows;
  const refiner = isSampled ? estimatorOn(some) : estimator;
  const first = 3 * refiner.scaleOf(model);
  // In an exact fit, a step would keep or lose rows by their round-off.
  if (first > 3 * linear.roundingLevel(some, model, first)) {
    model = concentrate(refiner, model, S_TOLERANCE_PER_ROW * all.rows);
  }
  const cut = 3 * estimator.scaleOf(model, refiner.scaleOf(model));
  const floor = floorOf(linear, all, model, cut);
  return { model, cut: Math.max(cut, floor), floor };
}

function fitM(context: Context, start: LinearModel, cut: number): LinearModel {
  const { all, linear } = context;
  const tolerance = M_TOLERANCE_PER_ROW * all.rows;
  const quick = all.rows > REFINED_ROWS && fitByNewton(context, start, cut, tolerance);
  if (quick) return quick;
  const bisquare = new Bisquare(linear, all);
  const scored = (model: LinearModel): { model: LinearModel; gain: number } => {
    return { model, gain: 1 / bisquare.loss(model, cut)[0] };
  };
  const step = ({ model }: { model: LinearModel }): ReturnType<typeof scored> =>
    scored(bisquare.step(model, cut));
  return converge(scored(start), MAX_ROUNDS, step, gainsUnder(tolerance)).model;
}

/** The statistician's default: it resists outliers in X and y, in up to half the rows, and wastes little on clean data. */
export function mmRegression(X: Matrix, y: Vector, options?: MmOptions): MmFit {
  const checked = checkOptions(options, CHECKS);
  const tables = regressionTables(X, y, checked.weights);
  return withScratch((scratch) => {
    const problem = loadProblem(scratch, tables, checked, SLOWNESS);
    const { cols, names, unknowns, data } = problem;
    checkEnoughRows(data.rows, unknowns + 1, tables[0].rows);
    const context = createContext(scratch, problem, checked.seed);
    const progress = new TrialProgress(checked.onProgress);
    const raw = aroundPiles(context, (rows) => fitS(rows, progress));
    const scale = raw.cut / 3;
    const model = fitM(context, raw.model, M_CUT * scale);
    const uncertainty = mmUncertainty(context, raw.model, model, scale);

    const floor = Math.max(raw.floor, context.linear.roundingLevel(context.all, model, raw.cut));
    const { band } = autoBand(context, { model, cut: Math.max(raw.cut, floor), floor }, true);
    progress.end();
    const details = { ...judge(problem, context, { model, band }), scale };
    return makeBandedFit({ kind, cols, names, model, band, uncertainty }, details);
  });
}

export const mmMethod = bandedMethod(kind, "MM", "mm", CHECKS);
