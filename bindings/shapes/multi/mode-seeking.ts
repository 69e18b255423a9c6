// The "mean-shift" method: good hypotheses of one structure crowd together in parameter space, so
// each mode there is a candidate (Subbarao and Meer, 2006).
import { reject } from "../../data/options.js";
import { isVector } from "../../data/table.js";
import type { Fitted } from "../../geometry/model.js";
import type { Evidence } from "../../search/evidence.js";
import { Landscape } from "../../stats/modes.js";
import { neighbourSpacing } from "../../stats/spacing.js";
import { dot, lengthOf } from "../../stats/vectors.js";
import { pushRows } from "../../wasm/columns.js";
import { withScratch } from "../../wasm/scratch.js";
import { trialsFor, type Hunt } from "./hunt.js";
import { drawHypotheses } from "./hypotheses.js";

const DEFAULT_KEEP = 100;
const DEFAULT_TRIALS = 10_000;
/** One structure may fill this share of the places while others wait, or the largest takes them all. */
const QUOTA = 1 / 16;
/** The default bandwidth is this many times the spacing of hypotheses where they crowd. */
const CROWDED_QUANTILE = 0.1;
const SPACINGS_PER_BANDWIDTH = 2;
/** A coordinate is redundant if the earlier ones leave less than this share of it. */
const REDUNDANT = 1e-12;

export interface ModeOptions {
  readonly keep?: number;
  readonly bandwidth?: number;
  embed(model: Fitted): number[];
}

/** The best-supported hypotheses, passing over those whose rows have had their quota. */
function keepBest(
  { scene }: Hunt,
  probe: Evidence<Fitted>,
  models: Fitted[],
  keep: number,
): Fitted[] {
  const ranked = models
    .map((model) => ({ model, support: probe.count(model, scene.threshold) }))
    .filter(({ support }) => support > 0)
    .sort((a, b) => b.support - a.support);

  const quota = Math.ceil(QUOTA * keep);
  const votes = new Int32Array(probe.rows);
  const kept: Fitted[] = [];
  const passedOver: Fitted[] = [];
  for (const { model } of ranked) {
    if (kept.length === keep) break;
    const rows = probe.scratch.i32(probe.listed, probe.list(model, scene.threshold));
    const isRedundant = 2 * rows.filter((row) => votes[row] >= quota).length > rows.length;
    (isRedundant ? passedOver : kept).push(model);
    if (!isRedundant) for (const row of rows) votes[row]++;
  }
  return kept.concat(passedOver).slice(0, keep);
}

function drawBest(hunt: Hunt, keep: number): Fitted[] {
  const probe = hunt.scene.probe();
  const cull = (models: Fitted[]): Fitted[] => keepBest(hunt, probe, models, keep);
  return cull(drawHypotheses(hunt, probe, trialsFor(hunt, DEFAULT_TRIALS), cull));
}

function checkEmbedding(point: number[], first: number[]): number[] {
  const values = isVector(point) ? Array.from(point) : [];
  if (values.length === 0 || values.length !== first.length || !values.every(Number.isFinite)) {
    reject("model.embed's result", point, "an array of finite numbers, always of one length");
  }
  return values;
}

/** Makes the coordinates uncorrelated and of equal spread, since a slope and an offset share no unit. */
function whiten(points: number[][]): number[][] {
  const axes: number[][] = [];
  for (let c = 0; c < points[0].length; c++) {
    const offsets = points.map((point) => point[c] - points[0][c]);
    const mean = offsets.reduce((sum, value) => sum + value) / points.length;
    let column = offsets.map((value) => value - mean);
    const before = lengthOf(column);
    for (const axis of axes) {
      const along = dot(axis, column);
      column = column.map((value, i) => value - along * axis[i]);
    }
    const length = lengthOf(column);
    if (length > REDUNDANT * before) axes.push(column.map((value) => value / length));
  }
  return points.map((_, i) => (axes.length > 0 ? axes.map((axis) => axis[i]) : [0]));
}

/** Returns the hypotheses that it clustered. */
export function searchByModes(hunt: Hunt, options: ModeOptions): Fitted[] {
  const { scene } = hunt;
  const kept = withScratch(() => drawBest(hunt, options.keep ?? DEFAULT_KEEP))
    .map((model) => ({ model, support: scene.all.count(model, scene.threshold) }))
    .sort((a, b) => b.support - a.support);
  const models = kept.map(({ model }) => model);
  if (models.length === 0) return models;
  const points = models.map(options.embed).map((point, _, [first]) => checkEmbedding(point, first));

  const labels = withScratch((scratch) => {
    const data = pushRows(scratch, options.bandwidth ? points : whiten(points));
    const bandwidth =
      options.bandwidth ??
      SPACINGS_PER_BANDWIDTH * neighbourSpacing(scratch, data, 1, CROWDED_QUANTILE);
    const weights = kept.map(({ support }) => support);
    const landscape = new Landscape(scratch, data, bandwidth, weights);
    return landscape.label(landscape.modes());
  });

  // `embed` has no inverse, so each mode is represented by the best hypothesis that belongs to it.
  models.forEach((model, index) => {
    if (labels.indexOf(labels[index]) === index) scene.offer(model);
  });
  scene.settle();
  return models;
}
