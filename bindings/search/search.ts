// A whole search at a known threshold: the loop, the final refit, and the test against chance.
import { plural } from "../data/describe.js";
import type { Random } from "../data/random.js";
import { NoConsensusError } from "../errors.js";
import { beatsChance } from "./chance.js";
import { converge, haveSameInliers } from "./converge.js";
import type { Evidence } from "./evidence.js";
import {
  findConsensus,
  type Candidate,
  type Effort,
  type LoopOptions,
  type Outcome,
} from "./loop.js";
import { MsacEstimator } from "./msac.js";
import { finishSearch, type Search, type SearchPlan } from "./options.js";

const MAX_FINAL_REFITS = 20;
const GAIN_ROUNDING = 1e-9;

/** The MSAC gain on all the rows. */
export function gainOf<H>(evidence: Evidence<H>, model: H, threshold: number): number {
  const { inside, squares } = evidence.tally(model, threshold);
  return inside - squares;
}

interface Polished<H> {
  readonly model: H;
  readonly gain: number;
  readonly inliers: number;
}

/** Refits to all the inliers until they settle. */
export function polish<H>(evidence: Evidence<H>, start: H, threshold: number): H {
  const measure = (model: H): Polished<H> => ({
    model,
    gain: gainOf(evidence, model, threshold),
    inliers: evidence.count(model, threshold),
  });
  const refit = ({ model, gain }: Polished<H>): Polished<H> | null => {
    const refitted = evidence.refit(model, threshold);
    const next = refitted === null ? null : measure(refitted);
    // Least squares never lowers the gain, but a custom refit might.
    return next && next.gain < gain * (1 - GAIN_ROUNDING) ? null : next;
  };
  return converge(measure(start), MAX_FINAL_REFITS, refit, haveSameInliers).model;
}

export function bestOf<H>({ best, trials }: Outcome<H>): Candidate<H> {
  if (best) return best;
  throw new NoConsensusError(
    `None of ${plural(trials, "sample")} gave an acceptable model. Expected rows that are not ` +
      "degenerate (all equal, or in fewer dimensions than the model needs), and an accept " +
      "function, if any, that some model passes.",
  );
}

function isConsensus<H>(
  evidence: Evidence<H>,
  model: H,
  threshold: number,
  random: Random,
): boolean {
  const { rows, weights } = evidence;
  if (2 * evidence.count(model, threshold) >= rows) return true;
  const weightWithin = (band: number): number => evidence.tally(model, band).inside;
  if (weights && 2 * weightWithin(threshold) >= weightWithin(Number.MAX_VALUE)) return true;
  return beatsChance(evidence, model, threshold, random);
}

export function chanceError<H>(
  evidence: Evidence<H>,
  model: H,
  threshold: number,
): NoConsensusError {
  return new NoConsensusError(
    `The best model holds ${evidence.count(model, threshold)} of ${evidence.rows} rows at threshold ` +
      `${threshold}, which chance could explain. Expected a structure in the data; if there is one, ` +
      "raise the threshold or maxTrials.",
  );
}

export type Finder<H> = (estimator: MsacEstimator<H>, options: LoopOptions<H>) => Outcome<H>;

export interface Strategy<H> {
  readonly effort: Effort;
  /** Models to try before any sample, fitted to the rows given. */
  readonly starts?: (probe: Evidence<H>) => H[];
  /** Stands in for the plain loop. */
  find?: Finder<H>;
}

/** The best model, whether or not chance could explain it. */
export function bestAtThreshold<H>(
  evidence: Evidence<H>,
  threshold: number,
  plan: SearchPlan,
  { effort, starts, find = findConsensus }: Strategy<H>,
  random: Random,
): { model: H; search: Search } {
  const estimator = new MsacEstimator(evidence, threshold, plan.sampleSize, random);
  const { confidence, maxTrials, patience, onProgress } = plan;
  const outcome = find(estimator, {
    confidence,
    maxTrials,
    patience,
    onProgress,
    effort,
    starts: starts?.(estimator.probe),
  });
  const model = polish(evidence, bestOf(outcome).model, threshold);
  return { model, search: finishSearch(plan, outcome.trials, outcome.confidenceReached) };
}

export function searchAtThreshold<H>(
  evidence: Evidence<H>,
  threshold: number,
  plan: SearchPlan,
  strategy: Strategy<H>,
  random: Random,
): { model: H; search: Search } {
  const found = bestAtThreshold(evidence, threshold, plan, strategy, random);
  if (isConsensus(evidence, found.model, threshold, random)) return found;
  throw chanceError(evidence, found.model, threshold);
}
