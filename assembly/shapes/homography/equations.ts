// The normal equations of a step. The matrix's first two rows share one 3 × 3 block, so they are solved
// together, as the lanes of a vector. Its last row's two unknowns are left with a 2 × 2 Schur complement.
import { getF64, getPair, getSplat, setF64, setPair, sumLanes } from "../../memory";
import { mulAdd } from "../../vectors";

/** An unknown is undetermined if the others leave less than this share of its diagonal. */
const SINGULAR = 1e-13;

/** The block's lower triangle by rows, and then its factor: L, with 1 / D on the diagonal. */
export const BLOCK = memory.data(48, 16);
/** Three pairs each: the block's products with the seventh unknown, the eighth, and the errors. */
export const SEVENTH = memory.data(48, 16);
export const EIGHTH = memory.data(48, 16);
export const ERRORS = memory.data(48, 16);
/** The lower triangle of those two unknowns, and then their products with the errors. */
export const CORNER = memory.data(48, 16);

/** A first pivot of 0 leaves NaN in the others, so they fail for it. */
function factorBlock(): bool {
  const first = 1.0 / getF64(BLOCK, 0);
  const l10 = getF64(BLOCK, 1) * first;
  const l20 = getF64(BLOCK, 3) * first;
  const d1 = getF64(BLOCK, 2) - l10 * getF64(BLOCK, 1);
  const rest = getF64(BLOCK, 4) - l20 * getF64(BLOCK, 1);
  const l21 = rest / d1;
  const d2 = getF64(BLOCK, 5) - l20 * getF64(BLOCK, 3) - l21 * rest;
  if (!(d1 > SINGULAR * getF64(BLOCK, 2) && d2 > SINGULAR * getF64(BLOCK, 5))) return false;
  setPair(BLOCK, 0, f64x2(first, l10));
  setPair(BLOCK, 2, f64x2(1.0 / d1, l20));
  setPair(BLOCK, 4, f64x2(l21, 1.0 / d2));
  return true;
}

/** pair - BLOCK[entry] · other */
function minusMultiple(pair: v128, entry: i32, other: v128): v128 {
  return f64x2.sub(pair, f64x2.mul(getSplat(BLOCK, entry), other));
}

function substituteForward(side: usize): void {
  setPair(side, 2, minusMultiple(getPair(side, 2), 1, getPair(side, 0)));
  setPair(
    side,
    4,
    minusMultiple(minusMultiple(getPair(side, 4), 3, getPair(side, 0)), 4, getPair(side, 2)),
  );
}

/** The part of two sides' product that the block accounts for. */
function explainedBy(a: usize, b: usize): f64 {
  let sum = f64x2.mul(f64x2.mul(getPair(a, 0), getPair(b, 0)), getSplat(BLOCK, 0));
  sum = mulAdd(f64x2.mul(getPair(a, 2), getPair(b, 2)), getSplat(BLOCK, 2), sum);
  return sumLanes(mulAdd(f64x2.mul(getPair(a, 4), getPair(b, 4)), getSplat(BLOCK, 5), sum));
}

/** Pair `k` of the errors, less the last two unknowns' parts, over the block's `diagonal`. */
function remainder(k: i32, seventh: f64, eighth: f64, diagonal: i32): v128 {
  const ofEighth = f64x2.mul(f64x2.splat(eighth), getPair(EIGHTH, 2 * k));
  const parts = mulAdd(f64x2.splat(seventh), getPair(SEVENTH, 2 * k), ofEighth);
  return f64x2.mul(f64x2.sub(getPair(ERRORS, 2 * k), parts), getSplat(BLOCK, diagonal));
}

function addToColumn(matrix: usize, column: i32, pair: v128): void {
  setF64(matrix, column, getF64(matrix, column) + f64x2.extract_lane(pair, 0));
  setF64(matrix, 3 + column, getF64(matrix, 3 + column) + f64x2.extract_lane(pair, 1));
}

/** Adds the solution to `matrix`. Returns the squared error that it removes, or NaN. */
export function solveInto(matrix: usize): f64 {
  if (!factorBlock()) return NaN;
  substituteForward(SEVENTH);
  substituteForward(EIGHTH);
  substituteForward(ERRORS);
  const d6 = getF64(CORNER, 0) - explainedBy(SEVENTH, SEVENTH);
  const shared = getF64(CORNER, 1) - explainedBy(SEVENTH, EIGHTH);
  const l76 = shared / d6;
  const d7 = getF64(CORNER, 2) - explainedBy(EIGHTH, EIGHTH) - l76 * shared;
  if (!(d6 > SINGULAR * getF64(CORNER, 0) && d7 > SINGULAR * getF64(CORNER, 2))) return NaN;
  const e6 = getF64(CORNER, 3) - explainedBy(SEVENTH, ERRORS);
  const e7 = getF64(CORNER, 4) - explainedBy(EIGHTH, ERRORS) - l76 * e6;
  const eighth = e7 / d7;
  const seventh = e6 / d6 - l76 * eighth;

  const third = remainder(2, seventh, eighth, 5);
  const second = minusMultiple(remainder(1, seventh, eighth, 2), 4, third);
  addToColumn(
    matrix,
    0,
    minusMultiple(minusMultiple(remainder(0, seventh, eighth, 0), 1, second), 3, third),
  );
  addToColumn(matrix, 1, second);
  addToColumn(matrix, 2, third);
  // These two were solved for with their signs flipped.
  setPair(matrix, 6, f64x2.sub(getPair(matrix, 6), f64x2(seventh, eighth)));
  return explainedBy(ERRORS, ERRORS) + (e6 * e6) / d6 + e7 * eighth;
}
