// Shapes of data that make some algorithms fall off a cliff. Only times are compared: the test
// suite checks the answers on such data.
import {
  iqrOutliers,
  isolationForest,
  ladRegression,
  linearRegression,
  localOutlierFactor,
  ltsRegression,
  ransacRegression,
} from "inlier";
import { draws } from "../support/draws.js";
import type { Section } from "../support/section.js";
import { formatTime, time } from "../support/timing.js";
import { asRows, type FlatMatrix } from "../support/workload.js";
import { regressionData } from "../workloads/regression.js";

const ROWS = 20_000;
const COLS = 8;
const MILLISECONDS = 200;

type Data = ReturnType<typeof regressionData>;

function pickRows({ X, y }: Data, order: number[]): Data {
  const rows = asRows(X);
  const data = Float64Array.from(order.flatMap((row) => rows[row]));
  return { X: { data, cols: X.cols }, y: Float64Array.from(order, (row) => y[row]) };
}

function shapes(): Record<string, Data> {
  const usual = regressionData(ROWS, COLS);
  const { X, y } = usual;
  const rows = [...y.keys()];
  const centres = draws(0).normalMatrix(20, COLS).data;
  const clustered = X.data.map((value, i) => value / 100 + centres[i % centres.length]);
  return {
    Usual: usual,
    Sorted: pickRows(
      usual,
      rows.toSorted((a, b) => y[a] - y[b]),
    ),
    Constant: pickRows(
      usual,
      rows.map(() => 0),
    ),
    "100 distinct rows": pickRows(
      usual,
      rows.map((row) => row % 100),
    ),
    "20 tight clusters": { X: { data: clustered, cols: COLS }, y },
    "100 columns": regressionData(ROWS, 100),
  };
}

const CALLS: Record<string, (X: FlatMatrix, y: Float64Array) => unknown> = {
  "Least squares": linearRegression,
  RANSAC: ransacRegression,
  LAD: ladRegression,
  LTS: ltsRegression,
  Forest: (X) => isolationForest(X),
  LOF: (X) => localOutlierFactor(X),
  IQR: (_, y) => iqrOutliers(y),
};

export const hard: Section = {
  title: "Hard shapes, 20,000 × 8",
  run() {
    const all = Object.entries(shapes());
    const results = Object.entries(CALLS).map(([title, call]) => ({
      title,
      times: all.map(([shape, { X, y }]) => ({ shape, ...time(() => call(X, y), MILLISECONDS) })),
    }));
    const table = results.map(({ title, times }) => ({
      Method: title,
      ...Object.fromEntries(times.map(({ shape, median }) => [shape, formatTime(median)])),
    }));
    return { table, results };
  },
};
