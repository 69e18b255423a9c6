import {
  ladRegression,
  linearRegression,
  ltsRegression,
  mmRegression,
  ransacRegression,
  type LinearFit,
} from "inlier";
import { draws } from "../support/draws.js";
import type { FlatMatrix, Trial, Workload } from "../support/workload.js";

export const THRESHOLD = 0.3;
const NOISE = 0.1;
const SHIFTED_SHARE = 0.3;
/** A right fit is within this many of its standard errors of the truth. */
const STANDARD_ERRORS = 6;

type Method = (X: FlatMatrix, y: Float64Array) => LinearFit;

/** Normal X, y = X·(1..cols) plus noise, and 30% of y shifted by up to ±50. */
export function regressionData(rows: number, cols: number): { X: FlatMatrix; y: Float64Array } {
  const random = draws(rows + cols);
  const X = random.normalMatrix(rows, cols);
  const y = new Float64Array(rows).map((_, row) => {
    let value =
      random.normal(NOISE) + (random.uniform() < SHIFTED_SHARE ? random.uniform(-50, 50) : 0);
    for (let c = 0; c < cols; c++) value += (c + 1) * X.data[row * cols + c];
    return value;
  });
  return { X, y };
}

function residualsOf(
  answer: ArrayLike<number>,
  { data, cols }: FlatMatrix,
  y: Float64Array,
): Float64Array {
  return y.map((value, row) => {
    for (let c = 0; c < cols; c++) value -= answer[c] * data[row * cols + c];
    return value - answer[cols];
  });
}

/** A robust fit's error is its largest distance from a true parameter. */
function robustTrial(rows: number, cols: number, method: Method): Trial<LinearFit> {
  const { X, y } = regressionData(rows, cols);
  const truth = [...Array.from({ length: cols }, (_, c) => c + 1), 0];
  return {
    inputs: { X, y, threshold: THRESHOLD },
    run: () => method(X, y),
    answer: (fit) => [...fit.coefficients, fit.intercept],
    error: (answer) => Math.max(...truth.map((value, i) => Math.abs(answer[i] - value))),
    tolerance: (STANDARD_ERRORS * NOISE) / Math.sqrt((1 - SHIFTED_SHARE) * rows),
  };
}

/**
 * An exact fit's error is its largest mean gradient: zero for least squares, and for least absolute
 * deviations no more than the rows that it passes through can hold.
 */
function exactTrial(
  rows: number,
  cols: number,
  method: Method,
  pull: (residual: number) => number,
  tolerance: number,
): Trial<LinearFit> {
  const trial = robustTrial(rows, cols, method);
  const { X, y } = trial.inputs as ReturnType<typeof regressionData>;
  function error(answer: ArrayLike<number>): number {
    const gradient = new Float64Array(cols + 1);
    residualsOf(answer, X, y).forEach((residual, row) => {
      for (let c = 0; c < cols; c++) gradient[c] += pull(residual) * X.data[row * cols + c];
      gradient[cols] += pull(residual);
    });
    return Math.max(...gradient.map(Math.abs)) / rows;
  }
  return { ...trial, error, tolerance };
}

const sizeOf = (rows: number, cols: number): string => `${rows.toLocaleString("en")} × ${cols}`;

function ransacWorkloads(name: string, rows: number, cols: number, target: number): Workload[] {
  const withThreshold: Method = (X, y) => ransacRegression(X, y, { threshold: THRESHOLD });
  return [
    {
      name,
      title: `RANSAC ${sizeOf(rows, cols)}`,
      peer: { name: "scikit-learn", task: "regression.ransac", target },
      prepare: (scale) => robustTrial(rows * scale, cols, withThreshold),
    },
    {
      name: `${name}-auto`,
      title: `RANSAC ${sizeOf(rows, cols)}, no threshold`,
      relativeTo: { name, limit: 5 },
      prepare: (scale) => robustTrial(rows * scale, cols, ransacRegression),
    },
  ];
}

function leastSquaresWorkload(cols: number, target: number): Workload {
  return {
    name: `least-squares-${cols}`,
    title: `Least squares ${sizeOf(100_000, cols)}`,
    peer: { name: "scikit-learn", task: "regression.least_squares", target },
    prepare: (scale) => exactTrial(100_000 * scale, cols, linearRegression, (r) => r, 1e-11),
  };
}

export const regressionWorkloads: Workload[] = [
  ...ransacWorkloads("ransac-small", 200, 1, 500),
  ...ransacWorkloads("ransac-long", 100_000, 1, 25),
  ...ransacWorkloads("ransac-wide", 100_000, 8, 80),
  leastSquaresWorkload(8, 6),
  leastSquaresWorkload(32, 4),
  {
    name: "lad",
    title: "LAD 100,000 × 8",
    peer: { name: "R quantreg, pfn", task: "R.lad", target: 6 },
    prepare: (scale) => exactTrial(100_000 * scale, 8, ladRegression, Math.sign, 2e-4 / scale),
  },
  {
    name: "lts",
    title: "LTS 100,000 × 8",
    peer: { name: "R robustbase", task: "R.lts", target: 81 },
    prepare: (scale) => robustTrial(100_000 * scale, 8, ltsRegression),
  },
  {
    name: "mm",
    title: "MM 100,000 × 8",
    peer: { name: "R robustbase, lmrob", task: "R.mm", target: 50 },
    prepare: (scale) => robustTrial(100_000 * scale, 8, mmRegression),
  },
];
