import { describe, plural } from "../../data/describe.js";
import { judgeScores, type Detection } from "../../data/detection.js";
import { loadColumns } from "../../data/load.js";
import type { SavedMethod } from "../../data/method.js";
import { checkOptions, positiveNumber, SEED_CHECKS, STREAM_CHECKS } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { matrixTable, type Schema } from "../../data/table.js";
import type { DataOptions, Matrix, ProgressOptions, SeedOptions } from "../../data/types.js";
import { InputError, LimitError } from "../../errors.js";
import { madOf, medianOf, roundingAt } from "../../stats/summaries.js";
import { fitTail, sortedSample, valueAt } from "../../stats/tail.js";
import { columnPointer, type Column } from "../../wasm/columns.js";
import { withScratch, type Scratch } from "../../wasm/scratch.js";
import {
  checkContamination,
  checkOneCut,
  chooseCut,
  CUT_Z,
  TAIL_Z,
  type CutOptions,
} from "../cut.js";
import { standardiseRows } from "../standardise.js";
import { writeDistances, type Flat } from "./ellipsoid.js";
import { fitMcd, predictedDistance } from "./fast-mcd.js";
import { mahalanobisForm, makeMahalanobisScorer, type MahalanobisScorer } from "./scorer.js";

export type MahalanobisOptions = CutOptions & DataOptions & ProgressOptions & SeedOptions;

export type MahalanobisDetector = MahalanobisScorer & Detection<"mahalanobisOutliers">;

/** A step costs the square of the columns, for ten times as many rows. */
const MAX_COVARIANCE_COLUMNS = 256;
/** The estimate describes the majority, so any separate minority is outliers. */
const BREAKDOWN = 0.5;
const CHECKS = {
  ...STREAM_CHECKS,
  ...SEED_CHECKS,
  contamination: checkContamination,
  threshold: positiveNumber,
};

function refuseFlat({ dependent }: Flat, { names }: Schema): never {
  const listed = dependent.map((c) => (names ? describe(names[c]) : c)).join(", ");
  const problem =
    dependent.length > 1
      ? `columns ${listed} are linearly dependent`
      : `column ${listed} is constant`;
  throw new InputError(
    `The covariance is singular: in at least half of the rows, ${problem}. Leave ` +
      `${dependent.length > 1 ? "one of them" : "it"} out, or use findOutliers.`,
    { column: dependent.at(-1) },
  );
}

function checkShape({ cols }: Schema, rows: number): void {
  if (rows > cols + 1) return;
  throw new InputError(
    `X has ${plural(rows, "complete row")} for its ${plural(cols, "column")}; expected at least ` +
      `${cols + 2} to fit their covariance. Use fewer columns, or findOutliers.`,
  );
}

/** The further of two cuts: that for normal rows, and the tail model's of these rows' distances. */
function defaultCut(scratch: Scratch, distances: Column, cols: number, inliers: number): number {
  // The inliers were chosen for being close, which is worth less the more rows were left out.
  const normal = predictedDistance(cols, inliers - (distances.rows - inliers) / 2, CUT_Z);
  if (normal === Number.MAX_VALUE) {
    throw new InputError(
      `X has too few rows for a cut to be told from its ${plural(cols, "column")}. Pass threshold, or use findOutliers.`,
    );
  }
  const tail = fitTail(sortedSample(scratch, distances), BREAKDOWN);
  return Math.min(Math.max(normal, valueAt(tail, TAIL_Z)), Number.MAX_VALUE);
}

/** Scores rows by their distance from a robust centre, in units of a robust covariance. */
export function mahalanobisOutliers(X: Matrix, options?: MahalanobisOptions): MahalanobisDetector {
  const checked = checkOptions(options, CHECKS);
  checkOneCut(checked);
  const table = matrixTable(X, "X");
  const { cols, names } = table;
  checkShape(table, table.rows);
  if (cols > MAX_COVARIANCE_COLUMNS) {
    throw new LimitError(
      `X has ${cols} columns; the limit for mahalanobisOutliers is ${MAX_COVARIANCE_COLUMNS}.`,
    );
  }

  return withScratch((scratch) => {
    const { data, dropped } = loadColumns(scratch, [table], checked.missing);
    const { rows } = data;
    checkShape(table, rows);
    const columnAt = (c: number): Column => ({ pointer: columnPointer(data, c), rows });
    const origins = new Float64Array(cols).map((_, c) => medianOf(columnAt(c)));
    const factors = origins.map((origin, c) => {
      const spread = madOf(columnAt(c), origin);
      return spread > roundingAt(origin) ? 1 / spread : refuseFlat({ dependent: [c] }, table);
    });
    standardiseRows(scratch, { origins, factors }, data, data);

    const random = new Random(checked.seed ?? 0);
    const onFlat = (flat: Flat): never => refuseFlat(flat, table);
    const { ellipsoid, inliers } = fitMcd(scratch, data, random, onFlat, checked.onProgress);
    const scores = { pointer: scratch.reserveF64(rows), rows };
    writeDistances(ellipsoid, data, scores.pointer);
    const threshold = chooseCut(scratch, scores, checked, () =>
      defaultCut(scratch, scores, cols, inliers),
    );
    const state = {
      kind: "mahalanobisOutliers",
      cols,
      names,
      threshold,
      origins,
      factors,
      ...ellipsoid,
    } as const;
    return makeMahalanobisScorer(state, judgeScores(scratch, scores, threshold, dropped));
  });
}

export const mahalanobisMethod: SavedMethod<"mahalanobisOutliers", MahalanobisScorer> = {
  kind: "mahalanobisOutliers",
  title: "Robust Mahalanobis distance",
  arguments: ["matrix"],
  options: CHECKS,
  command: { task: "detect", name: "mahalanobis" },
  model: mahalanobisForm,
};
