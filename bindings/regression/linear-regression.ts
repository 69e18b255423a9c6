import { checkEnoughRows, streamColumns } from "../data/load.js";
import { checkOptions } from "../data/options.js";
import type { Matrix, Vector } from "../data/types.js";
import { LeastSquares } from "../geometry/linear/least-squares.js";
import { listAllRows } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import { makeLinearFit, type LinearFit } from "./linear-fit.js";
import { linearMethod } from "./linear-method.js";
import {
  checkWeightsKeepRank,
  listWeightedRows,
  REGRESSION_CHECKS,
  regressionTables,
  type RegressionOptions,
} from "./problem.js";
import { leastSquaresUncertainty } from "./summary.js";

export interface LeastSquaresFit extends LinearFit<"linearRegression"> {
  /** The number of independent columns of X. The others have coefficient 0. */
  readonly rank: number;
  readonly dropped: number[];
}

/** Ordinary or weighted least squares, by QR. Its memory does not depend on the number of rows. */
export function linearRegression(
  X: Matrix,
  y: Vector,
  options?: RegressionOptions,
): LeastSquaresFit {
  const checked = checkOptions(options, REGRESSION_CHECKS);
  const { fitIntercept = true, weights } = checked;
  const tables = regressionTables(X, y, weights);
  const { cols, names, rows } = tables[0];
  const unknowns = cols + Number(fitIntercept);

  return withScratch((scratch) => {
    const stream = streamColumns(scratch, tables, checked);
    checkEnoughRows(rows, unknowns, rows);
    const solver = new LeastSquares(scratch, cols, fitIntercept);
    const unweighted = weights?.isStiff ? new LeastSquares(scratch, cols, fitIntercept) : undefined;
    const list = listAllRows(scratch, stream.windowRows);
    solver.begin();
    unweighted?.begin();
    const dropped = stream.forEach((window) => {
      const count = weights ? listWeightedRows(scratch, window, weights, list) : window.rows;
      solver.absorb(window, list, count);
      unweighted?.absorb(window, list, count, 0);
    });
    checkEnoughRows(solver.rows, unknowns, rows);
    const model = solver.solve();
    if (unweighted?.solve()) checkWeightsKeepRank(solver, unweighted);
    const uncertainty = leastSquaresUncertainty(solver);
    const state = { kind: "linearRegression", cols, names, model, uncertainty } as const;
    return makeLinearFit(state, { rank: solver.rank - Number(fitIntercept), dropped });
  });
}

export const leastSquaresMethod = linearMethod(
  "linearRegression",
  "Least squares",
  "ols",
  REGRESSION_CHECKS,
);
