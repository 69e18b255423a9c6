import {
  findOutliers,
  iqrOutliers,
  isolationForest,
  localOutlierFactor,
  mahalanobisOutliers,
} from "inlier";
import { draws } from "../support/draws.js";
import type { FlatMatrix, Trial, Workload } from "../support/workload.js";

const NEIGHBORS = 20;
/** The rows whose answers are checked by brute force. */
const CHECKED_ROWS = 2;

const rowOf = ({ data, cols }: FlatMatrix, row: number): Float64Array =>
  data.subarray(row * cols, (row + 1) * cols);

const largestError = (answer: ArrayLike<number>, expected: readonly number[]): number =>
  Math.max(...expected.map((value, i) => Math.abs(answer[i] / value - 1)));

/** On Gaussian data a good score rises with the distance from the centre. */
function radiusTrial(
  rows: number,
  detect: (X: FlatMatrix) => { scores: Float64Array },
  tolerance: number,
): Trial<Float64Array> {
  const X = draws(1).normalMatrix(rows, 8);
  return {
    inputs: { X },
    run: () => detect(X).scores,
    answer: (scores) => scores,
    /** The share of neighbouring rows that the scores put in the wrong order. */
    error(scores) {
      const radius = (row: number): number => Math.hypot(...rowOf(X, row));
      let wrong = 0;
      for (let row = 1; row < rows; row++) {
        wrong += Number(scores[row] > scores[row - 1] !== radius(row) > radius(row - 1));
      }
      return wrong / rows;
    },
    tolerance,
  };
}

function oneRowTrial(rows: number): Trial<number> {
  const X = draws(1).normalMatrix(rows, 8);
  const row = new Float64Array(8).fill(2.5);
  const { scoreOne } = isolationForest(X);
  return {
    inputs: { X, row },
    run: () => scoreOne(row),
    answer: (score) => [score],
    // Forests are random, and score this far row about 0.7.
    error: (answer) => Math.abs(answer[0] - 0.7),
    tolerance: 0.06,
  };
}

/** The local outlier factor of one row of data that has no ties, by brute force. */
function bruteForceFactor({ data, cols }: FlatMatrix): (row: number) => number {
  const known = new Map<number, [distance: number, row: number][]>();
  function neighbours(row: number): [distance: number, row: number][] {
    let nearest = known.get(row);
    if (nearest) return nearest;
    nearest = [];
    for (let other = 0, bound = Infinity; other < data.length / cols; other++) {
      let squares = 0;
      for (let c = 0; c < cols; c++)
        squares += (data[row * cols + c] - data[other * cols + c]) ** 2;
      if (other === row || squares >= bound) continue;
      nearest.push([Math.sqrt(squares), other]);
      nearest.sort(([a], [b]) => a - b).splice(NEIGHBORS);
      if (nearest.length === NEIGHBORS) bound = nearest[NEIGHBORS - 1][0] ** 2;
    }
    known.set(row, nearest);
    return nearest;
  }
  const average = (row: number, term: (distance: number, other: number) => number): number =>
    neighbours(row).reduce((sum, neighbour) => sum + term(...neighbour), 0) / NEIGHBORS;
  const reach = (row: number): number =>
    average(row, (distance, other) => Math.max(distance, neighbours(other)[NEIGHBORS - 1][0]));
  return (row) => reach(row) * average(row, (_, other) => 1 / reach(other));
}

function lofTrial(rows: number, cols: number): Trial<Float64Array> {
  const X = draws(1).normalMatrix(rows, cols);
  const factor = bruteForceFactor(X);
  const expected = (): number[] => Array.from({ length: CHECKED_ROWS }, (_, row) => factor(row));
  return {
    inputs: { X, neighbors: NEIGHBORS },
    run: () => localOutlierFactor(X).scores,
    answer: (scores) => scores,
    error: (scores) => largestError(scores, expected()),
    tolerance: 1e-9,
  };
}

function iqrTrial(rows: number): Trial<number[]> {
  const values = draws(1).normalMatrix(rows, 1).data;
  return {
    inputs: { values },
    run: () => iqrOutliers(values).outliers,
    answer: (outliers) => outliers,
    /** The number of rows with the wrong verdict. */
    error(outliers) {
      const sorted = values.toSorted();
      const [low, high] = [0.25, 0.75].map((q) => {
        const place = q * (rows - 1);
        const below = sorted[Math.floor(place)];
        return below + (sorted[Math.ceil(place)] - below) * (place % 1);
      });
      const reach = 1.5 * (high - low);
      const flagged = new Set(Array.from(outliers));
      return values.filter((x, row) => (x < low - reach || x > high + reach) !== flagged.has(row))
        .length;
    },
    tolerance: 0,
  };
}

export const detectionWorkloads: Workload[] = [
  {
    name: "table",
    title: "findOutliers 100,000 × 8",
    peer: { name: "scikit-learn's forest", task: "detection.forest", target: 5 },
    prepare: (scale) => radiusTrial(100_000 * scale, findOutliers, 0.13),
  },
  {
    name: "mahalanobis",
    title: "Mahalanobis 100,000 × 8",
    peer: { name: "R covMcd", task: "R.mcd", target: 10 },
    prepare: (scale) => radiusTrial(100_000 * scale, mahalanobisOutliers, 0.03),
  },
  {
    name: "forest",
    title: "Forest, fit and score 100,000 × 8",
    peer: { name: "scikit-learn", task: "detection.forest", target: 20 },
    prepare: (scale) => radiusTrial(100_000 * scale, isolationForest, 0.13),
  },
  {
    name: "forest-one-row",
    title: "Forest, score one row",
    peer: { name: "scikit-learn", task: "detection.forest_one_row", target: 3000 },
    prepare: (scale) => oneRowTrial(100_000 * scale),
  },
  {
    name: "lof-3",
    title: "LOF 100,000 × 3",
    peer: { name: "pykdtree, neighbours only", task: "detection.kd_neighbours", target: 3.5 },
    prepare: (scale) => lofTrial(100_000 * scale, 3),
  },
  {
    name: "lof-8",
    title: "LOF 20,000 × 8",
    peer: { name: "pykdtree, neighbours only", task: "detection.kd_neighbours", target: 7 },
    prepare: (scale) => lofTrial(20_000 * scale, 8),
  },
  {
    name: "lof-32",
    title: "LOF 10,000 × 32",
    peer: { name: "scikit-learn", task: "detection.lof", target: 5 },
    prepare: (scale) => lofTrial(10_000 * scale, 32),
  },
  {
    name: "iqr",
    title: "IQR, 1,000,000 values",
    peer: { name: "NumPy", task: "detection.iqr", target: 3 },
    prepare: (scale) => iqrTrial(1_000_000 * scale),
  },
];
