import { fraction, SEED_CHECKS, wholeNumber } from "../data/options.js";
import type { OnProgress, SeedOptions } from "../data/types.js";
import { InputError } from "../errors.js";

export interface SearchOptions extends SeedOptions {
  /** Stop once a sample of inliers alone has been drawn with this probability; 0.999 by default. */
  confidence?: number;
  /** 100,000 by default, and fewer for a model that takes over 30 rows. */
  maxTrials?: number;
  /** The rows in each sample; by default the fewest that determine a model. */
  sampleSize?: number;
}

/** How a search went. */
export interface Search {
  /** The number of samples drawn. */
  readonly trials: number;
  /** The chance that one of them held inliers alone. */
  readonly confidenceReached: number;
  /** Whether that reached `confidence`. */
  readonly converged: boolean;
}

export const MAX_TRIALS = 100_000_000;
export const MAX_SAMPLE_SIZE = 10_000;
const DEFAULT_TRIALS = 100_000;
const DEFAULT_PATIENCE = 200;
/** A sample's fit costs about the cube of its rows, and large samples are hardly ever clean. */
const DEFAULT_WORK = DEFAULT_TRIALS * 30 ** 3;

function defaultTrials(minimalSize: number): number {
  const affordable = Math.floor(DEFAULT_WORK / (minimalSize * minimalSize * minimalSize));
  return Math.min(DEFAULT_TRIALS, Math.max(DEFAULT_PATIENCE, affordable));
}

export const SEARCH_CHECKS = {
  ...SEED_CHECKS,
  confidence: fraction,
  maxTrials: wholeNumber(1, MAX_TRIALS),
  sampleSize: wholeNumber(1, MAX_SAMPLE_SIZE),
};

/** Search options with their defaults filled in. */
export interface SearchPlan {
  readonly confidence: number;
  readonly maxTrials: number;
  readonly sampleSize: number;
  readonly patience?: number;
  readonly onProgress?: OnProgress;
}

export function planSearch(
  options: SearchOptions & { onProgress?: OnProgress },
  minimalSize: number,
  rows: number,
): SearchPlan {
  const { confidence = 0.999, maxTrials, sampleSize = minimalSize, onProgress } = options;
  if (sampleSize < minimalSize || sampleSize > rows) {
    throw new InputError(
      `sampleSize: received ${sampleSize}; expected from ${minimalSize}, which determines a ` +
        `model, to ${rows}, the number of usable rows.`,
    );
  }
  // Whoever asks for a number of trials gets them.
  const patience = maxTrials === undefined ? DEFAULT_PATIENCE : undefined;
  return {
    confidence,
    maxTrials: maxTrials ?? defaultTrials(minimalSize),
    sampleSize,
    patience,
    onProgress,
  };
}

/** The plan for a further search, once `trials` are spent. */
export function planAfter(plan: SearchPlan, trials: number): SearchPlan {
  const { maxTrials, onProgress } = plan;
  return {
    ...plan,
    maxTrials: maxTrials - trials,
    onProgress: onProgress && ((done, total) => onProgress(trials + done, trials + total)),
  };
}

/** Makes the last progress call, and returns the public account of the search. */
export function finishSearch(plan: SearchPlan, trials: number, confidenceReached: number): Search {
  plan.onProgress?.(trials, trials);
  return { trials, confidenceReached, converged: confidenceReached >= plan.confidence };
}
