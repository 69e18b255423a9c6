// From one query's candidates to its list of neighbours. Lists lie end to end, and each holds its
// length, the point that equals the query or -1, then the points in no particular order.
import { f64Address, getF64, getI32, getPair, getSplat, setF64, setI32 } from "../memory";
import { mulAdd } from "../vectors";
import { lanesBefore } from "../core/row-lists";
import { selectInPlace } from "../core/select";
import { Search } from "./search";

export const LIST_HEADER = 2;
/** Squared distances this close to the k-th count as tied with it. */
export const TIE = 1.0 + 2e-9;
/** A radius is never less, so that densities stay finite. Points are scaled to about 1e120. */
const MIN_RADIUS = 1e-150;

const BUCKETS = 128;
const LANES = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/** Of four distances. Adding 2^52 leaves the nearest integer in the low bits. */
function bucketsOf(distances: usize, i: i32, scale: v128): v128 {
  const shift = f64x2.splat(1.0 / f64.EPSILON);
  const low = mulAdd(getPair(distances, i), scale, shift);
  return v128.shuffle<i32>(low, mulAdd(getPair(distances, i + 2), scale, shift), 0, 2, 4, 6);
}

/** Gives each candidate a bucket that rises with its distance, and pads them with the last. */
function fillBuckets(search: Search): void {
  const distances = search.distances;
  const found = search.found;
  let even = f64x2.splat(MIN_RADIUS * MIN_RADIUS);
  let odd = even;
  // The last few are read again, in place of what follows them.
  for (let i = 0; i + 4 < found; i += 4) {
    even = f64x2.pmax(even, getPair(distances, i));
    odd = f64x2.pmax(odd, getPair(distances, i + 2));
  }
  for (let i = 1; i <= 4; i++) odd = f64x2.pmax(odd, getSplat(distances, max(found - i, 0)));
  even = f64x2.pmax(even, odd);
  const largest = f64x2.pmax(even, v128.shuffle<f64>(even, even, 1, 0));
  const scale = f64x2.div(f64x2.splat(<f64>(BUCKETS - 1)), largest);
  // Whole vectors, as a load that spans several fresh stores must wait for them.
  const last = i8x16.splat(<i8>(BUCKETS - 1));
  let to = search.buckets;
  let i = 0;
  do {
    const a = inline.always(bucketsOf(distances, i, scale));
    const b = inline.always(bucketsOf(distances, i + 4, scale));
    const c = inline.always(bucketsOf(distances, i + 8, scale));
    const d = inline.always(bucketsOf(distances, i + 12, scale));
    const bytes = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
    const isReal = i8x16.lt_s(v128.load(LANES), i8x16.splat(<i8>min(found - i, 16)));
    v128.store(to, v128.bitselect(bytes, last, isReal));
    to += 16;
  } while ((i += 16) < found);
  v128.store(to, last);
  v128.store(to, last, 16);
  v128.store(to, last, 32);
}

function countUnder(buckets: usize, limits: v128): i32 {
  const low = i8x16.bitmask(i8x16.lt_s(v128.load(buckets), limits));
  return popcnt(low | (i8x16.bitmask(i8x16.lt_s(v128.load(buckets, 16), limits)) << 16));
}

/**
 * The candidates' distance of a given rank. Bisecting their buckets leaves only one to select from,
 * which for a few dozen values spares most of quickselect's mispredicted branches.
 */
export function selectDistance(search: Search, rank: i32): f64 {
  const found = search.found;
  const buckets = search.buckets;
  fillBuckets(search);
  let chosen = 0;
  let under = 0;
  for (let step = BUCKETS >> 1; step; step >>= 1) {
    const limits = i8x16.splat(<i8>(chosen + step));
    let count = 0;
    let at = buckets;
    do {
      count += inline.always(countUnder(at, limits)) + inline.always(countUnder(at + 32, limits));
    } while ((at += 64) < buckets + <usize>found);
    const fits = -i32(count <= rank);
    chosen += step & fits;
    under += (count - under) & fits;
  }

  let size = 0;
  for (let i = 0; i < found; i += 16) {
    const isChosen = i8x16.eq(v128.load(buckets + <usize>i), i8x16.splat(<i8>chosen));
    for (let bits = i8x16.bitmask(isChosen) & lanesBefore(found, i); bits; bits &= bits - 1) {
      setF64(search.spare, size++, getF64(search.distances, i + ctz(bits)));
    }
  }
  return size == 1 ? getF64(search.spare, 0) : selectInPlace(search.spare, size, rank - under);
}

/** Keeps the candidates up to the given rank (from 0) and their ties. Returns that rank's distance. */
export function keepNearest(search: Search, rank: i32): f64 {
  const distances = search.distances;
  const candidates = search.candidates;
  const found = search.found;
  const ranked = selectDistance(search, rank);
  const bound = ranked * TIE;
  let kept = 0;
  let i = 0;
  do {
    const distance = getF64(distances, i);
    setF64(distances, kept, distance);
    setI32(candidates, kept, getI32(candidates, i));
    kept += i32(distance <= bound);
  } while (++i < found);
  search.found = kept;
  return ranked;
}

/**
 * Writes the list and the radius of a query whose candidates are its k + 1 nearest points and their
 * ties; `ranked` is the distance of the last. Returns the end of the list.
 */
export function writeList(search: Search, ranked: f64, list: usize, radius: usize): usize {
  const distances = search.distances;
  const candidates = search.candidates;
  let own = -1;
  for (let i = 0, found = search.found; i < found; i++) {
    const isOwn = -i32(load<i64>(f64Address(distances, i)) == 0);
    own ^= (own ^ getI32(candidates, i)) & isOwn;
  }
  // A query that is not itself a point has one candidate too many.
  if (own < 0) ranked = keepNearest(search, max(search.k - 1, 0));
  store<f64>(radius, max(sqrt(ranked), MIN_RADIUS));
  const found = search.found;
  setI32(list, 0, found);
  setI32(list, 1, own);
  for (let at: usize = 0; at < <usize>(4 * found); at += 16) {
    v128.store(list + at, v128.load(candidates + at), 4 * LIST_HEADER);
  }
  return nextList(list);
}

export function nextList(list: usize): usize {
  return list + ((<usize>(LIST_HEADER + getI32(list, 0))) << 2);
}

/** The size of `count` lists. */
export function listBytes(lists: usize, count: i32): usize {
  let end = lists;
  for (let i = 0; i < count; i++) end = nextList(end);
  return end - lists;
}
