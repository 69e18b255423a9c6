// The input that all regressions share: X, y, and optional weights, as one matrix.
import { checkEnoughRows, loadColumns } from "../data/load.js";
import { flag, STREAM_CHECKS, type Check } from "../data/options.js";
import { matrixTable, vectorTable, type NumericTable, type Schema } from "../data/table.js";
import type { DataOptions, Missing, ProgressOptions, Vector } from "../data/types.js";
import { InputError } from "../errors.js";
import { LeastSquares } from "../geometry/linear/least-squares.js";
import { checkRobustWork } from "../geometry/linear/work.js";
import { columnPointer, gatherRows, listAllRows, type Columns } from "../wasm/columns.js";
import { unitScale } from "../wasm/math.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";

export interface RegressionOptions extends DataOptions, ProgressOptions {
  /** True by default. */
  fitIntercept?: boolean;
  /** One for each row, none negative. A row of weight 0 has no influence. */
  weights?: Vector;
}

export interface Weights {
  readonly table: NumericTable;
  /** The power of two that brings the largest weight near 1. */
  readonly scale: number;
  /** Whether the heaviest rows could hide the lightest from float64. */
  readonly isStiff: boolean;
}

const STIFF_RATIO = 1e12;

const checkWeights: Check<Weights> = (value, name) => {
  const table = vectorTable(value, name);
  const [weights] = table.data;
  let largest = 0;
  let least = Infinity;
  for (let row = 0; row < weights.length; row++) {
    const weight = weights[row];
    if (typeof weight !== "number") continue;
    if (weight < 0) {
      const message = `${name}, row ${row}: received ${weight}; expected at least 0.`;
      throw new InputError(message, { row, column: 0 });
    }
    if (weight > largest) largest = weight;
    if (weight > 0 && weight < least) least = weight;
  }
  return { table, scale: unitScale(largest), isStiff: largest > STIFF_RATIO * least };
};

/** Throws if a column that the rows determine is lost once they are weighted. */
export function checkWeightsKeepRank(weighted: LeastSquares, unweighted: LeastSquares): void {
  if (weighted.rank >= unweighted.rank) return;
  throw new InputError(
    "weights: the heaviest rows do not determine the fit, and the others are too light to count " +
      `beside them; expected weights within a factor of ${STIFF_RATIO.toExponential()} of each other.`,
  );
}

export const REGRESSION_CHECKS = { ...STREAM_CHECKS, fitIntercept: flag, weights: checkWeights };

export function regressionTables(X: unknown, y: unknown, weights?: Weights): NumericTable[] {
  const tables = [matrixTable(X, "X"), vectorTable(y, "y")];
  if (weights) tables.push(weights.table);
  return tables;
}

/** Scales the last column, the weights, and lists the rows where it is positive. */
export function listWeightedRows(
  scratch: Scratch,
  data: Columns,
  { scale }: Weights,
  rows: Pointer,
): number {
  const weights = scratch.f64(columnPointer(data, data.cols - 1), data.rows);
  const list = scratch.i32(rows, data.rows);
  let count = 0;
  for (let row = 0; row < data.rows; row++) {
    weights[row] *= scale;
    if (weights[row] > 0) list[count++] = row;
  }
  return count;
}

/** A regression whose rows are all in Wasm memory. */
export interface Problem extends Schema {
  /** X, y and any weights, for the rows that influence the fit. */
  readonly data: Columns;
  /** The same with the rows of weight 0, which are judged all the same. */
  readonly judged: Columns;
  readonly dropped: number[];
  /** The weights' column in `data`, or 0. */
  readonly weights: Pointer;
  readonly fitIntercept: boolean;
  readonly unknowns: number;
}

export function loadProblem(
  scratch: Scratch,
  tables: readonly NumericTable[],
  options: { fitIntercept?: boolean; weights?: Weights; missing?: Missing },
  slowness?: number,
): Problem {
  const { fitIntercept = true, weights, missing } = options;
  const { cols, names, rows } = tables[0];
  const unknowns = cols + Number(fitIntercept);
  checkEnoughRows(rows, unknowns, rows);
  checkRobustWork(rows, unknowns, slowness);
  const { data: judged, dropped } = loadColumns(scratch, tables, missing);
  let data = judged;
  if (weights) {
    const list = scratch.reserveI32(judged.rows);
    const count = listWeightedRows(scratch, judged, weights, list);
    if (count < judged.rows) data = gatherRows(scratch, judged, list, count);
  }
  checkEnoughRows(data.rows, unknowns, rows);
  if (weights?.isStiff) {
    const list = listAllRows(scratch, data.rows);
    const [weighted, unweighted] = [undefined, 0].map((reweighted) => {
      const solver = new LeastSquares(scratch, cols, fitIntercept);
      solver.fit(data, list, data.rows, reweighted);
      return solver;
    });
    checkWeightsKeepRank(weighted, unweighted);
  }
  const weightColumn = weights ? columnPointer(data, cols + 1) : 0;
  return { cols, names, data, judged, dropped, weights: weightColumn, fitIntercept, unknowns };
}
