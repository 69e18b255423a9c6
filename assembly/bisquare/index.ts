// Tukey's bisquare. With u = min(residual / cut, 1), a row's loss is 1 - (1 - u²)³.
import { columnAt, getF64, getPair, setF64, setPair, sumLanes } from "../memory";
import { mulAdd } from "../vectors";

/** 1 - u² */
function closeness(residuals: v128, inverseCut: v128, one: v128): v128 {
  const u = f64x2.pmin(one, f64x2.mul(residuals, inverseCut));
  return f64x2.sub(one, f64x2.mul(u, u));
}

/** Writes the weighted sums of the losses and of their slopes. */
function sumLosses(residuals: usize, weights: usize, count: i32, cut: f64, out: usize): void {
  const one = f64x2.splat(1.0);
  const inverseCut = f64x2.splat(1.0 / cut);
  let losses = f64x2.splat(0.0);
  let slopes = losses;
  for (let i = 0; i + 2 <= count; i += 2) {
    const close = inline.always(closeness(getPair(residuals, i), inverseCut, one));
    const squared = f64x2.mul(close, close);
    const cubed = f64x2.mul(squared, close);
    const loss = f64x2.sub(one, cubed);
    const slope = f64x2.sub(squared, cubed);
    losses = f64x2.add(losses, weights ? f64x2.mul(getPair(weights, i), loss) : loss);
    slopes = f64x2.add(slopes, weights ? f64x2.mul(getPair(weights, i), slope) : slope);
  }
  const weight = count & 1 ? (weights ? getF64(weights, count - 1) : 1.0) : 0.0;
  const u = min(1.0, getF64(residuals, count - 1) / cut);
  const last = 1.0 - u * u;
  setF64(out, 0, sumLanes(losses) + weight * (1.0 - last * last * last));
  setF64(out, 1, 6.0 * (sumLanes(slopes) + weight * u * u * last * last));
}

/**
 * Writes two sums: of the rows' losses, and of u times each loss's derivative. Each row counts by
 * its weight, unless `weights` is 0.
 */
export function bisquareLoss(
  residuals: usize,
  weights: usize,
  count: i32,
  cut: f64,
  out: usize,
): void {
  if (weights) inline.always(sumLosses(residuals, weights, count, cut, out));
  else inline.always(sumLosses(residuals, 0, count, cut, out));
}

/** Writes (1 - u²)², times `weights` unless that is 0. */
export function bisquareWeights(
  residuals: usize,
  weights: usize,
  count: i32,
  cut: f64,
  out: usize,
): void {
  const inverseCut = f64x2.splat(1.0 / cut);
  for (let i = 0; i < count; i += 2) {
    const close = inline.always(closeness(getPair(residuals, i), inverseCut, f64x2.splat(1.0)));
    const squared = f64x2.mul(close, close);
    setPair(out, i, weights ? f64x2.mul(squared, getPair(weights, i)) : squared);
  }
}

/** The weights of rows `i` and `i + 1`: ones if `weights` is 0, and zero past `count`. */
function weightsAt(weights: usize, i: i32, count: i32, one: v128): v128 {
  const pair = weights ? getPair(weights, i) : one;
  if (i + 1 < count) return pair;
  return f64x2.replace_lane(pair, 1, 0.0);
}

/** (y - fitted) / cut, held within ±1, where NaN goes too. */
function distance(y: v128, fitted: v128, inverseCut: v128, one: v128, minusOne: v128): v128 {
  const u = f64x2.mul(f64x2.sub(y, fitted), inverseCut);
  return f64x2.pmax(minusOne, f64x2.pmin(one, u));
}

/**
 * Turns each row's prediction in `values` into its weighted pull, u (1 - u²)² for a signed u. Writes
 * the weighted sums of the losses, of the pulls, and of the pulls' derivatives.
 */
export function bisquarePulls(
  y: usize,
  values: usize,
  weights: usize,
  count: i32,
  cut: f64,
  out: usize,
): void {
  const one = f64x2.splat(1.0);
  const minusOne = f64x2.splat(-1.0);
  const minusFive = f64x2.splat(-5.0);
  const inverseCut = f64x2.splat(1.0 / cut);
  let losses = f64x2.splat(0.0);
  let pulls = losses;
  let slopes = losses;
  let i = 0;
  do {
    const weight = inline.always(weightsAt(weights, i, count, one));
    const u = inline.always(distance(getPair(y, i), getPair(values, i), inverseCut, one, minusOne));
    const square = f64x2.mul(u, u);
    const close = f64x2.sub(one, square);
    const weighted = f64x2.mul(weight, close);
    const pull = f64x2.mul(f64x2.mul(weighted, close), u);
    setPair(values, i, pull);
    losses = f64x2.add(losses, f64x2.sub(weight, f64x2.mul(weighted, f64x2.mul(close, close))));
    pulls = f64x2.add(pulls, pull);
    slopes = mulAdd(weighted, mulAdd(square, minusFive, one), slopes);
  } while ((i += 2) < count);
  setF64(out, 0, sumLanes(losses));
  setF64(out, 1, sumLanes(pulls));
  setF64(out, 2, sumLanes(slopes));
}

/** A row this near the fit, in cuts, is the only one of its kind, and shows none of its noise. */
const EXACT = 1e-9;

/**
 * The rows' terms in the variance of an MM-estimate, as four columns at `terms`: the derivative of
 * the weighted pull, the square of that pull, u times that derivative, and that pull times the
 * weighted loss of the S-estimate. `startResiduals` and `startCut` are that estimate's. Writes two
 * sums: how its loss scatters about a half, and how fast that falls with the logarithm of its cut.
 */
export function varianceTerms(
  y: usize,
  fitted: usize,
  startResiduals: usize,
  weights: usize,
  count: i32,
  cut: f64,
  startCut: f64,
  terms: usize,
  stride: usize,
  out: usize,
): void {
  const one = f64x2.splat(1.0);
  const inverseCut = f64x2.splat(1.0 / cut);
  const minusOne = f64x2.splat(-1.0);
  const minusFive = f64x2.splat(-5.0);
  const inverseStartCut = f64x2.splat(1.0 / startCut);
  const meat = columnAt(terms, stride, 1);
  let scatter = f64x2.splat(0.0);
  let stiffness = scatter;
  let squares = scatter;
  let inside = 0;
  let exact = 0;
  let i = 0;
  do {
    const weight = inline.always(weightsAt(weights, i, count, one));
    const startClose = inline.always(closeness(getPair(startResiduals, i), inverseStartCut, one));
    const startSquared = f64x2.mul(startClose, startClose);
    const loss = f64x2.sub(one, f64x2.mul(startSquared, startClose));
    scatter = mulAdd(f64x2.mul(weight, weight), mulAdd(loss, loss, f64x2.splat(-0.25)), scatter);
    stiffness = mulAdd(weight, f64x2.mul(f64x2.sub(one, startClose), startSquared), stiffness);

    const u = inline.always(distance(getPair(y, i), getPair(fitted, i), inverseCut, one, minusOne));
    const square = f64x2.mul(u, u);
    const close = f64x2.sub(one, square);
    const plainPull = f64x2.mul(f64x2.mul(close, close), u);
    const pull = f64x2.mul(weight, plainPull);
    const slope = f64x2.mul(f64x2.mul(weight, close), mulAdd(square, minusFive, one));
    setPair(terms, i, slope);
    setPair(meat, i, f64x2.mul(pull, pull));
    setPair(columnAt(terms, stride, 2), i, f64x2.mul(slope, u));
    setPair(columnAt(terms, stride, 3), i, f64x2.mul(pull, f64x2.mul(weight, loss)));
    const isRow = f64x2.gt(weight, f64x2.splat(0.0));
    squares = f64x2.add(squares, v128.and(f64x2.mul(plainPull, plainPull), isRow));
    inside += popcnt(i64x2.bitmask(v128.and(f64x2.lt(square, one), isRow)));
    exact |= i64x2.bitmask(f64x2.lt(square, f64x2.splat(EXACT * EXACT)));
  } while ((i += 2) < count);
  setF64(out, 0, sumLanes(scatter));
  setF64(out, 1, 6.0 * sumLanes(stiffness));

  // Such a row is given the mean square of the others.
  for (i = 0; exact && i < count; i++) {
    if (!(abs(getF64(y, i) - getF64(fitted, i)) < EXACT * cut)) continue;
    const weight = weights ? getF64(weights, i) : 1.0;
    setF64(meat, i, (weight * weight * sumLanes(squares)) / <f64>inside);
  }
}
