// The one consensus loop: RANSAC (Fischler and Bolles, 1981) with local optimisation (Lebeda, Matas
// and Chum, 2012). It knows no geometry, and not even how a model is scored.
import type { OnProgress } from "../data/types.js";
import { converge, gainsUnder } from "./converge.js";
import { confidenceAfter, trialsNeeded } from "./stopping.js";

export interface Score {
  /** Positive, and higher for a better model. */
  readonly gain: number;
  /** The share of the rows that agree with the model. It decides when to stop. */
  readonly support: number;
}

export interface Candidate<H> extends Score {
  readonly model: H;
}

export interface Skipped {
  readonly trials: number;
  /** Those of them that gave a model. */
  readonly fitted: number;
}

export type Skip = (toBeat: number, most: number) => Skipped;

export interface Estimator<H> {
  readonly rows: number;
  readonly sampleSize: number;
  /** The acceptable models of a new random sample: none, if that is degenerate. */
  hypothesise(): readonly H[];
  /** Passes quickly over up to `most` of the next samples, for as long as `score` would give up on them. */
  readonly skip?: Skip;
  /** May give up, with null, as soon as the gain is unlikely to pass `toBeat`. */
  score(model: H, toBeat: number): Score | null;
  /** Refits to at most `limit` random rows within `widen` times the model's band. */
  refine(model: H, widen: number, limit: number): H | null;
  /** The share of samples of the model's own inliers that give a model. */
  cleanYield?(model: H): number;
  /** Models that displace the winner if, once optimised, they hold more rows. */
  rivals?(model: H): readonly H[] | undefined;
}

/** How hard a promising hypothesis is optimised. */
export interface Effort {
  /** Besides each record, optimise every sample with over this share of the best gain. */
  readonly trigger: number;
  /** The most samples that `trigger` adds. In noise, nearly every sample would pass it. */
  readonly runnersUp?: number;
  /** Among the first samples records fall fast, so of this many only the best is optimised. */
  readonly warmUp?: number;
  /** Refit in these wider bands first, to gather the rows that a noisy sample just misses. */
  readonly widenings: readonly number[];
  /** Then refit in the band itself, until the gain rises by less than this share. */
  readonly tolerance: number;
  /** Also try these far wider bands, which carry a fit from one patch to the rest. */
  readonly sweep?: readonly number[];
  /** At the end, restart this many times from a few of the inliers, if one refit holds them all. */
  readonly resamples: number;
  /** The most rows that one refit uses. */
  readonly refitRows: number;
}

export interface LoopOptions<H> {
  readonly confidence: number;
  readonly maxTrials: number;
  readonly effort: Effort;
  readonly minTrials?: number;
  /** Stop after this many trials if a majority is found but `maxTrials` cannot confirm it. */
  readonly patience?: number;
  /** Models to try before any sample. */
  readonly starts?: readonly H[];
  /** Its total is an estimate, and the last call is the caller's to make. */
  readonly onProgress?: OnProgress;
}

export interface Outcome<H> {
  /** Null if no sample gave a model. */
  readonly best: Candidate<H> | null;
  readonly trials: number;
  /** The chance that some sample held inliers alone, for a model as well supported as the best. */
  readonly confidenceReached: number;
}

/** For `Effort.warmUp`: these samples cost about as much as optimising two of them. */
export const WARM_UP = 64;
const MAX_REFITS = 50;
/** An inner sample is this many times the minimal one: enough to average noise, few enough to vary. */
const RESAMPLE_FACTOR = 3;
export const TRIALS_PER_REPORT = 256;
/** Asking for the clean yield costs about this many fits. */
const MIN_TRIALS_SAVED = 16;

/** `model` with its score, if that is higher than `toBeat`. */
function challenge<H>(
  estimator: Estimator<H>,
  model: H | null,
  toBeat: number,
): Candidate<H> | null {
  if (model === null) return null;
  const score = estimator.score(model, toBeat);
  return score && score.gain > toBeat ? { model, gain: score.gain, support: score.support } : null;
}

/** Refits from `start` in narrowing bands, then in its own. Null unless that passes `toBeat` at once. */
function descend<H>(
  estimator: Estimator<H>,
  start: H,
  widenings: readonly number[],
  toBeat: number,
  { refitRows, tolerance }: Effort,
): Candidate<H> | null {
  let model = start;
  for (const widen of widenings) model = estimator.refine(model, widen, refitRows) ?? model;
  const first: Candidate<H> = { model, gain: toBeat, support: 0 };
  const refit = (fit: Candidate<H>): Candidate<H> | null =>
    challenge(estimator, estimator.refine(fit.model, 1, refitRows), fit.gain);
  const best = converge(first, MAX_REFITS, refit, gainsUnder(tolerance));
  return best === first ? null : best;
}

function better<H>(best: Candidate<H>, other: Candidate<H> | null): Candidate<H> {
  return other && other.gain > best.gain ? other : best;
}

export function optimiseLocally<H>(
  estimator: Estimator<H>,
  start: Candidate<H>,
  effort: Effort,
): Candidate<H> {
  const { widenings, sweep } = effort;
  const near = descend(estimator, start.model, widenings, start.gain, effort) ?? start;
  return sweep ? better(near, descend(estimator, start.model, sweep, 0, effort)) : near;
}

function resample<H>(estimator: Estimator<H>, best: Candidate<H>, effort: Effort): Candidate<H> {
  if (best.support * estimator.rows > effort.refitRows) return best;
  const widenings = effort.sweep ?? effort.widenings;
  for (let round = 0; round < effort.resamples; round++) {
    const model = estimator.refine(best.model, 1, RESAMPLE_FACTOR * estimator.sampleSize);
    if (model !== null) best = better(best, descend(estimator, model, widenings, 0, effort));
  }
  return best;
}

export function findConsensus<H>(estimator: Estimator<H>, options: LoopOptions<H>): Outcome<H> {
  const { confidence, maxTrials, effort, minTrials = 1, patience, onProgress } = options;
  let best = null as Candidate<H> | null;
  let needed = Infinity;
  let cleanYield: number | undefined;

  const keepIfBest = (candidate: Candidate<H>): void => {
    if (best && candidate.gain <= best.gain) return;
    best = candidate;
    cleanYield = undefined;
    needed = Math.max(minTrials, trialsNeeded(confidence, best.support, estimator));
    if (patience !== undefined && needed > maxTrials && best.support > 0.5) needed = patience;
  };

  const optimised = (model: H): Candidate<H> | null => {
    const start = challenge(estimator, model, 0);
    return start && optimiseLocally(estimator, start, effort);
  };
  for (const model of options.starts ?? []) {
    const start = optimised(model);
    if (start) keepIfBest(start);
  }

  // A sample that gives no model adds confidence only if its outliers were the cause.
  let trials = 0;
  let fitted = 0;
  const credit = (): number => {
    if (!best || fitted === trials || trials < needed) return fitted;
    if (cleanYield === undefined && needed - fitted < MIN_TRIALS_SAVED) return fitted;
    cleanYield ??= estimator.cleanYield?.(best.model) ?? 0;
    return Math.max(fitted, cleanYield * trials);
  };

  // Samples compete with the record among samples, as an optimised model is out of their reach.
  let record = 0;
  let { runnersUp = Infinity } = effort;
  let waiting: Candidate<H> | undefined;
  const warmUp = Math.min(effort.warmUp ?? 0, maxTrials);
  const bar = (): number =>
    best ? Math.min(record, (runnersUp > 0 ? effort.trigger : 1) * best.gain) : 0;
  /** The trials to the next one that could end the search or its warm-up, or be reported. */
  const trialsToDecision = (): number =>
    Math.min(
      maxTrials - trials,
      // A trial earns at most one credit, and the clean yield counts only from `needed` on.
      needed - (trials < needed ? trials : credit()),
      trials < warmUp ? warmUp - trials : TRIALS_PER_REPORT - (trials % TRIALS_PER_REPORT),
    );
  while (trials < maxTrials && credit() < needed) {
    const skipped = estimator.skip?.(bar(), trialsToDecision() - 1);
    if (skipped) {
      trials += skipped.trials;
      fitted += skipped.fitted;
    }
    if (++trials % TRIALS_PER_REPORT === 0) {
      onProgress?.(trials - 1, Math.min(maxTrials, trials - 1 + needed - fitted));
    }
    const models = estimator.hypothesise();
    if (models.length > 0) fitted++;
    for (const model of models) {
      const sample = challenge(estimator, model, bar());
      if (!sample) continue;
      if (sample.gain > record) record = sample.gain;
      else runnersUp--;
      keepIfBest(
        trials <= warmUp ? (waiting = sample) : optimiseLocally(estimator, sample, effort),
      );
    }
    if (waiting && (trials === warmUp || credit() >= needed)) {
      keepIfBest(optimiseLocally(estimator, waiting, effort));
      waiting = undefined;
    }
  }

  if (!best) return { best, trials, confidenceReached: 0 };
  // Before resampling, which may trade an inlier for a closer fit and so undo the reason to stop.
  const confidenceReached = confidenceAfter(credit(), best.support, estimator);
  best = resample(estimator, best, effort);
  // Not by gain: a model that its inliers leave undetermined spends that freedom on their noise.
  for (const model of estimator.rivals?.(best.model) ?? []) {
    const rival = optimised(model);
    if (rival && rival.support > best.support) best = rival;
  }
  return { best, trials, confidenceReached };
}
