// What every analysis gives to the report, the output files and the playground.
import type { LinearFit, OnProgress, SavedNotes, Scorer, Verdict } from "../../internal.js";
import type { Judgement, Spec } from "../../plot/index.js";
import { scatter3dPlot, scatterPlot } from "../../plot/index.js";
import type { Extras } from "../csv/write.js";
import type { Choice, Selection, SelectOptions } from "./select.js";

export interface AnalysisOptions extends SelectOptions {
  threshold?: number;
  seed?: number;
  onProgress?: OnProgress;
}

export interface Scored extends Verdict {
  readonly scores: Float64Array;
}

export type Line = [label: string, text: string];

export interface Table {
  readonly headings: string[];
  readonly rows: string[][];
  /** The columns that hold words. The others hold numbers. */
  readonly textColumns: number[];
}

export interface Finding {
  readonly selection: Choice;
  /** The result's fields, for JSON. */
  readonly fields: object;
  /** The result in words. */
  readonly summary: Line[];
  readonly estimates?: Table;
  /** Absent if nothing was judged. */
  readonly verdict?: Scored;
  readonly model?: LinearFit | Scorer;
  /** What to save beside the model. */
  readonly notes?: SavedNotes;
  /** Columns to write besides the score, the verdict and the reason. */
  readonly extras?: Extras;
  /** Why an outlier is one, in a sentence. */
  reason(row: number): string;
  /** What to list in place of the worst rows. */
  worst?(count: number): Table;
  plot(): Spec;
}

export const DROP = { missing: "drop" } as const;

/** The worst rows that choose the columns to plot. */
const VOTING_ROWS = 100;

/** The indices of some weights, the heaviest first. */
export const descending = (weights: number[]): number[] =>
  weights.map((_, c) => c).sort((a, b) => weights[b] - weights[a]);

/** The `count` highest-scoring outliers, worst first. */
export function worstRows({ outliers, scores }: Scored, count: number): number[] {
  return [...outliers].sort((a, b) => scores[b] - scores[a]).slice(0, count);
}

/** The indices of some columns, by their share of the blame for the worst rows. */
export function byBlame(
  columns: readonly unknown[],
  verdict: Scored,
  sharesOf: (row: number) => number[],
): number[] {
  const totals = columns.map(() => 0);
  for (const row of worstRows(verdict, VOTING_ROWS)) {
    sharesOf(row).forEach((share, c) => (totals[c] += share));
  }
  return descending(totals);
}

export function isOutlier({ verdict }: Finding, row: number): boolean {
  return verdict?.inlierMask[row] === 0 && !Number.isNaN(verdict.scores[row]);
}

/** The columns that `--out` appends. */
export function outputColumns(finding: Finding): Extras {
  const { verdict, extras } = finding;
  if (!verdict) return { ...extras };
  const { scores, inlierMask } = verdict;
  return {
    ...extras,
    score: (row) => (Number.isFinite(scores[row]) ? scores[row] : NaN),
    verdict(row) {
      if (Number.isNaN(scores[row])) return "dropped";
      return inlierMask[row] ? "inlier" : "outlier";
    },
    reason: (row) => (isOutlier(finding, row) ? finding.reason(row) : ""),
  };
}

/** Two or three of the used columns, given by index. */
export function plotColumns(X: Selection["X"], indices: number[], result: Judgement): Spec {
  const points = {
    columns: indices.map((c) => X.columns[c]),
    names: indices.map((c) => X.names[c]),
  };
  return (indices.length === 3 ? scatter3dPlot : scatterPlot)(points, result, DROP);
}
