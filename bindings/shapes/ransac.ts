import { checkEnoughRows, loadColumns } from "../data/load.js";
import type { Method } from "../data/method.js";
import { checkOptions, numberWhere, type Check } from "../data/options.js";
import type { Points } from "../data/points.js";
import { Random } from "../data/random.js";
import { makeResult } from "../data/result.js";
import { judgeRows, readValues } from "../data/rows.js";
import { vectorTable } from "../data/table.js";
import type { Vector, Verdict } from "../data/types.js";
import type { Fitted, Model } from "../geometry/model.js";
import { MODEL_CHECKS, pointsTable, prepareModel, type ModelOptions } from "../geometry/prepare.js";
import { Evidence, NARROWEST_BAND } from "../search/evidence.js";
import { planSearch, SEARCH_CHECKS, type Search, type SearchOptions } from "../search/options.js";
import { rankedFinder } from "../search/ranked.js";
import { columnPointer, sliceColumns } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import { findAtThreshold } from "./consensus.js";
import { extentOf } from "./extent.js";
import { findWithoutThreshold } from "./no-threshold.js";
import { rivalsFromOutliers } from "./undetermined.js";

export interface RansacOptions<P> extends Omit<ModelOptions<P>, "threshold">, SearchOptions {
  /** The largest residual of an inlier, in the points' units. `"auto"`, the default, estimates it. */
  threshold?: number | "auto";
  /** A score for each row, such as a matcher's. The rows with the highest are sampled first. */
  quality?: Vector;
}

export interface RansacResult<P> extends Verdict, Search {
  readonly kind: "ransac";
  readonly params: P;
  /** Each row's distance from the model; `NaN` for a dropped one. */
  readonly residuals: Float64Array<ArrayBuffer>;
  /** The standard deviation of the inliers' noise, in each direction that the residual measures. */
  readonly scale: number;
}

const numericThreshold = numberWhere(
  (value) => value >= NARROWEST_BAND,
  'a finite number above 0, or "auto"',
);
const threshold: Check<number | "auto"> = (value, name) =>
  value === "auto" ? value : numericThreshold(value, name);
const CHECKS = { ...MODEL_CHECKS, threshold, ...SEARCH_CHECKS, quality: vectorTable };

/** The kernels need only the order of the threshold. An unknown one is about this share of the spread. */
const TYPICAL_SHARE = 1e-3;

/** Fits any model to the points that agree on one, and lists the rest as outliers. */
export function ransac<P>(
  points: Points,
  model: Model<P>,
  options?: RansacOptions<P>,
): RansacResult<P> {
  const table = pointsTable(points, model);
  const checked = checkOptions(options, CHECKS);
  const { threshold: rule = "auto" } = checked;

  return withScratch((scratch) => {
    const { quality, missing, seed = 0 } = checked;
    const { data: loaded, dropped } = loadColumns(
      scratch,
      quality ? [table, quality] : [table],
      missing,
    );
    const data = sliceColumns(loaded, 0, table.cols);
    const random = new Random(seed);
    const order = rule === "auto" ? TYPICAL_SHARE * extentOf(data, true).spread || 1 : rule;
    const setting = { scratch, cols: data.cols, threshold: order, random };
    const prepared = prepareModel(model, setting, checked.accept);
    const { minimalSize } = prepared.geometry;
    checkEnoughRows(data.rows, minimalSize, table.rows);
    const plan = planSearch(checked, minimalSize, data.rows);

    if (prepared.rows === "points" || prepared.rows === "matches") {
      prepared.geometry.rivals ??= rivalsFromOutliers;
    }
    const all = new Evidence(scratch, prepared.geometry, data);
    const find =
      quality && rankedFinder<Fitted>(scratch, data, columnPointer(data, data.cols), seed);
    if (find) prepared.strategy.find = find;
    const job = { prepared, plan, random };
    const found =
      rule === "auto" ? findWithoutThreshold(all, job) : findAtThreshold(all, rule, job);

    const { threshold } = found;
    const published = prepared.published(found.model);
    const { inside, squares } = all.tally(published, threshold);
    const freedom = (inside - minimalSize) * prepared.directions;
    const residuals = { pointer: all.residuals(published), rows: data.rows };
    const fields = { kind: "ransac" as const, params: prepared.params(found.model) };
    const verdict = judgeRows(scratch, residuals.pointer, data.rows, threshold, dropped);
    const errors = {
      residuals: readValues(scratch, residuals, dropped),
      scale: freedom > 0 ? threshold * Math.sqrt(squares / freedom) : 0,
    };
    return makeResult(Object.assign(fields, verdict, errors, found.search));
  });
}

export const ransacMethod: Method<"ransac"> = {
  kind: "ransac",
  title: "RANSAC",
  arguments: ["matrix", "model"],
  options: CHECKS,
};
