// What `ransac` and `multiRansac` share before they search: their checks, and the choice of geometry.
import { predicate, numberWhere, reject, STREAM_CHECKS } from "../../data/options.js";
import { matrixTable, type Table } from "../../data/table.js";
import type { DataOptions, ProgressOptions } from "../../data/types.js";
import { NARROWEST_BAND } from "../../regression/linear-geometry.js";
import type { Evidence } from "../evidence.js";
import { acceptingOnly, type Geometry } from "../geometry.js";
import { checkColumns, findFamily } from "./built-in.js";
import { checkModel, CustomGeometry, type Boxed } from "./custom.js";
import type { Values } from "./kernel-geometry.js";
import type { Fitted, Model, Setting, Shape } from "./model.js";
import { generalEffort, trimmedStarts } from "./strategy.js";

export interface ModelOptions<P> extends DataOptions, ProgressOptions {
  /** The largest residual of an inlier, in the points' units. */
  threshold: number;
  /** Only models that pass are considered, the returned ones included. */
  accept?: (params: P) => boolean;
}

const THRESHOLD = "the largest residual of an inlier: a finite number above 0";

export const MODEL_CHECKS = {
  threshold: numberWhere((value) => value >= NARROWEST_BAND, THRESHOLD),
  accept: predicate<unknown>(),
  ...STREAM_CHECKS,
};

export function requireThreshold({ threshold }: { threshold?: number }): number {
  return threshold ?? reject("threshold", threshold, THRESHOLD);
}

/** The points' table, once it is known to suit the model. */
export function pointsTable<P>(points: unknown, model: Model<P>): Table {
  checkModel(model);
  const table = matrixTable(points, "points");
  const found = findFamily(model);
  if (found) checkColumns(found.family, table.cols);
  return table;
}

export function prepareShape<P>(
  model: Model<P>,
  setting: Setting,
  accept?: (params: P) => boolean,
): Shape<P> {
  const found = findFamily(model);
  const family = found?.isOwn ? found.family : undefined;
  const size = Math.max(model.sampleSize, found?.family.minimalSize(setting.cols) ?? 1);
  const geometry: Geometry<Fitted> & { starts?(rows: Evidence<Fitted>): Fitted[] } =
    family?.geometry(setting) ?? new CustomGeometry(setting.scratch, model, size);
  const params = (fitted: Fitted): P =>
    family ? family.toParams(fitted as Values) : (fitted as Boxed<P>).params;
  const passes = (fitted: Fitted): boolean => !accept || accept(params(fitted));
  return {
    geometry: accept ? acceptingOnly(geometry, passes) : geometry,
    params,
    published: (fitted) => family?.fromParams(params(fitted)) ?? fitted,
    scattersWidely: found?.family.scattersWidely ?? false,
    strategy: {
      effort: family?.effort ?? generalEffort(size),
      starts: (rows) => (geometry.starts ?? trimmedStarts)(rows).filter(passes),
    },
  };
}
