// What `inlier/pool` needs to move calls between threads without repeating the core's rules.
// Unlike a saved file, nothing here is checked on arrival: both ends run the same build.
import { copyRows, copyRun } from "../data/cells.js";
import { streamColumns } from "../data/load.js";
import { checkOptions, DATA_CHECKS, reject, wholeNumber } from "../data/options.js";
import { makeResult, STATE } from "../data/result.js";
import { restoreIndices, restoreRows } from "../data/rows.js";
import { matchingTable, matrixTable, vectorTable, type Schema, type Table } from "../data/table.js";
import type { Matrix } from "../data/types.js";
import { Forest, type Trees } from "../detectors/forest/model.js";
import { makeForestScorer, type ForestState } from "../detectors/forest/scorer.js";
import { makeLofScorer } from "../detectors/lof/scorer.js";
import { makeRuleScorer } from "../detectors/rule-scorer.js";
import { makeLinearFit } from "../regression/linear-fit.js";
import { columnPointer } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import type { SavedKind } from "./serialize.js";

type State = Schema & { readonly kind: SavedKind };

const MAKERS: Record<SavedKind, (state: never, fields: object) => object> = {
  linearRegression: makeLinearFit,
  ransacRegression: makeLinearFit,
  ladRegression: makeLinearFit,
  ltsRegression: makeLinearFit,
  zScoreOutliers: makeRuleScorer,
  madOutliers: makeRuleScorer,
  iqrOutliers: makeRuleScorer,
  localOutlierFactor: makeLofScorer,
  isolationForest: (state: Omit<ForestState, "forest"> & { forest: Trees }, fields) =>
    makeForestScorer({ ...state, forest: new Forest(state.forest) }, fields),
};

/** What a model's methods work from, as plain data. Other results have none. */
function stateOf(result: object): State | undefined {
  const state = (result as { [STATE]?: State & { forest?: Forest } })[STATE];
  return state?.forest ? ({ ...state, forest: state.forest.toTrees() } as State) : state;
}

/** The result that had these fields and this state. */
function revive(fields: object, state?: State): object {
  return state ? MAKERS[state.kind](state as never, fields) : makeResult(fields);
}

/** Copies a table's values to `at`: row by row if it is flat, and otherwise column by column. */
function copyTable(table: Table, target: Float64Array, at: number): void {
  const { rows, cols } = table;
  if (table.layout === "rows") {
    copyRows(table, 0, rows, target, at, rows);
  } else if (table.layout === "flat") {
    copyRun(table.data, 0, rows * cols, target, at, table, (i) => [Math.floor(i / cols), i % cols]);
  } else {
    for (let c = 0; c < cols; c++) {
      copyRun(table.data[c], 0, rows, target, at + c * rows, table, (row) => [row, c]);
    }
  }
}

/**
 * Checks new rows as a model does, and shows `visit` the complete ones, a few at a time, in columns
 * that last until it returns. Returns the dropped rows.
 */
function readNewRows(
  schema: Schema,
  X: Matrix,
  options: unknown,
  visit: (columns: Float64Array[], totalRows: number) => void,
): number[] {
  const checked = checkOptions(options, DATA_CHECKS);
  const table = matchingTable(X, schema);
  return withScratch((scratch) =>
    streamColumns(scratch, [table], checked).forEach((window) => {
      const column = (_: unknown, c: number): Float64Array =>
        scratch.f64(columnPointer(window, c), window.rows);
      visit(Array.from({ length: table.cols }, column), table.rows);
    }),
  );
}

/** For `inlier/pool` alone. It is no part of the public API, and may change in any release. */
export const _poolInternals = {
  stateOf,
  revive,
  matrixTable,
  vectorTable,
  copyTable,
  readNewRows,
  restoreRows,
  restoreIndices,
  checkOptions,
  wholeNumber,
  reject,
};
