// Exact neighbours from the k-d tree. Candidates within a bound pile up unsorted, and a selection
// now and then tightens the bound, which costs far fewer mispredicted branches than a heap.
import { f64Address, getF64, getI32, getSplat, setF64, setI32 } from "../memory";
import { leafStart } from "./build";
import { keepNearest, TIE, writeList } from "./candidates";
import { readPoint } from "./points";
import { addSquare, GROUP, Search, STACK_BYTES, TILE_STEP } from "./search";

/** A query first tries the last one's bound times 1 + this / columns: nearly twice the volume. */
const GUESS_MARGIN = 1.5;
const GUESSES = 2;
const MAX_SWEPT_NODES = <i32>(STACK_BYTES / 8) - 2;

/** For each 4-bit mask, the places of its set bits. */
const SET_BITS = memory.data<u32>([
  0x0, 0x0, 0x1, 0x100, 0x2, 0x200, 0x201, 0x20100, 0x3, 0x300, 0x301, 0x30100, 0x302, 0x30200,
  0x30201, 0x3020100,
]);

/** Appends those of four points whose distance is within bounds, without a branch. */
function append(to: usize, first: i32, low: v128, high: v128, bounds: v128): usize {
  const near = i32x4.bitmask(
    v128.shuffle<i32>(f64x2.le(low, bounds), f64x2.le(high, bounds), 0, 2, 4, 6),
  );
  const places = i16x8.extend_low_i8x16_u(v128.load32_zero(SET_BITS + <usize>(4 * near)));
  v128.store(to, i32x4.add(i32x4.extend_low_i16x8_u(places), i32x4.splat(first)));
  return to + <usize>(4 * popcnt(near));
}

/** Adds the points of the listed leaves that lie within `bound` to the candidates. */
function scan(search: Search, query: usize, nodes: usize, count: i32, bound: f64): void {
  const cols = search.cols;
  const tileBytes = <usize>cols * TILE_STEP;
  const candidates = search.candidates;
  const byPoint = search.spare;
  const bounds = f64x2.splat(bound);
  let to = candidates + <usize>(4 * search.found);
  for (let i = 0; i < count; i++) {
    const leaf = getI32(nodes, i) - search.leaves;
    const end = leafStart(search, leaf + 1);
    let point = leafStart(search, leaf);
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
  }
  const distances = search.distances;
  const found = <i32>((to - candidates) >> 2);
  for (let i = search.found; i < found; i++) {
    setF64(distances, i, getF64(byPoint, getI32(candidates, i)));
  }
  search.found = found;
  search.leavesScanned += count;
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

/** One bit for each child whose box is within bounds. */
function nearChildren(search: Search, query: usize, node: i32, bounds: v128): i32 {
  return i64x2.bitmask(f64x2.le(inline.always(boxDistances(search, query, node)), bounds));
}

function addChildren(list: usize, length: i32, node: i32, near: i32): i32 {
  setI32(list, length, 2 * node);
  setI32(list, length + (near & 1), 2 * node + 1);
  return length + popcnt(near);
}

/**
 * Collects every point within `bound`, with no branch on any distance. It starts beside the path to
 * a leaf near the last query, whose boxes can all be tested at once. Collects nothing if a list would overflow.
 */
function sweep(search: Search, query: usize, bound: f64): void {
  const leaves = search.leaves;
  const bounds = f64x2.splat(bound);
  const queue = search.stack;
  const reached = queue + STACK_BYTES / 2;
  const home = leaves + search.lastLeaf;
  let tail = 0;
  let count = 0;
  // One leaf is the whole tree.
  if (leaves == 1) setI32(reached, count++, home);
  else setI32(queue, tail++, home >> 1);
  for (let node = home >> 1; node > 1; node >>= 1) {
    const near = inline.always(nearChildren(search, query, node >> 1, bounds));
    setI32(queue, tail, node ^ 1);
    tail += (near >> (~node & 1)) & 1;
  }
  for (let head = 0; head < tail; head++) {
    if (max(tail, count) > MAX_SWEPT_NODES) return;
    const node = getI32(queue, head);
    const near = inline.always(nearChildren(search, query, node, bounds));
    if (2 * node < leaves) tail = inline.always(addChildren(queue, tail, node, near));
    else count = inline.always(addChildren(reached, count, node, near));
  }
  scan(search, query, reached, count, bound);
}

/** Visits the nearest boxes first, tightening a bound as it goes. Needs no guess. */
function descend(search: Search, query: usize): void {
  let bound = Infinity;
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
      store<i32>(top, node);
      scan(search, query, top, 1, bound);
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

/** Leaves the k + 1 nearest points and their ties as the candidates. Returns the last one's distance. */
export function findInTree(search: Search, query: usize): f64 {
  // Queries in a row tend to be close, so the last one's bound is a good guess.
  const margin = 1.0 + GUESS_MARGIN / <f64>search.cols;
  let bound = search.lastBound * margin;
  for (let guess = 0; guess < GUESSES && bound < Infinity; guess++, bound *= margin * margin) {
    search.found = 0;
    sweep(search, query, bound);
    if (search.found <= search.k) continue;
    search.lastBound = keepNearest(search, search.k);
    if (search.lastBound * TIE <= bound) return search.lastBound;
  }
  search.found = 0;
  descend(search, query);
  return (search.lastBound = keepNearest(search, search.k));
}

/** The mean share of the points that the tree measures to find the neighbours of one of its own. */
export function treeWork(workspace: usize, query: usize, trials: i32): f64 {
  const search = changetype<Search>(workspace);
  search.leavesScanned = 0;
  for (let trial = 0; trial < trials; trial++) {
    readPoint(search, <i32>(((<f64>trial + 0.5) * <f64>search.count) / <f64>trials), query);
    search.lastBound = Infinity;
    findInTree(search, query);
  }
  return <f64>search.leavesScanned / <f64>search.leaves / <f64>trials;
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
    search.lastLeaf = <i32>((<i64>getI32(search.candidates, 0) * search.leaves) / search.count);
    lists = writeList(search, ranked, lists, f64Address(radii, done));
  }
  return done;
}
