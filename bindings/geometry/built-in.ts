// Turns the description of a built-in model into its public face, and finds it again from that.
import { plural } from "../data/describe.js";
import { loadColumns } from "../data/load.js";
import { Random } from "../data/random.js";
import { matrixTable } from "../data/table.js";
import { InputError, LimitError } from "../errors.js";
import type { Evidence } from "../search/evidence.js";
import type { Geometry } from "../search/geometry.js";
import type { Effort } from "../search/loop.js";
import { listAllRows } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import type { Values } from "./kernel-geometry.js";
import type { BuiltInModel, Model, Setting } from "./model.js";

export interface ModelSpec<P, Name extends string = string> {
  readonly name: Name;
  /** The fewest columns, which is also the usual number. */
  readonly columns: number;
  /** The most columns, if it takes more than that. */
  readonly maxColumns?: number;
  /** Or the one other number that it takes. */
  readonly otherColumns?: number;
  /** What the columns are, for messages. */
  readonly layout: string;
  /** If the command is to offer it: its plural, and its columns' usual names, the preferred set first. */
  readonly command?: { readonly title: string; readonly axes: readonly (readonly string[])[] };
  readonly scattersWidely?: boolean;
  /** A row is a point, unless it is a match of two points, or X and y in unlike units. */
  readonly rows?: "matches" | "records";
  /** In how many directions a row can miss the model; 1 by default. */
  directions?(cols: number): number;
  /** Whether several models may fit a minimal sample, so that the public one needs a `solve`. */
  readonly hasSeveralSolutions?: boolean;
  readonly effort?: Effort;
  minimalSize(cols: number): number;
  /** Throws if a search of so many rows would take too long. */
  checkWork?(rows: number, cols: number): void;
  geometry(setting: Setting): Geometry<Values> & { starts?(rows: Evidence<Values>): Values[] };
  toParams(values: Values): P;
  fromParams(params: P): Values;
  /** Rounds exactly as the kernel does, so that it reproduces a verdict. */
  readonly residual: (params: P, point: Float64Array) => number;
  readonly embed: (params: P) => number[];
}

/** Keyed by `fit`, so that a copy of a built-in model can still be told its sample size. */
const builtIns = new WeakMap<object, { model: object; spec: unknown }>();

/** The spec whose `fit` the model has, and whether the model is that spec's own. */
export function findSpec<P>(model: Model<P>): { spec: ModelSpec<P>; isOwn: boolean } | undefined {
  const found = builtIns.get(model.fit);
  return found && { spec: found.spec as ModelSpec<P>, isOwn: found.model === model };
}

export function checkColumns<P>(spec: ModelSpec<P>, cols: number): void {
  const { name, columns, maxColumns, otherColumns, layout } = spec;
  if (cols === otherColumns) return;
  const received = `points has ${plural(cols, "column")}`;
  if (cols < columns || (cols > columns && maxColumns === undefined)) {
    const expected = maxColumns
      ? `at least ${columns}`
      : otherColumns
        ? `${columns} or ${otherColumns}`
        : columns;
    throw new InputError(`${received}; expected ${expected} for ${name}Model (${layout}).`);
  }
  if (maxColumns && cols > maxColumns) {
    throw new LimitError(`${received}; the limit for ${name}Model is ${maxColumns}.`);
  }
}

function fitPoints<P>(spec: ModelSpec<P>, points: Float64Array[], start?: P): P[] {
  if (points?.length === 0) return [];
  const table = matrixTable(points, "points");
  const { rows, cols } = table;
  checkColumns(spec, cols);
  if (rows < spec.minimalSize(cols)) return [];
  return withScratch((scratch) => {
    const { data } = loadColumns(scratch, [table]);
    const geometry = spec.geometry({ scratch, cols, threshold: Infinity, random: new Random(0) });
    const list = listAllRows(scratch, rows + geometry.minimalSize);
    const found =
      start === undefined
        ? geometry.solve(data, list, rows)
        : [geometry.refit(data, list, rows, spec.fromParams(start))];
    return found.flatMap((values) => (values ? [spec.toParams(values)] : []));
  });
}

export function builtIn<P, Name extends string>(spec: ModelSpec<P, Name>): BuiltInModel<P, Name> {
  const model: BuiltInModel<P, Name> = Object.freeze({
    name: spec.name,
    sampleSize: spec.minimalSize(spec.columns),
    fit: (points: Float64Array[]) => fitPoints(spec, points)[0] ?? null,
    ...(spec.hasSeveralSolutions && { solve: (points: Float64Array[]) => fitPoints(spec, points) }),
    residual: spec.residual,
    refine: (inliers: Float64Array[], params: P) => fitPoints(spec, inliers, params)[0] ?? null,
    embed: spec.embed,
  });
  builtIns.set(model.fit, { model, spec });
  return model;
}
