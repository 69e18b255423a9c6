import { exp, log } from "../wasm/math.js";

interface Sampling {
  readonly rows: number;
  readonly sampleSize: number;
}

/**
 * The chance that a sample holds inliers alone. Rows are drawn without replacement, which
 * the usual support^sampleSize would flatter on small data.
 */
export function chanceOfClean(support: number, { rows, sampleSize }: Sampling): number {
  const inliers = Math.round(support * rows);
  let clean = 1;
  for (let i = 0; i < sampleSize; i++) clean *= Math.max(0, inliers - i) / (rows - i);
  return clean;
}

function logChanceOfMiss(support: number, sampling: Sampling): number {
  const clean = chanceOfClean(support, sampling);
  return clean < 1e-8 ? -clean : log(1 - clean);
}

/** How many samples it takes to draw one of inliers alone, with the given confidence. */
export function trialsNeeded(confidence: number, support: number, sampling: Sampling): number {
  const logMiss = logChanceOfMiss(support, sampling);
  return logMiss < 0 ? Math.floor(log(1 - confidence) / logMiss) + 1 : Infinity;
}

/** The chance that `trials` samples included one of inliers alone. */
export function confidenceAfter(trials: number, support: number, sampling: Sampling): number {
  return trials > 0 ? 1 - exp(trials * logChanceOfMiss(support, sampling)) : 0;
}
