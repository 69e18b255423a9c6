// Exact neighbours from the k-d tree. Candidates within a bound pile up unsorted, and a selection
// now and then tightens the bound, which costs far fewer mispredicted branches than a heap.
import { appendRows } from "../core/row-lists";
import { f64Address, getF64, getI32, getSplat, setF64 } from "../memory";
import { smaller } from "../scalars";
import { keepNearest, TIE, writeList } from "./candidates";
import { readPoint } from "./points";
import { addSquare, GROUP, LEAF_POINTS, measurePoints, Search, TILE_STEP } from "./search";
import { sweep } from "./sweep";

/** A query first tries the recent bound times 1 + this / columns: nearly twice the volume. */
const GUESS_MARGIN = 1.25;
const GUESSES = 6;
/** A guess is far too large once it has this many candidates for each neighbour, and a node's more. */
const CROWD = 8;
const NODE_POINTS = 256;

/** Appends those of four points whose distance is within bounds, without a branch. */
function append(to: usize, first: i32, low: v128, high: v128, bounds: v128): usize {
  const near = v128.shuffle<i32>(f64x2.le(low, bounds), f64x2.le(high, bounds), 0, 2, 4, 6);
  return appendRows(to, first, i32x4.bitmask(near));
}

/** Adds the points of a leaf that lie within `bound` to the candidates. */
function scan(search: Search, query: usize, node: i32, bound: f64): void {
  const cols = search.cols;
  const tileBytes = <usize>cols * TILE_STEP;
  const candidates = search.candidates;
  const byPoint = search.spare;
  const bounds = f64x2.splat(bound);
  let to = candidates + <usize>(4 * search.found);
  let point = (node - search.leaves) * LEAF_POINTS;
  const end = min(point + LEAF_POINTS, search.count);
  for (let at = f64Address(search.points, point * cols); point < end; point += GROUP) {
    let a = f64x2.splat(0.0);
    let b = a;
    let c = a;
    let d = a;
    for (let j = 0; j < cols; j++, at += TILE_STEP) {
      const value = getSplat(query, j);
      a = addSquare(a, v128.load(at), value);
      b = addSquare(b, v128.load(at, 16), value);
      c = addSquare(c, v128.load(at + tileBytes), value);
      d = addSquare(d, v128.load(at + tileBytes, 16), value);
    }
    at += tileBytes;
    const group = f64Address(byPoint, point);
    v128.store(group, a);
    v128.store(group, b, 16);
    v128.store(group, c, 32);
    v128.store(group, d, 48);
    to = inline.always(append(to, point, a, b, bounds));
    to = inline.always(append(to, point + 4, c, d, bounds));
  }
  const distances = search.distances;
  const found = <i32>((to - candidates) >> 2);
  for (let i = search.found; i < found; i++) {
    setF64(distances, i, getF64(byPoint, getI32(candidates, i)));
  }
  search.found = found;
  search.scanned += <f64>LEAF_POINTS;
}

/** The distances to the boxes of both children. Rounding never puts a box past a point in it. */
function boxDistances(search: Search, query: usize, node: i32): v128 {
  const zero = f64x2.splat(0.0);
  let sum = zero;
  let at = f64Address(search.boxes, node * 4 * search.cols);
  for (let c = 0, cols = search.cols; c < cols; c++, at += 32) {
    const value = getSplat(query, c);
    sum = addSquare(sum, f64x2.pmin(f64x2.pmax(value, v128.load(at)), v128.load(at, 16)), value);
  }
  return sum;
}

/** Visits the nearest boxes first, tightening a bound as it goes. Needs no guess. */
function descend(search: Search, query: usize): void {
  // Empty nodes are infinitely far, and so never within it.
  let bound = f64.MAX_VALUE;
  let crowd = search.k + 1;
  let top = search.stack;
  let node = 1;
  let distance = 0.0;
  while (true) {
    if (distance <= bound && node < search.leaves) {
      const both = boxDistances(search, query, node);
      const swapped = v128.shuffle<f64>(both, both, 1, 0);
      node = 2 * node + (i64x2.bitmask(f64x2.gt(both, swapped)) & 1);
      distance = f64x2.extract_lane(f64x2.pmin(both, swapped), 0);
      const farther = f64x2.extract_lane(f64x2.pmax(both, swapped), 0);
      store<i32>(top, node ^ 1);
      store<f64>(top, farther, 8);
      top += usize(farther <= bound) << 4;
      continue;
    }
    if (distance <= bound) {
      scan(search, query, node, bound);
      if (search.found >= crowd) {
        bound = keepNearest(search, search.k) * TIE;
        crowd = search.found + (search.found >> 1) + 1;
      }
    }
    if (top == search.stack) return;
    top -= 16;
    node = load<i32>(top);
    distance = load<f64>(top, 8);
  }
}

/** Averages the last few bounds, but forgets a far query's at once. Returns `ranked`. */
export function noteBound(search: Search, ranked: f64): f64 {
  search.recentBound = smaller(0.7 * search.recentBound + 0.3 * ranked, 2.0 * ranked);
  return ranked;
}

/** Leaves the k + 1 nearest points and their ties as the candidates. Returns the last one's distance. */
export function findInTree(search: Search, query: usize): f64 {
  // Queries in a row tend to be close, so the last ones' bound is a good guess.
  const margin = 1.0 + GUESS_MARGIN / <f64>search.cols;
  const most = CROWD * search.k + NODE_POINTS;
  let bound = search.wideTree ? search.recentBound * margin : Infinity;
  for (let guess = 0; guess < GUESSES && bound < Infinity; guess++) {
    const isWhole = sweep(search, query, bound, most);
    if (search.found <= search.k) {
      bound *= margin * margin;
      continue;
    }
    measurePoints(search, query, search.candidates, search.found, search.distances);
    const ranked = keepNearest(search, search.k);
    if (isWhole && ranked * TIE <= bound) return noteBound(search, ranked);
    // Unless that falls, there is a crowd of ties, or of points that a node cannot tell apart.
    if (!isWhole && ranked * TIE >= bound) break;
    bound = ranked * TIE;
  }
  search.found = 0;
  descend(search, query);
  return noteBound(search, keepNearest(search, search.k));
}

/** The mean share of the points that the tree measures to find the neighbours of one of its own. */
export function treeWork(workspace: usize, query: usize, trials: i32): f64 {
  const search = changetype<Search>(workspace);
  search.scanned = 0.0;
  for (let trial = 0; trial < trials; trial++) {
    readPoint(search, <i32>(((<f64>trial + 0.5) * <f64>search.count) / <f64>trials), query);
    search.recentBound = Infinity;
    findInTree(search, query);
  }
  return search.scanned / <f64>search.count / <f64>trials;
}

/**
 * Writes lists and radii for up to `count` rows at `queries`, and returns for how many. It stops
 * once the lists pass `full`, which must leave room for one more of any length.
 */
export function searchTree(
  workspace: usize,
  queries: usize,
  count: i32,
  lists: usize,
  full: usize,
  radii: usize,
): i32 {
  const search = changetype<Search>(workspace);
  let done = 0;
  for (; done < count && lists <= full; done++) {
    const ranked = findInTree(search, f64Address(queries, done * search.cols));
    lists = writeList(search, ranked, lists, f64Address(radii, done));
  }
  return done;
}
