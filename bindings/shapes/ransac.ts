import { checkEnoughRows, loadColumns } from "../data/load.js";
import type { Method } from "../data/method.js";
import { checkOptions } from "../data/options.js";
import type { Points } from "../data/points.js";
import { Random } from "../data/random.js";
import { makeResult } from "../data/result.js";
import { judgeRows } from "../data/rows.js";
import { vectorTable } from "../data/table.js";
import type { Vector, Verdict } from "../data/types.js";
import type { Fitted, Model } from "../geometry/model.js";
import {
  MODEL_CHECKS,
  pointsTable,
  prepareModel,
  requireThreshold,
  type ModelOptions,
} from "../geometry/prepare.js";
import { Evidence } from "../search/evidence.js";
import { planSearch, SEARCH_CHECKS, type Search, type SearchOptions } from "../search/options.js";
import { rankedFinder } from "../search/ranked.js";
import { searchAtThreshold } from "../search/search.js";
import { columnPointer } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";

export interface RansacOptions<P> extends ModelOptions<P>, SearchOptions {
  /** A score for each row, such as a matcher's. The rows with the highest are sampled first. */
  quality?: Vector;
}

export interface RansacResult<P> extends Verdict, Search {
  readonly kind: "ransac";
  readonly params: P;
}

const CHECKS = { ...MODEL_CHECKS, ...SEARCH_CHECKS, quality: vectorTable };

/** Fits any model to the points that agree on one, and lists the rest as outliers. */
export function ransac<P>(
  points: Points,
  model: Model<P>,
  options: RansacOptions<P>,
): RansacResult<P> {
  const checked = checkOptions(options, CHECKS);
  const threshold = requireThreshold(checked);
  const table = pointsTable(points, model);

  return withScratch((scratch) => {
    const { quality, missing, seed = 0 } = checked;
    const { data: loaded, dropped } = loadColumns(
      scratch,
      quality ? [table, quality] : [table],
      missing,
    );
    const data = { ...loaded, cols: table.cols };
    const random = new Random(seed);
    const setting = { scratch, cols: data.cols, threshold, random };
    const prepared = prepareModel(model, setting, checked.accept);
    const { minimalSize } = prepared.geometry;
    checkEnoughRows(data.rows, minimalSize, table.rows);
    const plan = planSearch(checked, minimalSize, data.rows);

    const all = new Evidence(scratch, prepared.geometry, data);
    const find =
      quality && rankedFinder<Fitted>(scratch, data, columnPointer(data, data.cols), seed);
    const found = searchAtThreshold(all, threshold, plan, { ...prepared.strategy, find }, random);
    const residuals = all.residuals(prepared.published(found.model));
    return makeResult({
      kind: "ransac" as const,
      params: prepared.params(found.model),
      ...judgeRows(scratch, residuals, data.rows, threshold, dropped),
      ...found.search,
    });
  });
}

export const ransacMethod: Method<"ransac"> = {
  kind: "ransac",
  title: "RANSAC",
  arguments: ["matrix", "model"],
  options: CHECKS,
};
