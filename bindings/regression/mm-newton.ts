// The M-estimate of many rows, by Newton's steps with the curvature of a sample. A step then reads
// each row twice and factors nothing, which costs a third of a step of reweighted least squares.
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { scatteredIndex } from "../stats/scatter.js";
import { dot } from "../stats/vectors.js";
import { columnPointer } from "../wasm/columns.js";
import { BISQUARE } from "../wasm/generated/bisquare.js";
import { PRODUCTS } from "../wasm/generated/products.js";
import type { Pointer } from "../wasm/scratch.js";

/** Their curvature is right to a few percent, so each step gains over a digit. */
const CURVATURE_ROWS = 8192;
const MAX_STEPS = 8;

/** Models that are orthonormal on a sample of the rows within the cut, and that sample's weight. */
function sampleCurvature(
  { all, linear }: Context,
  model: LinearModel,
  cut: number,
): { basis: LinearModel[]; weight: number } {
  const { scratch, data, listed, weights } = all;
  const count = all.list(model, cut);
  const size = Math.min(count, CURVATURE_ROWS);
  const list = scratch.i32(listed, count);
  let weight = 0;
  for (let i = 0; i < size; i++) {
    list[i] = list[scatteredIndex(i, size, count)];
    weight += weights ? scratch.getF64(weights, list[i]) : 1;
  }
  const { solver } = linear;
  if (size > 0) solver.fit(data, listed, size);
  return { basis: Array.from({ length: size && solver.rank }, (_, k) => solver.basis(k)), weight };
}

/** The model plus `rate` times the basis's fit to the rows' `pulls`, and that fit's squared length. */
function moveAlong(
  { all, linear }: Context,
  model: LinearModel,
  basis: LinearModel[],
  pulls: Pointer,
  total: number,
  rate: number,
): { model: LinearModel; squares: number } {
  const { scratch, data, rows } = all;
  const { cols } = linear;
  const origin = basis[0].slice(1 + cols);
  const { centredDot } = scratch.use(PRODUCTS);
  const sums = [
    total,
    ...origin.map((at, c) => centredDot(columnPointer(data, c), at, pulls, rows)),
  ];
  const parts = basis.map((axis) => dot(sums, axis));
  const lengths = parts.map((part) => rate * part);
  const [level, ...slopes] = sums.map((_, j) =>
    dot(
      lengths,
      basis.map((axis) => axis[j]),
    ),
  );
  const own = model.slice(1 + cols);
  const shift = dot(
    slopes,
    own.map((at, c) => at - origin[c]),
  );
  return {
    model: [model[0] + level + shift, ...slopes.map((slope, c) => model[1 + c] + slope), ...own],
    squares: dot(parts, parts),
  };
}

/**
 * Steps until one promises to lower the loss by less than the share `tolerance`. Null if the sample
 * does not stand for the rows, as when it lacks a rare level. Otherwise the solver holds its fit of
 * that sample.
 */
export function fitByNewton(
  context: Context,
  start: LinearModel,
  cut: number,
  tolerance: number,
): LinearModel | null {
  const { all, linear } = context;
  const { scratch, data, rows, weights } = all;
  const { basis, weight } = sampleCurvature(context, start, cut);
  if (basis.length < linear.minimalSize) return null;
  const y = columnPointer(data, linear.cols);
  const [pulls, sums] = [scratch.reserveF64(rows), scratch.reserveF64(3)];
  for (let step = 0, model = start, before = Infinity; step < MAX_STEPS; step++) {
    linear.predictions(model, data, pulls);
    scratch.use(BISQUARE).bisquarePulls(y, pulls, weights, rows, cut, sums);
    const [loss, total, curvature] = scratch.readNumbers(sums, 3);
    if (!(loss <= before * (1 + Number.EPSILON * rows) && curvature > 0)) return null;
    const move = moveAlong(context, model, basis, pulls, total, (cut * weight) / curvature);
    // A row's loss has 6 times its pull for a derivative, and Newton's step gains half of the linear term.
    const promisedGain = (3 * move.squares * weight) / curvature;
    if (promisedGain <= tolerance * loss) return move.model;
    model = move.model;
    before = loss;
  }
  return null;
}
