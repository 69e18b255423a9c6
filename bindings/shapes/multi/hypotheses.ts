import type { Fitted } from "../../geometry/model.js";
import type { Evidence } from "../../search/evidence.js";
import { TRIALS_PER_REPORT } from "../../search/loop.js";
import { Sampler } from "../../search/sampling.js";
import { Distances } from "../../stats/distances.js";
import { readRow } from "../../wasm/columns.js";
import type { Hunt } from "./hunt.js";

/** Finding a neighbourhood costs more than a fit, so it serves several samples. */
const SAMPLES_PER_NEIGHBOURHOOD = 4;
/** Few enough hypotheses for a small heap. */
const TRIALS_PER_CULL = 10_000;

/**
 * Fits `trials` samples. Half are uniform. Half are of neighbours, who are far likelier to share a
 * structure (Myatt and others, 2002), in neighbourhoods of every scale. In a long run, `cull` thins
 * the models so far from time to time, so that memory does not grow with the trials.
 */
export function drawHypotheses(
  hunt: Hunt,
  probe: Evidence<Fitted>,
  trials: number,
  cull?: (models: Fitted[]) => Fitted[],
): Fitted[] {
  const { sampleSize, scene, random } = hunt;
  const { scratch, data, rows } = probe;
  if (rows < sampleSize) return [];
  const sampler = new Sampler(probe, sampleSize, random);
  const distances = new Distances(scratch, data, scene.threshold);
  const sizes = [2 * sampleSize];
  for (let size = 2 * sizes[0]; 2 * size <= rows; size *= 2) sizes.push(size);

  const report = hunt.progress.step();
  let models: Fitted[] = [];
  for (let trial = 0, neighbours = 0; trial < trials; trial++) {
    if (trial % TRIALS_PER_REPORT === 0) report(trial, trials);
    if (cull && trial % TRIALS_PER_CULL === 0) models = cull(models);
    if (trial % (2 * SAMPLES_PER_NEIGHBOURHOOD) === 1) {
      distances.from(readRow(scratch, data, random.below(rows)));
      neighbours = distances.within(distances.radiusHolding(sizes[random.below(sizes.length)]));
    }
    const solutions =
      trial % 2 ? sampler.hypothesiseAmong(distances.listed, neighbours) : sampler.hypothesise();
    models.push(...solutions);
  }
  return models;
}
