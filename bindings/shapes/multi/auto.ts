// The default method: greedy choice by contrast from a pool of hypotheses, drawn afresh from the
// free rows until it yields nothing.
import { withScratch } from "../../wasm/scratch.js";
import type { Evidence } from "../../search/evidence.js";
import { optimiseLocally } from "../../search/loop.js";
import type { Fitted } from "../../geometry/model.js";
import { generalEffort, SMALL_SAMPLE } from "../../search/strategy.js";
import { MsacEstimator } from "../../search/msac.js";
import { affordable } from "../../search/options.js";
import { Sampler } from "../../search/sampling.js";
import { CORE, FLANK } from "./contrast.js";
import { drawHypotheses } from "./hypotheses.js";
import { PATIENCE, trialsFor, type Hunt } from "./hunt.js";
import { bestOfFreeRows } from "./sequential.js";

const DEFAULT_TRIALS = 2000;
/** The hypotheses that are optimised before one is chosen. */
const FINALISTS = 4;
/** The samples that are then drawn from the rows of the best. */
const INNER_TRIALS = 64;
/** In cores. The usual, wider sweep would carry a model over to its neighbours. */
const SWEEP = [6, 3];

/** How far a model's gain exceeds what its flanks predict, relative to the counting noise. */
function promiseOf(probe: Evidence<Fitted>, model: Fitted, band: number): number {
  const { inside, squares } = probe.tally(model, band);
  const near = probe.count(model, FLANK * band);
  const expected = (near - inside) / (FLANK - 1);
  return (inside - squares - expected - probe.geometry.minimalSize) / Math.sqrt(near + 1);
}

interface Hopeful {
  readonly model: Fitted;
  /** When it was last judged. */
  readonly promise: number;
}

const byPromise = (hopefuls: Hopeful[]): Hopeful[] =>
  hopefuls.filter(({ promise }) => promise > 0).sort((a, b) => b.promise - a.promise);

/**
 * Taking a structure's rows seldom raises another's promise. So the ranked pool is judged anew only
 * until its finalists beat all that the rest once promised (Minoux, 1978).
 */
function rerank(pool: Hopeful[], judge: (model: Fitted) => Hopeful): Hopeful[] {
  let fresh: Hopeful[] = [];
  let next = 0;
  while (next < pool.length && !(fresh[FINALISTS - 1]?.promise >= pool[next].promise)) {
    const batch = pool.slice(next, (next = 2 * (next + FINALISTS)));
    fresh = byPromise(fresh.concat(batch.map(({ model }) => judge(model))));
  }
  return byPromise(fresh.concat(pool.slice(next)));
}

/** Takes the pool's finalists out. Returns the rest, and the best of those optimised. */
function takeBest({ scene, sampleSize, random }: Hunt, pool: Hopeful[]): [Hopeful[], Fitted?] {
  const probe = scene.probe();
  if (probe.rows < sampleSize) return [[]];
  const band = CORE * scene.threshold;
  const estimator = new MsacEstimator(probe, band, sampleSize, random);
  const effort = { ...generalEffort(probe.geometry.minimalSize), sweep: SWEEP };
  const judge = (model: Fitted): Hopeful => ({ model, promise: promiseOf(probe, model, band) });
  const optimise = ({ model }: Hopeful): Hopeful => {
    const score = estimator.score(model, 0);
    return judge(score ? optimiseLocally(estimator, { model, ...score }, effort).model : model);
  };

  const ranked = rerank(pool, judge);
  const [leader] = byPromise(ranked.splice(0, FINALISTS).map(optimise));
  if (!leader) return [ranked];
  // The leader may straddle two structures, and no refit would leave it. Samples of its rows do.
  const near = probe.list(leader.model, scene.threshold);
  const sampler = new Sampler(probe, sampleSize, random);
  const trials = near < sampleSize ? 0 : affordable(INNER_TRIALS, sampleSize);
  const samples = Array.from({ length: trials }, () =>
    sampler.hypothesiseAmong(probe.listed, near),
  );
  const rivals = byPromise(samples.flat().map(judge)).slice(0, FINALISTS).map(optimise);
  return [ranked, byPromise([leader, ...rivals])[0].model];
}

/** Of very many trials, only as many as a usual pool holds are carried along. */
function drawPool(hunt: Hunt): Hopeful[] {
  const probe = hunt.scene.probe();
  const band = CORE * hunt.scene.threshold;
  const cull = (models: Fitted[]): Fitted[] =>
    byPromise(models.map((model) => ({ model, promise: promiseOf(probe, model, band) })))
      .slice(0, DEFAULT_TRIALS)
      .map(({ model }) => model);
  const models = drawHypotheses(hunt, probe, trialsFor(hunt, DEFAULT_TRIALS), cull);
  return models.map((model) => ({ model, promise: Infinity }));
}

/** Returns whether it added a structure. */
function searchOnePool(hunt: Hunt): boolean {
  const { scene } = hunt;
  const before = scene.structures.length;
  let pool = withScratch(() => drawPool(hunt));
  for (let failures = 0; failures < PATIENCE && pool.length > 0;) {
    // Large samples of a pool are clean only among neighbours, and their models fit only a part.
    const whole =
      failures === 0 &&
      hunt.sampleSize > SMALL_SAMPLE &&
      bestOfFreeRows(hunt, CORE * scene.threshold);
    if (whole) pool.unshift({ model: whole, promise: Infinity });
    const [rest, best] = withScratch(() => takeBest(hunt, pool));
    pool = rest;
    failures = best && scene.offer(best) ? 0 : failures + 1;
  }
  return scene.structures.length > before;
}

export function searchAutomatically(hunt: Hunt): void {
  const { scene } = hunt;
  const { structures } = scene;
  for (let before = -1; structures.length > before;) {
    before = structures.length;
    // Settling refits every structure, so it waits until they have doubled or a pool yields nothing.
    while (searchOnePool(hunt) && structures.length < 2 * before);
    scene.settle();
    // The loop draws far more samples, which a model with many unknowns needs.
    const last = structures.length <= before && bestOfFreeRows(hunt, scene.threshold);
    if (last && scene.offer(last)) scene.settle();
  }
}
