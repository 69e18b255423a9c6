import { plural } from "../../data/describe.js";
import { judgeScores, type Detection } from "../../data/detection.js";
import type { SavedMethod } from "../../data/method.js";
import {
  checkOptions,
  flag,
  positiveNumber,
  STREAM_CHECKS,
  wholeNumber,
} from "../../data/options.js";
import { matrixTable, type NumericTable } from "../../data/table.js";
import type { DataOptions, Matrix, ProgressOptions } from "../../data/types.js";
import { InputError, LimitError } from "../../errors.js";
import { withScratch } from "../../wasm/scratch.js";
import { checkContamination, checkOneCut, chooseCut, type CutOptions } from "../cut.js";
import { defaultCut } from "./default-cut.js";
import { loadDistinct } from "./distinct-rows.js";
import { fitFactors } from "./fit.js";
import { MAX_NEIGHBORS, PointIndex } from "./point-index.js";
import { lofForm, makeLofScorer, type LofScorer } from "./scorer.js";

export interface LocalOutlierFactorOptions extends CutOptions, DataOptions, ProgressOptions {
  /** Distinct rows to compare each row with. By default 20, or under half of them if that is less. */
  neighbors?: number;
  /** Whether to divide each column by its spread first, for columns in unlike units. False by default. */
  scale?: boolean;
}

export type LocalOutlierFactor = LofScorer & Detection<"localOutlierFactor">;

const DEFAULT_NEIGHBORS = 20;
const MIN_DISTINCT_ROWS = 4;

/** With many columns every pair of rows is compared; with few, a tree passes over most. */
const FEW_COLUMNS = 10;
const MAX_ROWS = { few: 5_000_000, many: 200_000 };

const LOF_CHECKS = {
  ...STREAM_CHECKS,
  neighbors: wholeNumber(1, MAX_NEIGHBORS),
  scale: flag,
  contamination: checkContamination,
  threshold: positiveNumber,
};

function checkRowLimit({ rows, cols }: NumericTable): void {
  const limit = cols > FEW_COLUMNS ? MAX_ROWS.many : MAX_ROWS.few;
  if (rows <= limit) return;
  throw new LimitError(
    `X has ${rows} rows; the limit for localOutlierFactor with ${plural(cols, "column")} is ` +
      `${limit}. Fit on a sample and score the rest, or use isolationForest.`,
  );
}

function chooseNeighbors(distinct: number, asked?: number): number {
  if (distinct === 1) return 0;
  if (distinct < MIN_DISTINCT_ROWS) {
    throw new InputError(
      `X has ${distinct} distinct rows; expected at least ${MIN_DISTINCT_ROWS} to compare ` +
        "densities. Use madOutliers for so few values.",
    );
  }
  if (asked === undefined) return Math.min(DEFAULT_NEIGHBORS, (distinct - 1) >> 1);
  if (asked < distinct) return asked;
  throw new InputError(
    `neighbors: received ${asked}; expected fewer than the ${distinct} distinct rows.`,
  );
}

/** Scores rows by how much sparser they lie than their neighbours (Breunig and others, 2000). */
export function localOutlierFactor(
  X: Matrix,
  options?: LocalOutlierFactorOptions,
): LocalOutlierFactor {
  const checked = checkOptions(options, LOF_CHECKS);
  checkOneCut(checked);
  const table = matrixTable(X, "X");
  checkRowLimit(table);
  const { cols, names } = table;

  return withScratch((scratch) => {
    const distinct = loadDistinct(scratch, table, checked);
    const { count, points, units, scale, grid, copies, merged, dropped } = distinct;
    const size = { count, cols, neighbors: chooseNeighbors(count, checked.neighbors) };
    const index = new PointIndex(scratch, size);
    const order = index.build(points, copies, 1);
    const factors = scratch.reserveF64(count);
    const dimension = withScratch(() => {
      index.prepareForFit(points);
      return fitFactors(scratch, index, points, factors, checked.onProgress);
    });

    // From the points' order back to the distinct rows', and on to every copy.
    const rows = table.rows - dropped.length;
    const scores = { pointer: scratch.reserveF64(rows), rows };
    const distinctScores = scratch.reserveF64(count);
    const [byRow, byPoint] = [scratch.f64(distinctScores, count), scratch.f64(factors, count)];
    const rowOf = scratch.i32(order, count);
    for (let point = 0; point < count; point++) byRow[rowOf[point]] = byPoint[point];
    scratch.kernels.gatherRows(distinctScores, 0, 1, merged, rows, scores.pointer, 0);

    const threshold = chooseCut(scratch, scores, checked, () =>
      defaultCut(scratch, scores, points, size, dimension),
    );
    const kind = "localOutlierFactor";
    const state = {
      kind,
      ...size,
      names,
      threshold,
      units,
      scale,
      grid,
      block: index.detach(),
    } as const;
    return makeLofScorer(state, judgeScores(scratch, scores, threshold, dropped));
  });
}

export const lofMethod: SavedMethod<"localOutlierFactor", LofScorer> = {
  kind: "localOutlierFactor",
  title: "Local Outlier Factor",
  arguments: ["matrix"],
  options: LOF_CHECKS,
  command: { task: "detect", name: "lof", options: { scale: true } },
  model: lofForm,
};
