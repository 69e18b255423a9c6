import { MAX_COLUMNS } from "../data/table.js";
import { dot } from "../stats/vectors.js";
import { columnPointer, listAllRows, type Columns } from "../wasm/columns.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { builtIn } from "./built-in.js";
import { huberStarts } from "./linear/huber.js";
import { LinearGeometry } from "./linear/linear-geometry.js";
import { interceptOf } from "./linear/linear-model.js";
import { checkRobustWork } from "./linear/work.js";

export interface Regression {
  readonly coefficients: number[];
  readonly intercept: number;
}

/** Whether the listed rows differ in any column but the last. If not, they say nothing of a slope. */
function varyInX(scratch: Scratch, data: Columns, rows: Pointer, count: number): boolean {
  const row = (i: number): number => scratch.heapI32[(rows >>> 2) + i];
  for (let c = 0; c < data.cols - 1; c++) {
    const column = columnPointer(data, c);
    const first = scratch.getF64(column, row(0));
    for (let i = 1; i < count; i++) if (scratch.getF64(column, row(i)) !== first) return true;
  }
  return false;
}

/** A linear regression of the last column on the others, with vertical distances. */
export const regressionModel = builtIn<Regression, "regression">({
  name: "regression",
  columns: 2,
  maxColumns: MAX_COLUMNS,
  layout: "those of X, then y",
  rows: "records",
  minimalSize: (cols) => cols,
  checkWork: checkRobustWork,
  geometry({ scratch, cols, random }) {
    const linear = new LinearGeometry(scratch, cols - 1, true, random);
    return {
      minimalSize: cols,
      solve: (data, rows, count) =>
        varyInX(scratch, data, rows, count) ? linear.solve(data, rows, count) : [],
      refit: (data, rows, count) =>
        varyInX(scratch, data, rows, count) ? linear.refit(data, rows, count) : null,
      residuals: (model, data, out) => linear.residuals(model, data, out),
      starts: (all) =>
        varyInX(scratch, all.data, listAllRows(scratch, all.rows), all.rows)
          ? huberStarts({ linear, all, random, accept: () => true }, all)
          : [],
    };
  },
  toParams: (values) => ({
    coefficients: values.slice(1, 1 + (values.length >> 1)),
    intercept: interceptOf(values),
  }),
  fromParams: ({ coefficients, intercept }) => [
    intercept,
    ...coefficients,
    ...coefficients.map(() => 0),
  ],
  residual: ({ coefficients, intercept }, p) =>
    Math.abs(p[coefficients.length] - (dot(coefficients, p) + intercept)),
  embed: ({ coefficients, intercept }) => [...coefficients, intercept],
});
