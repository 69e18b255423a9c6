// Turns the description of a built-in model into its public face, and finds it again from that.
import { plural } from "../../data/describe.js";
import { loadColumns } from "../../data/load.js";
import { Random } from "../../data/random.js";
import { matrixTable } from "../../data/table.js";
import { InputError, LimitError } from "../../errors.js";
import { listAllRows } from "../../wasm/columns.js";
import { unitScale } from "../../wasm/math.js";
import { withScratch } from "../../wasm/scratch.js";
import type { Evidence } from "../evidence.js";
import type { Geometry } from "../geometry.js";
import type { Effort } from "../loop.js";
import type { Values } from "./kernel-geometry.js";
import type { BuiltInModel, BuiltInName, Model, Setting } from "./model.js";

export interface Family<P, Name extends BuiltInName = BuiltInName> {
  readonly name: Name;
  /** The fewest columns, which is also the usual number. */
  readonly columns: number;
  /** The most columns, if it takes more than that. */
  readonly maxColumns?: number;
  /** What the columns are, for messages. */
  readonly layout: string;
  readonly scattersWidely?: boolean;
  readonly effort?: Effort;
  minimalSize(cols: number): number;
  geometry(setting: Setting): Geometry<Values> & { starts?(rows: Evidence<Values>): Values[] };
  toParams(values: Values): P;
  fromParams(params: P): Values;
  /** Rounds exactly as the kernel does, so that it reproduces a verdict. */
  readonly residual: (params: P, point: Float64Array) => number;
  readonly embed: (params: P) => number[];
}

/** Keyed by `fit`, so that a copy of a built-in model can still be told its sample size. */
const builtIns = new WeakMap<object, { model: object; family: unknown }>();

/** The family whose `fit` the model has, and whether the model is that family's own. */
export function findFamily<P>(model: Model<P>): { family: Family<P>; isOwn: boolean } | undefined {
  const found = builtIns.get(model.fit);
  return found && { family: found.family as Family<P>, isOwn: found.model === model };
}

export function checkColumns<P>(family: Family<P>, cols: number): void {
  const { name, columns, maxColumns, layout } = family;
  const received = `points has ${plural(cols, "column")}`;
  if (cols < columns || (cols > columns && maxColumns === undefined)) {
    const expected = `${maxColumns ? "at least " : ""}${columns} for ${name}Model (${layout})`;
    throw new InputError(`${received}; expected ${expected}.`);
  }
  if (maxColumns && cols > maxColumns) {
    throw new LimitError(`${received}; the limit for ${name}Model is ${maxColumns}.`);
  }
}

function fitPoints<P>(family: Family<P>, points: Float64Array[], start?: P): P | null {
  if (points?.length === 0) return null;
  const table = matrixTable(points, "points");
  const { rows, cols } = table;
  checkColumns(family, cols);
  if (rows < family.minimalSize(cols)) return null;
  return withScratch((scratch) => {
    const { data } = loadColumns(scratch, [table]);
    const geometry = family.geometry({ scratch, cols, threshold: Infinity, random: new Random(0) });
    const list = listAllRows(scratch, rows + geometry.minimalSize);
    const values =
      start === undefined
        ? geometry.fitSample(data, list, rows)
        : geometry.refit(data, list, rows, family.fromParams(start));
    return values && family.toParams(values);
  });
}

export function builtIn<P, Name extends BuiltInName>(
  family: Family<P, Name>,
): BuiltInModel<P, Name> {
  const model: BuiltInModel<P, Name> = Object.freeze({
    name: family.name,
    sampleSize: family.minimalSize(family.columns),
    fit: (points: Float64Array[]) => fitPoints(family, points),
    residual: family.residual,
    refine: (inliers: Float64Array[], params: P) => fitPoints(family, inliers, params),
    embed: family.embed,
  });
  builtIns.set(model.fit, { model, family });
  return model;
}

/** Squares between these neither overflow nor lose digits. */
const SAFE_SQUARES = [1e-280, 1e280];

/** The Euclidean length, in any units. */
export function lengthOf(vector: readonly number[]): number {
  let squares = 0;
  for (const value of vector) squares += value * value;
  if (!(squares < SAFE_SQUARES[0] || squares > SAFE_SQUARES[1])) return Math.sqrt(squares);
  const unit = unitScale(Math.max(...vector.map(Math.abs)));
  return Math.sqrt(vector.reduce((sum, value) => sum + value * unit * (value * unit), 0)) / unit;
}

export function dot(a: readonly number[], b: ArrayLike<number>): number {
  let sum = 0;
  for (let c = 0; c < a.length; c++) sum += a[c] * b[c];
  return sum;
}
