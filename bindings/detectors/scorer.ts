// What every detector shares: its results, and the methods that score new rows.
import { checkRow } from "../data/cells.js";
import type { Detection } from "../data/detection.js";
import { streamColumns } from "../data/load.js";
import type { ModelState } from "../data/method.js";
import { checkOptions, STREAM_CHECKS } from "../data/options.js";
import { makeResult } from "../data/result.js";
import { judgeRows, mapRows, restoreIndices, restoreRows } from "../data/rows.js";
import { matchingTable } from "../data/table.js";
import type { DataOptions, Matrix, ProgressOptions, RowMethod, Vector } from "../data/types.js";
import type { Columns } from "../wasm/columns.js";
import { withScratch, type Pointer, type Scratch } from "../wasm/scratch.js";

/** A fitted model, for new rows. */
export interface Scorer<Kind extends string = string> {
  readonly kind: Kind;
  readonly threshold: number;
  /** The columns' names, if X had them. */
  readonly names?: string[];
  readonly score: (X: Matrix, options?: DataOptions & ProgressOptions) => Float64Array<ArrayBuffer>;
  readonly scoreOne: RowMethod<number>;
  readonly detect: (X: Matrix, options?: DataOptions & ProgressOptions) => Detection<Kind>;
}

/** A model, and the detection of the rows that it was fitted on. */
export type Detector<Kind extends string = string> = Scorer<Kind> & Detection<Kind>;

export interface Explains {
  /** Each column's share of the blame for the row's score. The shares sum to 1. */
  readonly explain: RowMethod<number[]>;
}

export interface ScorerState<Kind extends string> extends ModelState<Kind> {
  readonly threshold: number;
}

/** Writes one score for each row of a window. */
export type ScoreWindow = (window: Columns, out: Pointer) => void;

export interface Scoring {
  /** Gets ready to score `rows` rows in all. */
  readonly prepare: (scratch: Scratch, rows: number) => ScoreWindow;
  /** Each column's blame for a complete row, in any unit. None is negative. */
  readonly blame?: (row: ArrayLike<number>) => number[];
}

/** One complete row, as a window. */
export function loadRow(scratch: Scratch, row: ArrayLike<number>): Columns {
  return { pointer: scratch.pushNumbers(row as number[]), stride: 8, rows: 1, cols: row.length };
}

function detect<Kind extends string>(
  state: ScorerState<Kind>,
  { prepare }: Scoring,
  X: Matrix,
  options: unknown,
): Detection<Kind> {
  const { kind, threshold } = state;
  const checked = checkOptions(options, STREAM_CHECKS);
  const table = matchingTable(X, state);
  return withScratch((scratch) => {
    const scoreWindow = prepare(scratch, table.rows);
    const stream = streamColumns(scratch, [table], checked);
    const out = scratch.reserveF64(stream.windowRows);
    const scores = new Float64Array(table.rows);
    const inlierMask = new Uint8Array(table.rows);
    const outliers: number[] = [];
    const dropped = stream.forEach((window, before) => {
      scoreWindow(window, out);
      scores.set(scratch.f64(out, window.rows), before);
      const verdict = withScratch(() => judgeRows(scratch, out, window.rows, threshold, []));
      inlierMask.set(verdict.inlierMask, before);
      for (const row of verdict.outliers) outliers.push(before + row);
    });
    restoreRows(scores, dropped, NaN);
    restoreRows(inlierMask, dropped, 0);
    restoreIndices(outliers, dropped);
    return makeResult({ kind, inlierMask, outliers, dropped, threshold, scores });
  });
}

/** Shares that sum to 1. They are equal when no column is to blame. */
export function asShares(blame: number[]): number[] {
  const total = blame.reduce((sum, part) => sum + part);
  return blame.map((part) => (total > 0 ? part / total : 1 / blame.length));
}

/** The public face of a model, with its `details`. It has `explain` if `scoring` has `blame`. */
export function makeScorer<Kind extends string, Details extends object>(
  state: ScorerState<Kind>,
  scoring: Scoring,
  details: Details,
): Scorer<Kind> & Details {
  const { kind, threshold, names, cols } = state;
  const { prepare, blame } = scoring;

  const fields = Object.assign({ kind, threshold }, names && { names: [...names] }, details);
  const methods = {
    score(X: Matrix, options?: unknown) {
      const checked = checkOptions(options, STREAM_CHECKS);
      const table = matchingTable(X, state);
      return withScratch(
        (scratch) => mapRows(scratch, [table], checked, prepare(scratch, table.rows)).values,
      );
    },
    scoreOne(row: Vector, options?: unknown) {
      const values = checkRow(row, state, options);
      if (!values) return NaN;
      return withScratch((scratch) => {
        const out = scratch.reserveF64(1);
        prepare(scratch, 1)(loadRow(scratch, values), out);
        return scratch.getF64(out);
      });
    },
    detect: (X: Matrix, options?: unknown) => detect(state, scoring, X, options),
    ...(blame && {
      explain: (row: Vector, options?: unknown) => {
        const values = checkRow(row, state, options);
        return values ? asShares(blame(values)) : new Array<number>(cols).fill(NaN);
      },
    }),
  };
  return makeResult(fields, methods, state) as Scorer<Kind> & Details;
}
