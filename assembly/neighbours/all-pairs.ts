// Exact neighbours in many dimensions, where a tree prunes little: coarse distances to all points,
// then float64 distances to the few that these cannot rule out.
import { f64Address, getI32, setF64, setI32 } from "../memory";
import { keepNearest, selectDistance, TIE, writeList } from "./candidates";
import {
  BLOCK,
  blockBytes,
  Coarse,
  HANDS_PER_NEIGHBOUR,
  placeBall,
  QUERIES,
  roundingError,
  roundRow,
  stepsOf,
  STRIDE,
} from "./coarse";
import {
  bitsUnder,
  coarseQuery,
  listHits,
  measureAll,
  nearPoints,
  noteHits,
} from "./coarse-distances";
import { pileNextBlock, PILES, readPiles } from "./piles";
import { measurePoints, Search } from "./search";
import { findInTree, noteBound } from "./tree";

/** The tree scans this many points in the time that one scattered candidate takes. */
const CANDIDATE_COST = 4;

/** Moving the ball costs about this many scans, so it moves once it has missed as many. */
const MAX_MISSED = 16.0;
/** In steps: five standard deviations of the rounding error of a distance. */
const USUAL_ERROR = 2.0;

/**
 * A coarse distance that k + 1 points are within. The minima in `row` are dealt into a few times that many
 * hands, and it is the (k + 1)-th smallest of the hands' minima.
 */
function coarseBound(search: Search, row: usize, length: i32, norm: f64): f64 {
  const hands = min((HANDS_PER_NEIGHBOUR * search.k + STRIDE) & -STRIDE, length);
  const end = row + <usize>(4 * length);
  for (let hand = 0; hand < hands; hand += STRIDE) {
    let a = i32x4.splat(i32.MAX_VALUE);
    let b = a;
    let c = a;
    let d = a;
    for (let at = row + <usize>(4 * hand); at < end; at += <usize>(4 * hands)) {
      a = i32x4.min_s(a, v128.load(at));
      b = i32x4.min_s(b, v128.load(at, 16));
      c = i32x4.min_s(c, v128.load(at, 32));
      d = i32x4.min_s(d, v128.load(at, 48));
    }
    const least = search.candidates + <usize>(4 * hand);
    v128.store(least, a);
    v128.store(least, b, 16);
    v128.store(least, c, 32);
    v128.store(least, d, 48);
  }
  for (let i = 0; i < hands; i++)
    setF64(search.distances, i, <f64>getI32(search.candidates, i) + norm);
  search.found = hands;
  return hands > search.k ? selectDistance(search, search.k) : Infinity;
}

/** Like `findInTree`, for the q-th query of those just measured. */
function findAmongAll(search: Search, coarse: Coarse, query: usize, q: i32): f64 {
  const row = coarse.minima + <usize>(4 * q * coarse.length);
  const length = coarse.piles ? min(PILES, coarse.blockCount) : coarse.length;
  const shift = length > coarse.blockCount ? 2 : 0;
  if (coarse.piles) readPiles(coarse, q, row, length);
  const norm = <f64>getI32(coarse.norms, q);

  // Collect by coarse distance. The bound is seldom far short, but a point may be by all the slack.
  const slack = roundingError(search.cols);
  const reach = sqrt(coarseBound(search, row, length, norm)) + slack + USUAL_ERROR;
  const limit = i32x4.splat(<i32>min(reach * reach - norm + 2.0, <f64>i32.MAX_VALUE));
  const pairs = coarse.pairs;
  const rounded = coarseQuery(coarse, q);
  let hits = search.spare;
  for (let first = 0, at = row; first < length; first += STRIDE, at += 64) {
    let near = inline.always(
      bitsUnder(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48), limit),
    );
    // Four quartets in a row are one block.
    if (shift) near = (near | (near >> 1) | (near >> 2) | (near >> 3)) & 0x1111;
    for (; near; near &= near - 1) {
      for (
        let block = (first + ctz(near)) >> shift;
        block * BLOCK < search.count;
        block += length
      ) {
        const points = coarse.blocks + <usize>block * blockBytes(pairs);
        const bits = inline.always(nearPoints(points, pairs, rounded, 8, limit));
        hits = noteHits(hits, block, bits);
      }
    }
  }
  listHits(search, hits);

  // Measure the candidates exactly, or leave the query to the tree if they cannot settle it.
  const surplus = max(search.found - HANDS_PER_NEIGHBOUR * search.k, 0);
  if (CANDIDATE_COST * surplus <= search.count) {
    coarse.missed += <f64>(CANDIDATE_COST * surplus) / <f64>search.count;
    measurePoints(search, query, search.candidates, search.found, search.distances);
    const ranked = keepNearest(search, search.k);
    // No other point can be as near, unless the ball has shortened these distances.
    if (stepsOf(coarse, sqrt(ranked * TIE)) + slack <= reach) return noteBound(search, ranked);
  }
  search.scanned = 0.0;
  const ranked = findInTree(search, query);
  coarse.missed += search.scanned / <f64>search.count;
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
      // Piles serve only while whole blocks of the points arrive in order.
      const isNext =
        f64Address(queries, done * cols) == f64Address(search.rows, coarse.piled * cols);
      if (!isNext || some < QUERIES) coarse.piles = 0;
      if (coarse.piles) pileNextBlock(coarse, search.count);
      else measureAll(coarse, some);
    }
    const ranked = findAmongAll(search, coarse, f64Address(queries, done * cols), done % QUERIES);
    lists = writeList(search, ranked, lists, f64Address(radii, done));
  }
  return done;
}
