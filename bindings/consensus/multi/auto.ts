// The default method: greedy choice by contrast from a pool of hypotheses, drawn afresh from the
// unexplained rows until it yields nothing.
import { withScratch } from "../../wasm/scratch.js";
import type { Evidence } from "../evidence.js";
import { optimiseLocally } from "../loop.js";
import type { Fitted } from "../models/model.js";
import { MsacEstimator } from "../msac.js";
import { FLANK } from "./contrast.js";
import { drawHypotheses, PROBE_ROWS } from "./hypotheses.js";
import type { Job } from "./job.js";
import { addConsensus } from "./sequential.js";

const DEFAULT_TRIALS = 2000;
/** A pool is spent once this many of its best in a row have failed. */
const PATIENCE = 8;
/** The hypotheses that are optimised before one is chosen. */
const FINALISTS = 4;
/** What a row of even clutter gains, on average, if it is in the band. */
const CLUTTER_GAIN = 2 / 3;

/** How far a model's gain exceeds what its flanks predict, in rough standard deviations. */
function promiseOf(probe: Evidence<Fitted>, model: Fitted, threshold: number): number {
  const { inside, squares } = probe.tally(model, threshold);
  const near = probe.count(model, FLANK * threshold);
  const expected = (CLUTTER_GAIN * (near - inside)) / (FLANK - 1);
  return (inside - squares - expected - probe.geometry.minimalSize) / Math.sqrt(near + 1);
}

/** Offers the most promising of the pool until one is taken. Returns the rest, or null if none was. */
function addBest(job: Job, pool: Fitted[]): Fitted[] | null {
  const { scene, sampleSize, strategy } = job;
  const { threshold } = scene;
  const probe = scene.freeRows(PROBE_ROWS);
  if (probe.rows < sampleSize) return null;
  const estimator = new MsacEstimator(probe, threshold, sampleSize, scene.random);
  const rank = (models: Fitted[]): Fitted[] =>
    models
      .map((model) => ({ model, promise: promiseOf(probe, model, threshold) }))
      .filter(({ promise }) => promise > 0)
      .sort((a, b) => b.promise - a.promise)
      .map(({ model }) => model);
  const optimise = (model: Fitted): Fitted => {
    const score = estimator.score(model, 0);
    return score ? optimiseLocally(estimator, { model, ...score }, strategy.effort).model : model;
  };

  const ranked = rank(pool);
  for (let failures = 0; failures < PATIENCE && ranked.length > 0; failures++) {
    const [best] = rank(ranked.splice(0, FINALISTS).map(optimise));
    if (best && scene.offer(best)) return ranked;
  }
  return null;
}

export function searchAutomatically(job: Job): void {
  const { scene, maxTrials = DEFAULT_TRIALS } = job;
  const { structures } = scene;
  for (let before = -1; structures.length > before && structures.length < job.count;) {
    before = structures.length;
    let pool: Fitted[] | null = withScratch(() =>
      drawHypotheses(job, scene.freeRows(PROBE_ROWS), maxTrials),
    );
    while (pool) pool = withScratch(() => addBest(job, pool ?? []));
    if (structures.length === before) addConsensus(job);
    scene.settle();
  }
}
