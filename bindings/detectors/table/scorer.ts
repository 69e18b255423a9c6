// The public face of findOutliers' model.
import { cellTable, type Table } from "../../data/cell-table.js";
import { judgeEach, type Detection } from "../../data/detection.js";
import {
  checkOptions,
  DATA_CHECKS,
  reject,
  STREAM_CHECKS,
  wholeNumber,
} from "../../data/options.js";
import { makeResult } from "../../data/result.js";
import type { DataOptions, OnProgress, ProgressOptions } from "../../data/types.js";
import { countLeading } from "../../stats/bisect.js";
import { readRow, reserveColumns } from "../../wasm/columns.js";
import { withScratch } from "../../wasm/scratch.js";
import { asShares, type Scorer } from "../scorer.js";
import { blameFeatures, judgeRow } from "./blame.js";
import { columnsOf, Encoder, matchColumns } from "./encode.js";
import type { Skipped, TableModel, TableState } from "./model.js";
import { reasonsFor, type Reason } from "./reasons.js";
import { scoreCells } from "./score.js";

/** A record, or an array with a cell for each column. */
export type TableRow = object;

export interface TableScorer extends Scorer<"findOutliers"> {
  /** The columns that are not judged. */
  readonly skipped: Skipped[];
  readonly score: (
    table: Table,
    options?: DataOptions & ProgressOptions,
  ) => Float64Array<ArrayBuffer>;
  readonly detect: (
    table: Table,
    options?: DataOptions & ProgressOptions,
  ) => Detection<"findOutliers">;
  readonly scoreOne: (row: TableRow, options?: DataOptions | number) => number;
  /** Each column's share of the blame for the row's score. The shares sum to 1. */
  readonly explain: (row: TableRow, options?: DataOptions | number) => number[];
  /** Why a row is an outlier, the strongest reason first. Until it is saved, it takes a training row's index too. */
  readonly reasons: (row: TableRow | number, options?: DataOptions | number) => Reason[];
}

const WINDOW_VALUES = 16_384;
const FEWEST_WINDOW_ROWS = 64;

/** Every row's score, through a window of fixed size. It is NaN for a row with no cell to judge. */
export function scoreRows(
  model: TableModel,
  encoder: Encoder,
  rows: number,
  onProgress?: OnProgress,
): Float64Array<ArrayBuffer> {
  const features = model.measures.length + model.categories.length;
  const size = Math.max(FEWEST_WINDOW_ROWS, Math.floor(WINDOW_VALUES / features));
  const scores = new Float64Array(rows);
  for (let start = 0; start < rows; start += size) {
    const listed = new Int32Array(Math.min(size, rows - start)).map((_, i) => start + i);
    withScratch((scratch) => {
      const cells = reserveColumns(scratch, listed.length, features);
      const isFilled = encoder.encode(scratch, listed, cells);
      scores.set(scratch.f64(scoreCells(scratch, model, cells).pointer, listed.length), start);
      for (let i = -1; (i = isFilled.indexOf(0, i + 1)) >= 0;) scores[start + i] = NaN;
    });
    onProgress?.(start + listed.length, rows);
  }
  return scores;
}

function score(state: TableState, rows: Table, options: unknown): Float64Array<ArrayBuffer> {
  const { missing, onProgress } = checkOptions(options, STREAM_CHECKS);
  const table = cellTable(rows, "table");
  const encoder = new Encoder(table, state, matchColumns(table, state), missing);
  return scoreRows(state, encoder, table.rows, onProgress);
}

/** The encoder of a table that has just this row. */
function encoderOf(state: TableState, row: unknown, options: unknown): Encoder {
  // `rows.map(model.scoreOne)` passes an index where the options go.
  const { missing } = checkOptions(typeof options === "number" ? undefined : options, DATA_CHECKS);
  if (typeof row !== "object" || row === null) reject("row", row, "a record or an array");
  const table = cellTable([row], "row");
  return new Encoder(table, state, matchColumns(table, state), missing);
}

/** Null if the row has no cell to judge. */
function encodeRow(state: TableState, encoder: Encoder): number[] | null {
  return withScratch((scratch) => {
    const cells = reserveColumns(scratch, 1, columnsOf(state).length);
    const [isFilled] = encoder.encode(scratch, Int32Array.of(0), cells);
    return isFilled ? readRow(scratch, cells, 0) : null;
  });
}

function explain(state: TableState, encoder: Encoder): number[] {
  const row = encodeRow(state, encoder);
  const shares = new Array<number>(state.cols).fill(row ? 0 : NaN);
  if (!row) return shares;
  const blame = asShares(blameFeatures(state, judgeRow(state, row), state.threshold));
  columnsOf(state).forEach((column, feature) => (shares[column] = blame[feature]));
  return shares;
}

/** A training outlier, with the cells that were kept of it. Null for any other training row. */
function trainingRow(state: TableState, index: number): unknown[] | null {
  const { flagged } = state;
  if (!flagged) reject("row", index, "the row itself, as a loaded model has no training rows");
  if (wholeNumber(0)(index, "row") >= flagged.rows)
    reject("row", index, `an index under ${flagged.rows}`);
  const place = countLeading(flagged.outliers.length, (i) => flagged.outliers[i] < index);
  if (flagged.outliers[place] !== index) return null;
  const row = new Array<unknown>(state.cols).fill(null);
  const columns = columnsOf(state);
  columns.forEach(
    (column, feature) => (row[column] = flagged.cells[place * columns.length + feature]),
  );
  return row;
}

function reasons(state: TableState, given: unknown, options: unknown): Reason[] {
  const row = typeof given === "number" ? trainingRow(state, given) : given;
  if (row === null && typeof given === "number") return [];
  const encoder = encoderOf(state, row, options);
  const encoded = encodeRow(state, encoder);
  return encoded ? reasonsFor(state, encoded, encoder.cellsAt(0)) : [];
}

export function makeTableScorer<Details extends object>(
  state: TableState,
  details: Details,
): TableScorer & Details {
  const { kind, threshold, names } = state;
  const skipped = state.skipped.map((one) => ({ ...one }));
  const fields = Object.assign(
    { kind, threshold },
    names && { names: [...names] },
    { skipped },
    details,
  );
  const methods = {
    score: (table: Table, options?: unknown) => score(state, table, options),
    detect: (table: Table, options?: unknown) =>
      makeResult({ kind, ...judgeEach(score(state, table, options), threshold) }),
    scoreOne: (row: unknown, options?: unknown) =>
      scoreRows(state, encoderOf(state, row, options), 1)[0],
    explain: (row: unknown, options?: unknown) => explain(state, encoderOf(state, row, options)),
    reasons: (row: unknown, options?: unknown) => reasons(state, row, options),
  };
  return makeResult(fields, methods, state) as TableScorer & Details;
}
