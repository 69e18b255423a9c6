// Standard errors of the form bread⁻¹ · meat · bread⁻¹. They are worked out in the solver's
// orthonormal basis, where the bread is near the identity however ill-conditioned X is.
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { dot, lengthOf } from "../stats/vectors.js";
import {
  columnPointer,
  gatherRows,
  reserveColumns,
  sliceColumns,
  type Columns,
} from "../wasm/columns.js";
import { LINEAR } from "../wasm/generated/linear.js";
import { PRODUCTS } from "../wasm/generated/products.js";
import { withScratch, type Pointer, type Scratch } from "../wasm/scratch.js";
import {
  boundError,
  NOT_FITTED,
  parametersOf,
  uncertaintyAt,
  type Uncertainty,
} from "./summary.js";

const BLOCK_ROWS = 512;

/** The parts of one parameter's variance, in units of its error under least squares. */
export interface Parts {
  readonly variance: number;
  readonly responses: number[];
}

/** A model without its last columns of coefficient 0. In a triangular basis those are half of all. */
function pushTrimmed(scratch: Scratch, model: LinearModel): { model: Pointer; cols: number } {
  const origin = 1 + (model.length >> 1);
  let cols = origin - 1;
  while (cols > 0 && model[cols] === 0) cols--;
  const kept = [...model.slice(0, 1 + cols), ...model.slice(origin, origin + cols)];
  return { model: scratch.pushNumbers(kept), cols };
}

/** The sums over the listed rows of each column of `filling` times the basis. */
function momentsOf(
  { all, linear }: Context,
  basis: LinearModel[],
  count: number,
  filling: Columns,
): Record<"bread" | "meat" | "pulls", number[][]> {
  const { scratch, data, listed } = all;
  const X = sliceColumns(data, 0, linear.cols);
  const size = basis.length;
  const length = size * (2 * size + filling.cols - 2);
  const sums = scratch.push(new Float64Array(length));
  const trimmed = basis.map((model) => pushTrimmed(scratch, model));
  const { linearPredictions } = scratch.use(LINEAR);
  for (let start = 0; start < count; start += BLOCK_ROWS) {
    withScratch(() => {
      const rows = Math.min(BLOCK_ROWS, count - start);
      const [block, terms] = [X, filling].map((from) =>
        gatherRows(scratch, from, listed + 4 * start, rows),
      );
      const [values, work] = [size, 2].map((cols) => reserveColumns(scratch, rows, cols));
      trimmed.forEach(({ model, cols }, j) =>
        linearPredictions(model, block.pointer, block.stride, cols, rows, columnPointer(values, j)),
      );
      const { addProducts } = scratch.use(PRODUCTS);
      addProducts(
        values.pointer,
        size,
        terms.pointer,
        terms.cols,
        terms.stride,
        rows,
        work.pointer,
        sums,
      );
    });
  }
  const row = (index: number): number[] => scratch.readNumbers(sums + 8 * size * index, size);
  const mirrored = (first: number): number[][] =>
    basis
      .map((_, j) => row(first + j))
      .map((own, j, lower) => own.map((value, k) => (k > j ? lower[k][j] : value)));
  const pulls = Array.from({ length: filling.cols - 2 }, (_, i) => row(2 * size + i));
  return { bread: mirrored(0), meat: mirrored(size), pulls };
}

/** Inverts a matrix in place, by Gauss and Jordan. One near the identity needs no pivoting. */
function invert(matrix: number[][]): number[][] {
  matrix.forEach((pivotRow, k) => {
    const pivot = pivotRow[k];
    pivotRow[k] = 1;
    for (let c = 0; c < pivotRow.length; c++) pivotRow[c] /= pivot;
    for (const row of matrix) {
      if (row === pivotRow) continue;
      const multiple = row[k];
      row[k] = 0;
      for (let c = 0; c < row.length; c++) row[c] -= multiple * pivotRow[c];
    }
  });
  return matrix;
}

/**
 * The uncertainty of a fit to the first `count` rows of `all.listed`, in the solver's last basis.
 * `filling` has each row's weight in the bread, in the meat, and in any pulls whose responses are wanted.
 * `errorOf` turns a parameter's parts into its standard error.
 */
export function sandwichUncertainty(
  context: Context,
  count: number,
  filling: Columns,
  errorOf: (parts: Parts) => number,
): Uncertainty {
  const { solver } = context.linear;
  const basis = Array.from({ length: solver.rank }, (_, k) => solver.basis(k));
  const { bread, meat, pulls } = momentsOf(context, basis, count, filling);
  const inverse = invert(bread);
  const parameters = basis.map(parametersOf);
  const errors = parametersOf(solver.solution).map((_, j) => {
    const contrast = parameters.map((values) => values[j]);
    const length = lengthOf(contrast);
    if (length === 0) return NOT_FITTED;
    const direction = inverse.map((row) => dot(row, contrast) / length);
    const variance = dot(
      direction,
      meat.map((row) => dot(row, direction)),
    );
    const responses = pulls.map((pull) => dot(pull, direction));
    return boundError(length * errorOf({ variance, responses }));
  });
  return { errors, freedom: Math.max(0, context.all.rows - solver.rank) };
}

/**
 * The uncertainty of a fit that acts like least squares on all the rows, with the same `noise` in
 * each whatever its weight. `noise` is given the rank.
 */
export function evenNoiseUncertainty(
  context: Context,
  noiseAt: (rank: number) => number,
): Uncertainty {
  const { all, linear } = context;
  const { scratch, data, rows, listed, weights } = all;
  scratch.kernels.listAllRows(listed, rows);
  linear.solver.fit(data, listed, rows);
  const noise = noiseAt(linear.solver.rank);
  if (!weights) return uncertaintyAt(linear.solver, noise);
  const filling = reserveColumns(scratch, rows, 2);
  const own = scratch.f64(weights, rows);
  scratch.f64(filling.pointer, rows).set(own);
  scratch.f64(columnPointer(filling, 1), rows).set(own.map((weight) => weight * weight));
  return sandwichUncertainty(context, rows, filling, ({ variance }) => noise * Math.sqrt(variance));
}
