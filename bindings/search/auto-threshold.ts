// Finds a fit and its threshold together, for any geometry: fit the best half of the rows, grow that
// fit to three sigmas, and then look inside it for a sharp minority. Searching again at the threshold
// would not do: the model with the most rows in a wide band can be the one through the outliers.
import { leavesClutter } from "./clutter.js";
import type { Evidence } from "./evidence.js";
import { grow, settle, tailEnd, type BandedFit, type Hints, type Task } from "./grow.js";
import { findConsensus, type Effort } from "./loop.js";
import { searchMinority } from "./minority.js";
import { planAfter } from "./options.js";
import { bestOf } from "./search.js";
import { confidenceAfter, trialsNeeded } from "./stopping.js";
import {
  affordableTrials,
  CONCENTRATE_RECORDS,
  halfOf,
  searchRows,
  TrimmedEstimator,
} from "./trimmed.js";

/** On few rows rival fits are close and trials are cheap, so at least this many rows are scored. */
const LEAST_WORK = 4000;
/** Half of all records are among the first few samples, and concentrating one costs ten samples. */
const EFFORT: Effort = { ...CONCENTRATE_RECORDS, warmUp: 8 };

export interface AutoOutcome<H> {
  /** Fitted to a sample of the rows. `settle` carries it over to all, and `tailEnd` ends its band. */
  readonly fit: BandedFit<H>;
  readonly isChance?: boolean;
  readonly trials: number;
  readonly confidenceReached: number;
}

/** Grows the best half. If its band closes on a peak of the noise, half of the other rows join it. */
function growMajority<H>(evidence: Evidence<H>, hints: Hints<H>, model: H): BandedFit<H> {
  const { rows } = evidence;
  const kept = halfOf(evidence);
  const fit = grow(evidence, hints, { model, kept, rows });
  if (evidence.count(fit.model, fit.cut) >= kept) return fit;
  const cut = tailEnd(evidence, fit);
  const inside = evidence.count(fit.model, cut);
  if (inside >= kept || leavesClutter(evidence, hints, { ...fit, cut })) return fit;
  const floor = evidence.bandHolding(model, Math.ceil((inside + rows) / 2));
  return settle(evidence, { model, cut: floor, floor });
}

export function searchWithoutThreshold<H>(all: Evidence<H>, task: Task<H>): AutoOutcome<H> {
  const { plan, hints, random } = task;
  const { confidence, sampleSize } = plan;
  const evidence = searchRows(all, sampleSize, random);
  const { rows } = evidence;
  const kept = halfOf(evidence);
  const estimator = new TrimmedEstimator(evidence, kept, sampleSize, random);

  // A bad fit has a wide band and seems well supported, so assume that only half agree.
  const needed = trialsNeeded(confidence, kept / rows, estimator);
  const forEverySample = trialsNeeded(confidence, sampleSize / rows, estimator);
  const cheap = Math.min(Math.ceil(LEAST_WORK / rows), forEverySample);
  const first = findConsensus(estimator, {
    minTrials: Math.min(affordableTrials(sampleSize), Math.max(needed, cheap)),
    effort: EFFORT,
    starts: hints.starts?.(evidence),
    ...plan,
  });
  const majority = growMajority(evidence, hints, bestOf(first).model);
  if (hints.isChance?.(evidence, majority)) return { ...first, fit: majority, isChance: true };

  const rest = { ...task, plan: planAfter(plan, first.trials) };
  const { minority, trials: more } = searchMinority(evidence, majority, rest);
  const trials = first.trials + more;
  if (!minority) return { fit: majority, trials, confidenceReached: first.confidenceReached };
  const support = evidence.count(minority.model, minority.cut) / rows;
  return { fit: minority, trials, confidenceReached: confidenceAfter(trials, support, estimator) };
}
