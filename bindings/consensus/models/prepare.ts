// What `ransac` and `multiRansac` share before they search: their checks, and the choice of geometry.
import { callback, numberWhere, reject, STREAM_CHECKS } from "../../data/options.js";
import { matrixTable, type Table } from "../../data/table.js";
import type { DataOptions, ProgressOptions } from "../../data/types.js";
import { NARROWEST_BAND } from "../../regression/linear-geometry.js";
import { acceptingOnly } from "../geometry.js";
import { checkColumns, findFamily, type Setting } from "./built-in.js";
import { checkModel, CustomGeometry, type Boxed } from "./custom.js";
import type { Values } from "./kernel-geometry.js";
import type { Model, Shape } from "./model.js";

export interface ModelOptions<P> extends DataOptions, ProgressOptions {
  /** The largest residual of an inlier, in the points' units. */
  threshold: number;
  /** Only models that pass are considered, the returned ones included. */
  accept?: (params: P) => boolean;
}

const THRESHOLD = "the largest residual of an inlier: a finite number above 0";

export const MODEL_CHECKS = {
  threshold: numberWhere((value) => value >= NARROWEST_BAND, THRESHOLD),
  accept: callback<(params: unknown) => boolean>(),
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

function unrestrictedShape<P>(model: Model<P>, setting: Setting): Shape<P> {
  const { family, isOwn } = findFamily(model) ?? {};
  if (family && isOwn) {
    const geometry = family.geometry(setting);
    return {
      geometry,
      params: (values: Values) => family.toParams(values),
      published: (values: Values) => family.fromParams(family.toParams(values)),
      start: geometry.start,
    };
  }
  const size = Math.max(model.sampleSize, family?.minimalSize(setting.cols) ?? 1);
  return {
    geometry: new CustomGeometry(setting.scratch, model, size),
    params: ({ params }: Boxed<P>) => params,
    published: (fitted) => fitted,
  };
}

export function prepareShape<P>(
  model: Model<P>,
  setting: Setting,
  accept?: (params: P) => boolean,
): Shape<P> {
  const shape = unrestrictedShape(model, setting);
  if (!accept) return shape;
  const passes = (fitted: object): boolean => accept(shape.params(fitted));
  return {
    ...shape,
    geometry: acceptingOnly(shape.geometry, passes),
    start(rows) {
      const fitted = shape.start?.(rows);
      return fitted && passes(fitted) ? fitted : null;
    },
  };
}
