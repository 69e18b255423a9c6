// Exact neighbours from the k-d tree. Candidates within a bound pile up unsorted, and a selection
// now and then tightens the bound, which costs far fewer mispredicted branches than a heap.
import { f64Address, getSplat, setF64, setI32 } from "../memory";
import { leafStart } from "./build";
import { GROUP, keepNearest, Search, TIE, TILE_STEP, writeList } from "./search";

/** A query first tries the last one's bound times 1 + this / columns: nearly twice the volume. */
const GUESS_MARGIN = 1.5;

function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return f64x2.add(sum, f64x2.mul(difference, difference));
}

/** Adds the points from `start` to `end` that lie within `bound` to the candidates. */
function scan(search: Search, query: usize, start: i32, end: i32, bound: f64): void {
  const cols = search.cols;
  const tileBytes = <usize>cols * TILE_STEP;
  const distances = search.distances;
  const candidates = search.candidates;
  const group = search.spare;
  const bounds = f64x2.splat(bound);
  let found = search.found;
  let at = f64Address(search.points, start * cols);
  for (let point = start; point < end; point += GROUP, at += tileBytes) {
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
    const low = v128.shuffle<i32>(f64x2.le(a, bounds), f64x2.le(b, bounds), 0, 2, 4, 6);
    const high = v128.shuffle<i32>(f64x2.le(c, bounds), f64x2.le(d, bounds), 0, 2, 4, 6);
    let near = i32x4.bitmask(low) | (i32x4.bitmask(high) << 4);
    v128.store(group, a);
    v128.store(group, b, 16);
    v128.store(group, c, 32);
    v128.store(group, d, 48);
    for (; near; near &= near - 1, found++) {
      setF64(distances, found, load<f64>(f64Address(group, ctz(near))));
      setI32(candidates, found, point + ctz(near));
    }
  }
  search.found = found;
  search.work += <f64>(end - start);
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

/** Collects candidates within `bound`, nearest boxes first: all that can be among the k + 1 nearest. */
function collect(search: Search, query: usize, bound: f64): void {
  const leaves = search.leaves;
  let crowd = 3 * search.k + GROUP;
  let top = search.stack;
  let node = 1;
  let distance = 0.0;
  search.found = 0;
  while (true) {
    if (distance <= bound && node < leaves) {
      const both = boxDistances(search, query, node);
      const swapped = v128.shuffle<f64>(both, both, 1, 0);
      node = 2 * node + (i64x2.bitmask(f64x2.gt(both, swapped)) & 1);
      distance = f64x2.extract_lane(f64x2.pmin(both, swapped), 0);
      const farther = f64x2.extract_lane(f64x2.pmax(both, swapped), 0);
      store<f64>(top, farther);
      store<i32>(top, node ^ 1, 8);
      top += usize(farther <= bound) << 4;
      continue;
    }
    if (distance <= bound) {
      const leaf = node - leaves;
      scan(search, query, leafStart(search, leaf), leafStart(search, leaf + 1), bound);
      if (search.found >= crowd) {
        bound = min(bound, keepNearest(search, search.k) * TIE);
        crowd = max(crowd, 2 * search.found);
      }
    }
    if (top == search.stack) return;
    top -= 16;
    distance = load<f64>(top);
    node = load<i32>(top, 8);
  }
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
  const margin = 1.0 + GUESS_MARGIN / <f64>search.cols;
  let done = 0;
  for (; done < count && lists <= full; done++) {
    const query = f64Address(queries, done * search.cols);
    let ranked: f64;
    for (let bound = search.lastBound * margin; ; bound = Infinity) {
      collect(search, query, bound);
      if (search.found <= search.k) continue;
      ranked = keepNearest(search, search.k);
      if (ranked * TIE <= bound) break;
    }
    search.lastBound = ranked;
    lists = writeList(search, ranked, lists, f64Address(radii, done));
  }
  return done;
}
