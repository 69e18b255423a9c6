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
export const DEFAULT_CONFIDENCE = 0.999;
const DEFAULT_TRIALS = 100_000;
const DEFAULT_PATIENCE = 200;
/** The patience itself is cut once its samples cost as much as this many of a usual size. */
const MOST_PATIENCE_COST = 750_000;
/** Past this many rows, a sample is hardly ever clean, and its fit costs about their cube. */
const LARGE_SAMPLE = 30;

const cube = (size: number): number => size * size * size;

/** As many of `trials` as cost no more than they would with samples of a usual size. */
export function affordable(trials: number, minimalSize: number): number {
  const cost = cube(minimalSize) / cube(LARGE_SAMPLE);
  return Math.min(trials, Math.floor(trials / cost));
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
  const {
    confidence = DEFAULT_CONFIDENCE,
    maxTrials,
    sampleSize = minimalSize,
    onProgress,
  } = options;
  if (sampleSize < minimalSize || sampleSize > rows) {
    throw new InputError(
      `sampleSize: received ${sampleSize}; expected from ${minimalSize}, which determines a ` +
        `model, to ${rows}, the number of usable rows.`,
    );
  }
  const fewest = Math.min(DEFAULT_PATIENCE, affordable(MOST_PATIENCE_COST, minimalSize) + 1);
  // Whoever asks for a number of trials gets them.
  const patience = maxTrials === undefined ? DEFAULT_PATIENCE : undefined;
  return {
    confidence,
    maxTrials: maxTrials ?? Math.max(fewest, affordable(DEFAULT_TRIALS, minimalSize)),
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
