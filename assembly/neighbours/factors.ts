// The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000), from lists of neighbours.
// A point weighs as much as it has copies, less the query itself if it is one of them.
import { log } from "../imports/math";
import { f64Address, getF64, getI32, getPair, setF64, setPair, sumLanes } from "../memory";
import { larger } from "../scalars";
import { mulAdd } from "../vectors";
import { LIST_HEADER, nextList } from "./candidates";
import { measurePoints, pointAt, Search, TILE_STEP } from "./search";

/** A product of ratios goes into its logarithm before it can underflow. */
const SMALL_PRODUCT = 1e-30;

/** The values of a list's points `i` and `i + 1`, or of its last point twice. */
function listedPair(values: usize, list: usize, i: i32, length: i32): v128 {
  const first = v128.load64_zero(f64Address(values, getI32(list, LIST_HEADER + i)));
  const second = getI32(list, LIST_HEADER + i + i32(i + 1 < length));
  return v128.load64_lane(f64Address(values, second), first, 1);
}

/**
 * The weighted mean of `values`, one for each entry of the list. Terms are first rounded to a grid
 * on which their sum is exact, so the order of the list, and of the rows, changes no bit.
 */
function weightedMean(search: Search, list: usize, values: usize): f64 {
  const length = getI32(list, 0);
  const own = i32x4.splat(getI32(list, 1));
  const weights = search.weights;
  const one = f64x2.splat(1.0);
  let totals = f64x2.splat(0.0);
  let largest = totals;
  let i = 0;
  do {
    const points = v128.load64_zero(list + <usize>(4 * i), 4 * LIST_HEADER);
    const isOwn = i64x2.extend_low_i32x4_s(i32x4.eq(points, own));
    let weight = f64x2.sub(
      inline.always(listedPair(weights, list, i, length)),
      v128.and(isOwn, one),
    );
    let terms = f64x2.mul(weight, getPair(values, i));
    if (i + 1 == length) {
      weight = f64x2.replace_lane(weight, 1, 0.0);
      terms = f64x2.replace_lane(terms, 1, 0.0);
    }
    setPair(values, i, terms);
    largest = f64x2.pmax(largest, terms);
    totals = f64x2.add(totals, weight);
  } while ((i += 2) < length);
  largest = f64x2.pmax(largest, v128.shuffle<f64>(largest, largest, 1, 0));
  const grid = f64x2.mul(f64x2.splat(2.0 * <f64>length), largest);
  let sums = f64x2.splat(0.0);
  do {
    sums = f64x2.add(sums, f64x2.sub(f64x2.add(getPair(values, (i -= 2)), grid), grid));
  } while (i > 0);
  return sumLanes(sums) / larger(sumLanes(totals), 1.0);
}

/**
 * Writes each query's mean reach distance. Returns the sum over the queries of the mean of
 * log(radius / distance) over their neighbours, which tells the data's intrinsic dimension.
 */
export function meanReaches(
  workspace: usize,
  queries: usize,
  count: i32,
  list: usize,
  radii: usize,
  out: usize,
): f64 {
  const search = changetype<Search>(workspace);
  const reaches = search.spare;
  const pointRadii = search.radii;
  const one = f64x2.splat(1.0);
  const small = f64x2.splat(SMALL_PRODUCT);
  let logs = 0.0;
  for (let q = 0; q < count; q++, list = nextList(list)) {
    const query = f64Address(queries, q * search.cols);
    const length = getI32(list, 0);
    const points = list + <usize>(4 * LIST_HEADER);
    const inverse = f64x2.splat(1.0 / getF64(radii, q));
    measurePoints(search, query, points, length, reaches);
    setF64(reaches, length, 0.0);
    let products = one;
    let logProduct = 0.0;
    for (let i = 0; i < length; i += 2) {
      const distances = f64x2.sqrt(getPair(reaches, i));
      const theirs = inline.always(listedPair(pointRadii, list, i, length));
      setPair(reaches, i, f64x2.pmax(theirs, distances));
      const isOwn = f64x2.eq(distances, f64x2.splat(0.0));
      products = f64x2.mul(products, mulAdd(distances, inverse, v128.and(isOwn, one)));
      if (!v128.any_true(f64x2.le(products, small))) continue;
      logProduct += log(f64x2.extract_lane(products, 0)) + log(f64x2.extract_lane(products, 1));
      products = one;
    }
    logProduct += log(f64x2.extract_lane(products, 0) * f64x2.extract_lane(products, 1));
    // Neither the query nor its k-th neighbour says anything about the dimension.
    logs -= logProduct / <f64>max(length - 2, 1);
    setF64(out, q, weightedMean(search, list, reaches));
  }
  return logs;
}

/** Each query's factor: its neighbours' mean density over its own, which is 1 / its mean reach. */
export function outlierFactors(
  workspace: usize,
  count: i32,
  list: usize,
  reaches: usize,
  out: usize,
): void {
  const search = changetype<Search>(workspace);
  const densities = search.spare;
  const pointReaches = search.reaches;
  for (let q = 0; q < count; q++, list = nextList(list)) {
    const reach = getF64(reaches, q);
    for (let i = 0, length = getI32(list, 0); i < length; i += 2) {
      const theirs = inline.always(listedPair(pointReaches, list, i, length));
      setPair(densities, i, f64x2.div(f64x2.splat(1.0), theirs));
    }
    setF64(out, q, min(reach * weightedMean(search, list, densities), f64.MAX_VALUE));
  }
}

/** For each column, the mean squared difference between the query and its neighbours, scaled. */
export function blameColumns(
  workspace: usize,
  query: usize,
  list: usize,
  radius: f64,
  out: usize,
): void {
  const search = changetype<Search>(workspace);
  for (let c = 0; c < search.cols; c++) {
    for (let i = 0, length = getI32(list, 0); i < length; i++) {
      const point = pointAt(search, getI32(list, LIST_HEADER + i));
      const share = (load<f64>(point + <usize>c * TILE_STEP) - getF64(query, c)) / radius;
      setF64(search.spare, i, share * share);
    }
    setF64(out, c, weightedMean(search, list, search.spare));
  }
}
