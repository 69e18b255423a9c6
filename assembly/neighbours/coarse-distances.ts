// Squared distances between the rounded rows of coarse.ts, less the query's own squared norm.
import { appendRows } from "../core/row-lists";
import { getI32, setI32 } from "../memory";
import { BLOCK, blockBytes, Coarse, PAIR_BYTES } from "./coarse";
import { Search } from "./search";

/** Two queries' pairs of columns alternate. */
export function coarseQuery(coarse: Coarse, q: i32): usize {
  return coarse.queries + <usize>(4 * ((q & ~1) * coarse.pairs + (q & 1)));
}

export function addDots(sum: v128, points: v128, query: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(points, query));
}

export function lower(at: usize, values: v128): void {
  v128.store(at, i32x4.min_s(v128.load(at), values));
}

function leastOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d));
}

/**
 * |p|² - 2 p·q for a block of points and two queries, which share every load. Of each quartet,
 * the points that share a lane, only the least is written. Unless `mirror` is 0, each point's
 * entry there is lowered to its whole distance from either query, whose `norms` are given.
 */
export function measureBlock(
  points: usize,
  pairs: i32,
  query: usize,
  out: usize,
  outStep: usize,
  mirror: usize,
  norms: usize,
): void {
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
  if (!mirror) return;
  const normA = v128.load32_splat(norms);
  const normB = v128.load32_splat(norms, 4);
  lower(mirror, i32x4.min_s(i32x4.add(a0, normA), i32x4.add(b0, normB)));
  lower(mirror + 16, i32x4.min_s(i32x4.add(a1, normA), i32x4.add(b1, normB)));
  lower(mirror + 32, i32x4.min_s(i32x4.add(a2, normA), i32x4.add(b2, normB)));
  lower(mirror + 48, i32x4.min_s(i32x4.add(a3, normA), i32x4.add(b3, normB)));
}

/** Halves the lanes of two vectors by taking minima, the first's in front. */
function fold(a: v128, b: v128): v128 {
  return i32x4.min_s(v128.shuffle<i32>(a, b, 0, 2, 4, 6), v128.shuffle<i32>(a, b, 1, 3, 5, 7));
}

/** The least lane of each of four vectors in a row. */
export function leastLanes(four: usize): v128 {
  const low = fold(v128.load(four), v128.load(four, 16));
  return fold(low, fold(v128.load(four, 32), v128.load(four, 48)));
}

/** Fills the minima of the queries that have been rounded, four blocks at a time. */
export function measureAll(coarse: Coarse, queries: i32): void {
  const pairs = coarse.pairs;
  const rowBytes = <usize>(4 * coarse.length);
  const quartets = coarse.quartets;
  const folds = coarse.length == coarse.blockCount;
  const first = coarse.queries;
  const end = first + <usize>(4 * queries * pairs);
  let block = coarse.blocks;
  for (let at = coarse.minima, last = at + rowBytes; at < last; at += folds ? 16 : 64) {
    for (let slot = quartets; slot < quartets + 64; slot += 16) {
      for (let query = first, out = slot; query < end; query += <usize>(8 * pairs), out += 128) {
        inline.always(measureBlock(block, pairs, query, out, 64, 0, 0));
      }
      block += blockBytes(pairs);
    }
    for (let q: usize = 0; q < <usize>queries; q++) {
      const four = quartets + 64 * q;
      if (folds) v128.store(at + q * rowBytes, inline.always(leastLanes(four)));
      else
        for (let i: usize = 0; i < 64; i += 16)
          v128.store(at + q * rowBytes + i, v128.load(four + i));
    }
  }
}

/** One bit for each of 16 values: whether it is under `limit`. */
export function bitsUnder(a: v128, b: v128, c: v128, d: v128, limit: v128): i32 {
  const low = i16x8.narrow_i32x4_s(i32x4.lt_s(a, limit), i32x4.lt_s(b, limit));
  const high = i16x8.narrow_i32x4_s(i32x4.lt_s(c, limit), i32x4.lt_s(d, limit));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** One bit for each of a block's points whose coarse distance is under `limit`. The query's pairs are `step` apart. */
export function nearPoints(points: usize, pairs: i32, query: usize, step: usize, limit: v128): i32 {
  let a = v128.load(points);
  let b = v128.load(points, 16);
  let c = v128.load(points, 32);
  let d = v128.load(points, 48);
  const end = query + step * <usize>pairs;
  do {
    points += PAIR_BYTES;
    const values = v128.load32_splat(query);
    a = addDots(a, v128.load(points), values);
    b = addDots(b, v128.load(points, 16), values);
    c = addDots(c, v128.load(points, 32), values);
    d = addDots(d, v128.load(points, 48), values);
    query += step;
  } while (query < end);
  return inline.always(bitsUnder(a, b, c, d, limit));
}

/** Notes a block's first point and its bits, unless none is set. Returns the end of the notes. */
export function noteHits(end: usize, block: i32, bits: i32): usize {
  setI32(end, 0, block * BLOCK);
  setI32(end, 1, bits);
  return end + (usize(bits != 0) << 3);
}

/** Appends `first + i` to a list for each of 16 bits that is set, and returns its new end. */
export function appendBlock(end: usize, first: i32, bits: i32): usize {
  end = inline.always(appendRows(end, first, bits & 15));
  end = inline.always(appendRows(end, first + 4, (bits >> 4) & 15));
  end = inline.always(appendRows(end, first + 8, (bits >> 8) & 15));
  return inline.always(appendRows(end, first + 12, bits >> 12));
}

/** Makes the points noted in the search's spare room, up to `hits`, its candidates. */
export function listHits(search: Search, hits: usize): void {
  let end = search.candidates;
  for (let hit = search.spare; hit < hits; hit += 8) {
    const first = getI32(hit, 0);
    const bits = getI32(hit, 1);
    end = inline.always(appendBlock(end, first, bits));
  }
  search.found = <i32>((end - search.candidates) >> 2);
}
