import { loadColumns } from "../../data/load.js";
import {
  checkOptions,
  oneOf,
  positiveNumber,
  SEED_CHECKS,
  wholeNumber,
} from "../../data/options.js";
import { Random } from "../../data/random.js";
import { makeResult } from "../../data/result.js";
import { restoreIndices } from "../../data/rows.js";
import type { Matrix, SeedOptions } from "../../data/types.js";
import { InputError } from "../../errors.js";
import { checkEnoughRows } from "../../regression/problem.js";
import { withScratch } from "../../wasm/scratch.js";
import { Evidence } from "../evidence.js";
import type { Fitted, Model } from "../models/model.js";
import {
  MODEL_CHECKS,
  pointsTable,
  prepareShape,
  requireThreshold,
  type ModelOptions,
} from "../models/prepare.js";
import { planSearch, SEARCH_CHECKS } from "../options.js";
import { searchAutomatically } from "./auto.js";
import { shuffledRows } from "./distinct.js";
import { checkLinkageLimits, searchByLinkage } from "./j-linkage.js";
import type { Job } from "./job.js";
import { labelRows } from "./labels.js";
import { searchByModes } from "./mode-seeking.js";
import { Scene } from "./scene.js";
import { searchSequentially } from "./sequential.js";

export type MultiRansacMethod = "auto" | "sequential" | "mean-shift" | "j-linkage";

export interface MultiRansacOptions<P> extends ModelOptions<P>, SeedOptions {
  /** `"auto"` by default. */
  method?: MultiRansacMethod;
  /** The most structures to return. */
  count?: number;
  /** The fewest rows that a structure may have. */
  minInliers?: number;
  /** The samples drawn in each round of the search. The default depends on the method. */
  maxTrials?: number;
  /** The rows in each sample; by default the fewest that determine a model. */
  sampleSize?: number;
  /** For `"mean-shift"`: how many hypotheses to cluster; 100 by default. */
  keep?: number;
  /** For `"mean-shift"`: the window's radius, in the units of `embed`. By default, from the data. */
  bandwidth?: number;
}

export interface Structure<P> {
  readonly params: P;
  /** Row indices from 0, ascending. */
  readonly inliers: number[];
}

export interface Hypothesis<P> {
  readonly params: P;
  /** The number of rows within the threshold. */
  readonly support: number;
}

export interface MultiRansacResult<P> {
  readonly kind: "multiRansac";
  /** Disjoint, and largest first. */
  readonly structures: Structure<P>[];
  /** For each row, an index into `structures`, or -1. */
  readonly labels: Int32Array;
  readonly dropped: number[];
  readonly threshold: number;
  /** Those that `"mean-shift"` clustered, best first. */
  readonly hypotheses?: Hypothesis<P>[];
}

const MAX_TRIALS = 1_000_000;
const DEFAULT_KEEP = 100;
const MAX_KEEP = 10_000;
const CHECKS = {
  ...MODEL_CHECKS,
  ...SEED_CHECKS,
  method: oneOf<MultiRansacMethod>("auto", "sequential", "mean-shift", "j-linkage"),
  count: wholeNumber(1),
  minInliers: wholeNumber(1),
  maxTrials: wholeNumber(1, MAX_TRIALS),
  sampleSize: SEARCH_CHECKS.sampleSize,
  keep: wholeNumber(1, MAX_KEEP),
  bandwidth: positiveNumber,
};
const SEARCHES = {
  auto: searchAutomatically,
  sequential: searchSequentially,
  "j-linkage": searchByLinkage,
};

/** Finds every structure that the model describes, and how many there are. */
export function multiRansac<P>(
  points: Matrix,
  model: Model<P>,
  options: MultiRansacOptions<P>,
): MultiRansacResult<P> {
  const checked = checkOptions(options, CHECKS);
  const threshold = requireThreshold(checked);
  const { method = "auto", count = Infinity, minInliers = 1, maxTrials, onProgress } = checked;
  const table = pointsTable(points, model);
  if (method === "j-linkage") checkLinkageLimits(table.rows, maxTrials);
  if (method === "mean-shift" && !model.embed) {
    throw new InputError('model has no embed; expected one for the method "mean-shift".');
  }
  if (method !== "mean-shift" && (checked.keep ?? checked.bandwidth)) {
    throw new InputError(
      `method: received "${method}"; expected "mean-shift" with keep or bandwidth.`,
    );
  }

  return withScratch((scratch) => {
    const { data, dropped } = loadColumns(scratch, [table], checked.missing);
    const random = new Random(checked.seed ?? 0);
    const setting = { scratch, cols: data.cols, threshold, random };
    const shape = prepareShape(model, setting, checked.accept);
    const { geometry } = shape;
    checkEnoughRows(data.rows, geometry.minimalSize, table.rows);
    const { sampleSize } = planSearch(checked, geometry.minimalSize, data.rows);
    const distinct = shuffledRows(scratch, data, geometry.minimalSize === 1, random);
    const scene = new Scene(new Evidence(scratch, geometry, distinct), threshold, random);
    let done = 0;
    const report = (): void => onProgress?.(done++, done + 1);
    const job: Job = { scene, strategy: shape.strategy, sampleSize, maxTrials, count, report };

    let kept;
    if (method === "mean-shift") {
      const embed = (fitted: Fitted): number[] => model.embed?.(shape.params(fitted)) ?? [];
      kept = searchByModes(job, {
        keep: checked.keep ?? DEFAULT_KEEP,
        bandwidth: checked.bandwidth,
        embed,
      });
    } else SEARCHES[method](job);

    const all = new Evidence(scratch, geometry, data);
    let models = scene.structures.map((structure) => structure.model);
    for (;;) {
      const groups = models.map((fitted) => ({ fitted, inliers: [] as number[] }));
      labelRows(all, models.map(shape.published), threshold).forEach((label, row) =>
        groups[label]?.inliers.push(row),
      );
      groups.sort((a, b) => b.inliers.length - a.inliers.length);
      if (groups.length > count || groups.some(({ inliers }) => inliers.length < minInliers)) {
        models = groups.slice(0, -1).map(({ fitted }) => fitted);
        continue;
      }
      const labels = new Int32Array(table.rows).fill(-1);
      const structures = groups.map(({ fitted, inliers }, label) => {
        for (const row of restoreIndices(inliers, dropped)) labels[row] = label;
        return { params: shape.params(fitted), inliers };
      });
      onProgress?.(done + 1, done + 1);
      const hypotheses = kept?.map(({ model, support }) => ({
        params: shape.params(model),
        support,
      }));
      return makeResult({
        kind: "multiRansac" as const,
        structures,
        labels,
        dropped,
        threshold,
        ...(hypotheses && { hypotheses }),
      });
    }
  });
}
