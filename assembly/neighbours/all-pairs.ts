// Exact neighbours in many dimensions, where a tree prunes little: coarse distances to all points,
// then float64 distances to the few that these cannot rule out.
import { f64Address, getI32, setF64, setI32 } from "../memory";
import {
  BLOCK,
  Coarse,
  PAIR_BYTES,
  placeBall,
  QUERIES,
  roundingError,
  roundRow,
  stepsOf,
  STRIDE,
} from "./coarse";
import { distanceTo, keepNearest, Search, selectDistance, TIE, writeList } from "./search";
import { findInTree } from "./tree";

/** Past this share of the points as candidates, the tree measures them faster. */
const CROWDED_SHARE = 4;

/** Moving the ball costs about this many scans, so it moves once it has missed as many. */
const MAX_MISSED = 16.0;
const PILES_PER_NEIGHBOUR = 4;

/** Two queries' pairs of columns alternate. */
function coarseQuery(coarse: Coarse, q: i32): usize {
  return coarse.queries + <usize>(4 * ((q & ~1) * coarse.pairs + (q & 1)));
}

function addDots(sum: v128, points: v128, query: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(points, query));
}

function leastOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d));
}

/**
 * |p|² - 2 p·q for a block of points and two queries, which share every load. Of each quartet,
 * the points that share a lane, only the least is written.
 */
function measureBlock(points: usize, pairs: i32, query: usize, out: usize, outStep: usize): void {
  let a0 = v128.load(points);
  let a1 = v128.load(points, 16);
  let a2 = v128.load(points, 32);
  let a3 = v128.load(points, 48);
  let b0 = a0;
  let b1 = a1;
  let b2 = a2;
  let b3 = a3;
  const end = query + <usize>(8 * pairs);
  do {
    points += PAIR_BYTES;
    const first = v128.load32_splat(query);
    const second = v128.load32_splat(query, 4);
    let four = v128.load(points);
    a0 = addDots(a0, four, first);
    b0 = addDots(b0, four, second);
    four = v128.load(points, 16);
    a1 = addDots(a1, four, first);
    b1 = addDots(b1, four, second);
    four = v128.load(points, 32);
    a2 = addDots(a2, four, first);
    b2 = addDots(b2, four, second);
    four = v128.load(points, 48);
    a3 = addDots(a3, four, first);
    b3 = addDots(b3, four, second);
    query += 8;
  } while (query < end);
  v128.store(out, leastOfFour(a0, a1, a2, a3));
  v128.store(out + outStep, leastOfFour(b0, b1, b2, b3));
}

function measureAll(coarse: Coarse, queries: i32): void {
  const pairs = coarse.pairs;
  const rowBytes = <usize>(4 * coarse.quartets);
  const first = coarse.queries;
  const end = first + <usize>(4 * queries * pairs);
  let block = coarse.blocks;
  for (let at = coarse.minima, last = at + rowBytes; at < last; at += 16) {
    for (let query = first, out = at; query < end; query += <usize>(8 * pairs)) {
      inline.always(measureBlock(block, pairs, query, out, rowBytes));
      out += 2 * rowBytes;
    }
    block += <usize>(pairs + 1) * PAIR_BYTES;
  }
}

/**
 * A coarse distance that k + 1 points are within. The quartets are dealt into a few times that many
 * piles, and it is the (k + 1)-th smallest of the piles' minima.
 */
function coarseBound(search: Search, row: usize, quartets: i32, norm: f64): f64 {
  const piles = min((PILES_PER_NEIGHBOUR * search.k + STRIDE) & -STRIDE, quartets);
  const end = row + <usize>(4 * quartets);
  for (let pile = 0; pile < piles; pile += STRIDE) {
    let a = i32x4.splat(i32.MAX_VALUE);
    let b = a;
    let c = a;
    let d = a;
    for (let at = row + <usize>(4 * pile); at < end; at += <usize>(4 * piles)) {
      a = i32x4.min_s(a, v128.load(at));
      b = i32x4.min_s(b, v128.load(at, 16));
      c = i32x4.min_s(c, v128.load(at, 32));
      d = i32x4.min_s(d, v128.load(at, 48));
    }
    const least = search.candidates + <usize>(4 * pile);
    v128.store(least, a);
    v128.store(least, b, 16);
    v128.store(least, c, 32);
    v128.store(least, d, 48);
  }
  for (let i = 0; i < piles; i++)
    setF64(search.distances, i, <f64>getI32(search.candidates, i) + norm);
  search.found = piles;
  return piles > search.k ? selectDistance(search, search.k) : Infinity;
}

/** Lists the blocks that have a point under `limit`, and returns their number. */
function listBlocks(row: usize, quartets: i32, limit: v128, blocks: usize): i32 {
  let found = 0;
  for (let block = 0; 4 * block < quartets; block++, row += 16) {
    setI32(blocks, found, block);
    found += i32(v128.any_true(i32x4.lt_s(v128.load(row), limit)));
  }
  return found;
}

/** Adds a block's points whose coarse distance is under `limit` to the candidates. */
function collect(search: Search, coarse: Coarse, query: usize, block: i32, limit: v128): void {
  const pairs = coarse.pairs;
  let points = coarse.blocks + <usize>(block * (pairs + 1)) * PAIR_BYTES;
  let a = v128.load(points);
  let b = v128.load(points, 16);
  let c = v128.load(points, 32);
  let d = v128.load(points, 48);
  for (let pair = 0; pair < pairs; pair++, query += 8) {
    points += PAIR_BYTES;
    const values = v128.load32_splat(query);
    a = addDots(a, v128.load(points), values);
    b = addDots(b, v128.load(points, 16), values);
    c = addDots(c, v128.load(points, 32), values);
    d = addDots(d, v128.load(points, 48), values);
  }
  const low = i16x8.narrow_i32x4_s(i32x4.lt_s(a, limit), i32x4.lt_s(b, limit));
  const high = i16x8.narrow_i32x4_s(i32x4.lt_s(c, limit), i32x4.lt_s(d, limit));
  for (let near = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)); near; near &= near - 1) {
    setI32(search.candidates, search.found++, block * BLOCK + ctz(near));
  }
}

/** Like `findInTree`, for the q-th query of those just measured. */
function findAmongAll(search: Search, coarse: Coarse, query: usize, q: i32): f64 {
  const row = coarse.minima + <usize>(4 * q * coarse.quartets);
  const norm = <f64>getI32(coarse.norms, q);
  const slack = roundingError(search.cols);
  const reach = sqrt(coarseBound(search, row, coarse.quartets, norm)) + 2.0 * slack;
  const limit = i32x4.splat(<i32>min(reach * reach - norm + 2.0, <f64>i32.MAX_VALUE));
  const blocks = listBlocks(row, coarse.quartets, limit, search.spare);
  search.found = 0;
  for (let i = 0; i < blocks; i++) {
    collect(search, coarse, coarseQuery(coarse, q), getI32(search.spare, i), limit);
  }

  coarse.missed +=
    <f64>(CROWDED_SHARE * min(search.found, search.count / CROWDED_SHARE)) / <f64>search.count;
  if (search.found <= search.count / CROWDED_SHARE + 4 * search.k) {
    for (let i = 0; i < search.found; i++) {
      setF64(search.distances, i, distanceTo(search, query, getI32(search.candidates, i)));
    }
    const ranked = keepNearest(search, search.k);
    // No other point can be as near, unless the ball has shortened these distances.
    if (stepsOf(coarse, sqrt(ranked * TIE)) + slack <= reach) return (search.lastBound = ranked);
  }
  search.leavesScanned = 0;
  const ranked = findInTree(search, query);
  coarse.missed += <f64>search.leavesScanned / <f64>search.leaves;
  return ranked;
}

/** Like `searchTree`, and with the same results. `room` is from `beginCoarse`. */
export function searchAllPairs(
  workspace: usize,
  room: usize,
  queries: usize,
  count: i32,
  lists: usize,
  full: usize,
  radii: usize,
): i32 {
  const search = changetype<Search>(workspace);
  const coarse = changetype<Coarse>(room);
  const cols = search.cols;
  let done = 0;
  for (; done < count && lists <= full; done++) {
    if (done % QUERIES == 0) {
      if (coarse.missed > MAX_MISSED) {
        const center = f64Address(queries, done * cols);
        placeBall(search, coarse, center, sqrt(findInTree(search, center)));
      }
      const some = min(QUERIES, count - done);
      for (let q = 0; q < some; q++) {
        const query = f64Address(queries, (done + q) * cols);
        setI32(coarse.norms, q, roundRow(coarse, cols, query, 8, -2, coarseQuery(coarse, q), 8));
      }
      measureAll(coarse, some);
    }
    const ranked = findAmongAll(search, coarse, f64Address(queries, done * cols), done % QUERIES);
    lists = writeList(search, ranked, lists, f64Address(radii, done));
  }
  return done;
}
