import {
  isolationForest,
  linearRegression,
  ransacRegression,
  type Matrix,
  type Vector,
} from "inlier";
import type { Section } from "../support/section.js";
import { formatTiming, time } from "../support/timing.js";
import { asColumns, asRows } from "../support/workload.js";
import { regressionData, THRESHOLD } from "../workloads/regression.js";

const CALLS: Record<string, (X: Matrix, y: Vector) => unknown> = {
  "Least squares": (X, y) => linearRegression(X, y),
  RANSAC: (X, y) => ransacRegression(X, y, { threshold: THRESHOLD }),
  Forest: (X) => isolationForest(X),
};

export const input: Section = {
  title: "Forms of input, 100,000 × 8",
  run() {
    const { X, y } = regressionData(100_000, 8);
    const rows = asRows(X);
    const columns = asColumns(X);
    const plainY = [...y];
    const results = Object.entries(CALLS).map(([title, call]) => {
      const forms = [() => call(X, y), () => call({ columns }, y), () => call(rows, plainY)];
      if (new Set(forms.map((form) => JSON.stringify(form()))).size > 1) {
        throw new Error(`${title}: the forms give different results.`);
      }
      const [flat, byColumn, byRow] = forms.map((form) => time(form));
      return { title, flat, byColumn, byRow };
    });
    const table = results.map(({ title, flat, byColumn, byRow }) => ({
      Workload: title,
      "Flat `Float64Array`": formatTiming(flat),
      "Typed columns": formatTiming(byColumn),
      "`number[][]`": formatTiming(byRow),
    }));
    return { table, results };
  },
};
