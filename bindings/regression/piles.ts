// A fit to half the rows collapses onto a pile of rows that share one value of y. Such a pile is a
// floor, a default or a zero, and says nothing of the noise. So the other rows are fitted alone.
import { NoConsensusError } from "../errors.js";
import type { Context, LinearEvidence } from "../geometry/linear/context.js";
import { rescueCategories } from "../geometry/linear/huber.js";
import { LeastSquares } from "../geometry/linear/least-squares.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { Evidence } from "../search/evidence.js";
import { noiseOf, tailEnd, type BandedFit } from "../search/grow.js";
import { STRUCTURE_SHARE } from "../search/rounding.js";
import { scatteredIndex } from "../stats/scatter.js";
import { isClear } from "../stats/student.js";
import { columnPointer, gatherRows, listAllRows, sliceColumns } from "../wasm/columns.js";
import { SORT } from "../wasm/generated/sort.js";

export interface RawFit extends BandedFit<LinearModel> {
  /** The noise of the rows outside a pile, if it was set aside. */
  readonly leastScale?: number;
}

/** A pile holds at least this share of the rows. */
const MIN_SHARE = 0.125;
/** It is also this many times as common as any other value, or it is just one of a few levels. */
const DOMINANCE = 2;
/** A fit that loses under this share of the rows has not collapsed. */
const ORDINARY_LOSS = 0.02;
/** Heights that spread evenly have a top decile of under 1.8 times their median. */
const LEAST_SKEW = 2;
/** Enough rows to notice a pile. */
const SAMPLED_ROWS = 64;

/** The value of y, if any, at which the rows in the band pile up. */
function findPile({ all, linear }: Context, { model, cut }: RawFit): number | undefined {
  const { scratch, data, rows, listed } = all;
  const inliers = all.list(model, cut);
  if (inliers > (1 - ORDINARY_LOSS) * rows) return undefined;
  const size = Math.min(inliers, SAMPLED_ROWS);
  const pointer = scratch.reserveF64(size);
  const sample = scratch.f64(pointer, size);
  const list = scratch.i32(listed, inliers);
  const y = scratch.f64(columnPointer(data, linear.cols), rows);

  for (let i = 0; i < size; i++) sample[i] = y[list[scatteredIndex(i, size, inliers)]];
  scratch.use(SORT).sortValues(pointer, size);
  const run = Math.max(1, Math.floor((MIN_SHARE / DOMINANCE) * size) - 1);
  const repeated = new Set<number>();
  for (let i = run; i < size; i++) if (sample[i] === sample[i - run]) repeated.add(sample[i]);
  if (repeated.size === 0) return undefined;
  const [pile, next] = Array.from(repeated, (value) => {
    let count = 0;
    for (let i = 0; i < inliers; i++) if (y[list[i]] === value) count++;
    return { value, count };
  }).sort((a, b) => b.count - a.count);
  const least = Math.max(MIN_SHARE * rows, DOMINANCE * (next?.count ?? 0));
  return pile.count > least ? pile.value : undefined;
}

function rowsOutside({ all, linear }: Context, pile: number): LinearEvidence {
  const { scratch, geometry, data, rows, listed, weights } = all;
  const y = scratch.f64(columnPointer(data, linear.cols), rows);
  const list = scratch.i32(listed, rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (y[row] !== pile) list[count++] = row;
  const others = gatherRows(scratch, data, listed, count);
  return new Evidence(scratch, geometry, others, weights && columnPointer(others, linear.cols + 1));
}

/** Whether X explains the rows in the band better than a constant does, by Fisher's test. */
function dependsOnX({ all, linear }: Context, { model, cut }: RawFit): boolean {
  const { scratch, data, listed } = all;
  // Rows chosen by a narrow band would seem to follow whatever fit chose them.
  const count = all.list(model, 2 * cut);
  const freedom = count - linear.minimalSize;
  if (freedom < 1) return false;
  const y = gatherRows(scratch, sliceColumns(data, linear.cols, 1), listed, count);
  const mean = new LeastSquares(scratch, 0, true);
  mean.fit(y, listAllRows(scratch, count), count);
  linear.solver.fit(data, listed, count, 0);
  const gain = mean.residualLength / linear.solver.residualLength;
  return isClear(((gain * gain - 1) * freedom) / linear.cols, linear.cols, freedom);
}

/** Amounts keep a little way from their floor, but they reach much further out than that. */
function areAmounts(y: Float64Array, pile: number): boolean {
  const rises = y.map((value) => Math.abs(value - pile)).sort();
  const [middle, high] = [0.5, 0.9].map((share) => rises[Math.floor(share * rises.length)]);
  return high > LEAST_SKEW * middle;
}

/** Whether many other rows rise from the pile without a gap, as wet days do from dry ones. */
function isFloor(
  { all, linear }: Context,
  others: LinearEvidence,
  pile: number,
  { model, cut }: RawFit,
): boolean {
  const y = all.scratch.f64(columnPointer(others.data, linear.cols), others.rows);
  const nearFit = all.count(model, cut / 2) - others.count(model, cut / 2);
  return (
    others.rows > STRUCTURE_SHARE * all.rows &&
    y.every((value) => value > pile === y[0] > pile) &&
    (2 * nearFit > all.rows - others.rows || areAmounts(y, pile))
  );
}

/**
 * What `fit` gives on all the rows, unless a pile has pushed good rows out of its band. Then it is
 * the fit of the other rows, with their cut as its floor, and the pile is left to be judged by it.
 * A pile stays the level if the others are just scattered outliers.
 */
export function aroundPiles(context: Context, fit: (context: Context) => RawFit): RawFit {
  const { all, linear } = context;
  const plain = fit(context);
  const pile = findPile(context, plain);
  if (pile === undefined) return plain;
  const others = rowsOutside(context, pile);
  if (others.rows <= 2 * linear.minimalSize) return plain;

  const without = { ...context, all: others };
  let rival: RawFit;
  try {
    rival = fit(without);
  } catch (error) {
    if (error instanceof NoConsensusError) return plain;
    throw error;
  }
  const { model, cut } = rival;
  const gained = others.count(model, cut) - others.count(plain.model, plain.cut);
  if (gained <= ORDINARY_LOSS * others.rows) return plain;
  const isLevel = !dependsOnX(without, rival) && !isFloor(context, others, pile, rival);
  if (isLevel) return plain;

  // The pile may be a whole category, of which the other rows know nothing.
  const rescued = rescueCategories(context, model, cut);
  if (all.count(rescued, cut) <= STRUCTURE_SHARE * all.rows) return plain;
  const leastScale = noiseOf(others, model, cut);
  return { model: rescued, cut, floor: tailEnd(others, rival), leastScale };
}
