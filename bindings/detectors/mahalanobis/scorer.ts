import { ANY_FINITE, checkSaved, f64 } from "../../data/bytes.js";
import type { ModelForm } from "../../data/method.js";
import { dot, lengthOf } from "../../stats/vectors.js";
import { reserveColumns } from "../../wasm/columns.js";
import { withScratch } from "../../wasm/scratch.js";
import {
  makeScorer,
  type Explains,
  type Scorer,
  type ScorerState,
  type Scoring,
} from "../scorer.js";
import { BOUND, readUnits, standardiseRows, type Units } from "../standardise.js";
import { writeDistances, type Ellipsoid } from "./ellipsoid.js";

export interface MahalanobisScorer extends Scorer<"mahalanobisOutliers">, Explains {
  readonly center: number[];
  readonly covariance: number[][];
}

/** The ellipsoid is of (x - origin) · factor, whose squares stay within float64. */
export interface MahalanobisState extends ScorerState<"mahalanobisOutliers">, Ellipsoid, Units {}

/** How much of the squared distance goes if each column in turn takes its expected value. */
function blameColumns(
  state: MahalanobisState,
  row: ArrayLike<number>,
  inverse: number[][],
): number[] {
  const { origins, factors, mean } = state;
  const offsets = Array.from(mean, (center, c) => {
    return Math.min(Math.max((row[c] - origins[c]) * factors[c], -BOUND), BOUND) - center;
  });
  const whitened = offsets.map((_, k) =>
    inverse.reduce((sum, column, c) => sum + column[k] * offsets[c], 0),
  );
  const sizes = inverse.map((column) => Math.abs(dot(column, whitened)) / lengthOf(column));
  const largest = Math.max(...sizes);
  return sizes.map((size) => (size / largest) * (size / largest) || 0);
}

/** The columns of the triangle's inverse. */
function invert({ lower, cols }: MahalanobisState): number[][] {
  return Array.from({ length: cols }, (_, c) => {
    const column: number[] = [];
    for (let a = 0; a < cols; a++) {
      column.push((Number(a === c) - dot(column, lower.subarray(a * cols))) / lower[a * cols + a]);
    }
    return column;
  });
}

export function makeMahalanobisScorer<Details extends object>(
  state: MahalanobisState,
  details: Details,
): MahalanobisScorer & Details {
  const { origins, factors, mean, lower, cols } = state;
  const center = Array.from(mean, (value, c) => origins[c] + value / factors[c]);
  const rows = center.map((_, a) => [...lower.subarray(a * cols, (a + 1) * cols)]);
  const covariance = rows.map((row, a) =>
    rows.map((other, b) => dot(row, other) / factors[a] / factors[b]),
  );
  let inverse: number[][] | undefined;
  const scoring: Scoring = {
    prepare: () => (window, out) =>
      withScratch((scratch) => {
        const standard = reserveColumns(scratch, window.rows, cols);
        standardiseRows(scratch, state, window, standard);
        writeDistances(state, standard, out);
      }),
    blame: (row) => blameColumns(state, row, (inverse ??= invert(state))),
  };
  return makeScorer(state, scoring, { center, covariance, ...details }) as MahalanobisScorer &
    Details;
}

export const mahalanobisForm: ModelForm<MahalanobisState, MahalanobisScorer> = {
  version: 2,
  write: ({ threshold, origins, factors, mean, lower }) => [
    f64(threshold),
    origins,
    factors,
    mean,
    lower,
  ],
  read(reader, head) {
    const { cols } = head;
    const [threshold] = reader.numbers("threshold", 1, 0);
    const units = readUnits(reader, cols);
    const mean = reader.numbers("mean", cols, -BOUND, BOUND);
    const lower = reader.numbers("covariance", cols * cols, ANY_FINITE);
    checkSaved(
      mean.every((_, c) => lower[c * cols + c] > 0),
      "its covariance is singular",
    );
    return { ...head, threshold, ...units, mean, lower };
  },
  revive: makeMahalanobisScorer,
};
