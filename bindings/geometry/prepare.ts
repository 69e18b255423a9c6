// What `ransac` and `multiRansac` share before they search: their checks, and the choice of geometry.
import { numberWhere, predicate, reject, STREAM_CHECKS } from "../data/options.js";
import { pointTable } from "../data/points.js";
import type { NumericTable } from "../data/table.js";
import type { DataOptions, ProgressOptions } from "../data/types.js";
import { NARROWEST_BAND, type Evidence } from "../search/evidence.js";
import { acceptingOnly, type Geometry } from "../search/geometry.js";
import { generalEffort, trimmedStarts } from "../search/strategy.js";
import { checkColumns, findSpec } from "./built-in.js";
import { checkModel, CustomGeometry, type Boxed } from "./custom.js";
import type { Values } from "./kernel-geometry.js";
import type { Fitted, Model, PreparedModel, Setting } from "./model.js";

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
export function pointsTable<P>(points: unknown, model: Model<P>): NumericTable {
  checkModel(model);
  const table = pointTable(points, "points");
  const found = findSpec(model);
  if (found) checkColumns(found.spec, table.cols);
  found?.spec.checkWork?.(table.rows, table.cols);
  return table;
}

export function prepareModel<P>(
  model: Model<P>,
  setting: Setting,
  accept?: (params: P) => boolean,
): PreparedModel<P> {
  const found = findSpec(model);
  const spec = found?.isOwn ? found.spec : undefined;
  const hasOwnResidual = found !== undefined && found.spec.residual === model.residual;
  const size = Math.max(model.sampleSize, found?.spec.minimalSize(setting.cols) ?? 1);
  const geometry: Geometry<Fitted> & { starts?(rows: Evidence<Fitted>): Fitted[] } =
    spec?.geometry(setting) ?? new CustomGeometry(setting.scratch, model, size);
  const params = (fitted: Fitted): P =>
    spec ? spec.toParams(fitted as Values) : (fitted as Boxed<P>).params;
  const passes = (fitted: Fitted): boolean => !accept || accept(params(fitted));
  return {
    geometry: accept ? acceptingOnly(geometry, passes) : geometry,
    params,
    published: (fitted) => spec?.fromParams(params(fitted)) ?? fitted,
    scattersWidely: found?.spec.scattersWidely ?? false,
    rows: hasOwnResidual ? (found.spec.rows ?? "points") : undefined,
    directions: (hasOwnResidual && found.spec.directions?.(setting.cols)) || 1,
    strategy: {
      effort: spec?.effort ?? generalEffort(size),
      starts: (rows) => (geometry.starts ?? trimmedStarts)(rows).filter(passes),
    },
  };
}
