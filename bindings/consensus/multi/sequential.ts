import { withScratch } from "../../wasm/scratch.js";
import { findConsensus } from "../loop.js";
import { MsacEstimator } from "../msac.js";
import type { Job } from "./job.js";

const DEFAULT_TRIALS = 20_000;
const CONFIDENCE = 0.999;
/** The stopping rule trusts any clean sample, though one of close points can miss its structure. */
const MIN_TRIALS = 100;

/** Runs the consensus loop on the free rows. Returns whether its best model was a structure. */
export function addConsensus(job: Job): boolean {
  const { scene, sampleSize, strategy, maxTrials = DEFAULT_TRIALS } = job;
  const best = withScratch(() => {
    const free = scene.freeRows();
    if (free.rows < sampleSize) return null;
    const estimator = new MsacEstimator(free, scene.threshold, sampleSize, scene.random);
    return findConsensus(estimator, {
      confidence: CONFIDENCE,
      minTrials: MIN_TRIALS,
      maxTrials,
      effort: strategy.effort,
      starts: strategy.start && [strategy.start(estimator.probe)],
      onProgress: (done, total) => job.report(done / total),
    }).best;
  });
  return best !== null && scene.offer(best.model);
}

/** Fit, remove the inliers, and repeat until the best model is one that chance could explain. */
export function searchSequentially(job: Job): void {
  while (job.scene.structures.length < job.count && addConsensus(job));
  job.scene.settle();
}
