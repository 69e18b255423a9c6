import { checkEnoughRows, loadColumns } from "../../data/load.js";
import type { Method } from "../../data/method.js";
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
import type { NumericTable } from "../../data/table.js";
import type { Points } from "../../data/points.js";
import { InputError, LimitError } from "../../errors.js";
import { findSpec } from "../../geometry/built-in.js";
import type { Fitted, Model } from "../../geometry/model.js";
import {
  MODEL_CHECKS,
  pointsTable,
  prepareModel,
  requireThreshold,
} from "../../geometry/prepare.js";
import { Evidence } from "../../search/evidence.js";
import { planSearch, SEARCH_CHECKS } from "../../search/options.js";
import { shuffledRows } from "../../search/shuffled-rows.js";
import { withScratch } from "../../wasm/scratch.js";
import { largestGroups } from "./assemble.js";
import { searchAutomatically } from "./auto.js";
import { Progress, type Hunt } from "./hunt.js";
import { checkLinkageLimits, searchByLinkage } from "./j-linkage.js";
import { searchByModes } from "./mode-seeking.js";
import { Scene } from "./scene.js";
import { searchSequentially } from "./sequential.js";
import type { MultiRansacMethod, MultiRansacOptions, MultiRansacResult } from "./types.js";

const MAX_TRIALS = 1_000_000;
/** A hypothesis takes time and memory in proportion to the columns. */
const MAX_TRIAL_VALUES = 50_000_000;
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

function checkMethod<P>(
  { rows, cols }: NumericTable,
  model: Model<P>,
  { method = "auto", maxTrials, keep, bandwidth }: Partial<MultiRansacOptions<P>>,
): void {
  if (method === "j-linkage") checkLinkageLimits(rows, maxTrials);
  if (maxTrials && maxTrials * cols > MAX_TRIAL_VALUES) {
    const limit = Math.floor(MAX_TRIAL_VALUES / cols);
    throw new LimitError(
      `maxTrials: received ${maxTrials}; the limit for ${cols} columns is ${limit}.`,
    );
  }
  if (method === "mean-shift" && !model.embed) {
    throw new InputError('model has no embed; expected one for the method "mean-shift".');
  }
  if (method !== "mean-shift" && (keep ?? bandwidth)) {
    throw new InputError(
      `method: received "${method}"; expected "mean-shift" with keep or bandwidth.`,
    );
  }
}

/** Finds every structure that the model describes, and how many there are. */
export function multiRansac<P>(
  points: Points,
  model: Model<P>,
  options: MultiRansacOptions<P>,
): MultiRansacResult<P> {
  const checked = checkOptions(options, CHECKS);
  const threshold = requireThreshold(checked);
  const { method = "auto", maxTrials, keep, bandwidth } = checked;
  const table = pointsTable(points, model);
  checkMethod(table, model, checked);

  return withScratch((scratch) => {
    const { data, dropped } = loadColumns(scratch, [table], checked.missing);
    const random = new Random(checked.seed ?? 0);
    const setting = { scratch, cols: data.cols, threshold, random };
    const prepared = prepareModel(model, setting, checked.accept);
    const { geometry } = prepared;
    checkEnoughRows(data.rows, geometry.minimalSize, table.rows);
    const { sampleSize } = planSearch(checked, geometry.minimalSize, data.rows);

    // Copies of a row would pass for a structure, unless one row is all that a model describes.
    const countsCopies = geometry.minimalSize === 1;
    const rows = shuffledRows(scratch, data, countsCopies, random);
    const views = countsCopies ? 0 : findSpec(model)?.spec.rows === "matches" ? 2 : 1;
    const nature = { views, scattersWidely: prepared.scattersWidely };
    const searched = new Evidence(scratch, geometry, rows);
    const scene = new Scene(searched, threshold, sampleSize, nature);
    const progress = new Progress(checked.onProgress);
    const { starts } = prepared.strategy;
    const hunt: Hunt = { scene, random, starts, sampleSize, maxTrials, progress };
    const embed = (fitted: Fitted): number[] => model.embed?.(prepared.params(fitted)) ?? [];
    let clustered: Fitted[] | undefined;
    if (method === "mean-shift") clustered = searchByModes(hunt, { keep, bandwidth, embed });
    else SEARCHES[method](hunt);

    const all = new Evidence(scratch, geometry, data);
    const models = scene.structures.map(({ model }) => prepared.published(model));
    const labels = new Int32Array(table.rows).fill(-1);
    const structures = largestGroups(all, models, threshold, checked).map(
      ({ model, inliers }, label) => {
        for (const row of restoreIndices(inliers, dropped)) labels[row] = label;
        return { params: prepared.params(model), inliers };
      },
    );
    const hypotheses = clustered
      ?.map(prepared.published)
      .map((model) => ({ params: prepared.params(model), support: all.count(model, threshold) }))
      .sort((a, b) => b.support - a.support);
    progress.finish();
    const kind = "multiRansac" as const;
    return makeResult({
      kind,
      structures,
      labels,
      dropped,
      threshold,
      ...(hypotheses && { hypotheses }),
    });
  });
}

export const multiRansacMethod: Method<"multiRansac"> = {
  kind: "multiRansac",
  title: "RANSAC for every structure",
  arguments: ["matrix", "model"],
  options: CHECKS,
};
