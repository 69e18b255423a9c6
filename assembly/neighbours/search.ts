// What both neighbour searches share: the index of distinct points, and one query's candidates.
//
// A search writes one list for each query, end to end: its length, the point that equals the query
// or -1, then the points in no particular order. Distances are squared unless called a radius.
import { f64Address, getF64, getI32, getPair, setF64, setI32 } from "../memory";
import { selectInPlace } from "../statistics/select";

/** Points are scanned this many at a time, and padded to a multiple of it. */
export const GROUP = 8;
export const LIST_HEADER = 2;
/** Squared distances this close to the k-th count as tied with it. */
export const TIE = 1.0 + 2e-9;
/** A radius is never less, so that densities stay finite. Points are scaled to about 1e120. */
const MIN_RADIUS = 1e-150;
const HEADER_BYTES: usize = 128;
const BUCKETS = 64;
export const STACK_BYTES: usize = 4096;
/** Searches work on whole blocks, which may end this far past the last point. */
const SPARE_CANDIDATES = 32;
const MAX_GROUPS_PER_LEAF = 6;

@unmanaged
export class Search {
  count!: i32;
  cols!: i32;
  k!: i32;
  /** A power of two. Node 1 is the root, and node n has children 2n and 2n + 1. */
  leaves!: i32;

  /** For each point: its copies, its distance to its k-th neighbour, its mean reach distance. */
  weights!: usize;
  radii!: usize;
  reaches!: usize;
  /** Tiles of four points, each tile column by column. */
  points!: usize;
  /** For each inner node and column: the lows of both children, then their highs. */
  boxes!: usize;

  /** The candidates, and room to work on a copy of their distances. */
  distances!: usize;
  candidates!: usize;
  spare!: usize;
  histogram!: usize;
  /** Nodes still to visit. */
  stack!: usize;
  found!: i32;
  /** The bound on the last query's neighbours, which hints at the next one's. */
  lastBound!: f64;
  leavesScanned!: i32;
}

export function padded(count: i32): i32 {
  return (count + GROUP - 1) & -GROUP;
}

function leavesFor(count: i32): i32 {
  let leaves = 1;
  while (leaves * MAX_GROUPS_PER_LEAF * GROUP < count) leaves <<= 1;
  return leaves;
}

export function indexBytes(count: i32, cols: i32): f64 {
  return 8.0 * (<f64>padded(count) * <f64>(3 + cols) + 4.0 * <f64>leavesFor(count) * <f64>cols);
}

export function searchBytes(count: i32): usize {
  return HEADER_BYTES + <usize>(4 * BUCKETS) + STACK_BYTES + 20 * <usize>(count + SPARE_CANDIDATES);
}

/** Sets up `workspace` to search the points of `index`, which need not have been built yet. */
export function beginSearch(workspace: usize, index: usize, count: i32, cols: i32, k: i32): void {
  const search = changetype<Search>(workspace);
  const slots = padded(count);
  search.count = count;
  search.cols = cols;
  search.k = k;
  search.leaves = leavesFor(count);
  search.weights = index;
  search.radii = f64Address(index, count);
  search.reaches = f64Address(index, 2 * count);
  search.points = f64Address(index, 3 * slots);
  search.boxes = f64Address(search.points, slots * cols);
  search.histogram = workspace + HEADER_BYTES;
  search.stack = search.histogram + <usize>(4 * BUCKETS);
  search.distances = search.stack + STACK_BYTES;
  search.spare = f64Address(search.distances, count + SPARE_CANDIDATES);
  search.candidates = f64Address(search.spare, count + SPARE_CANDIDATES);
  search.lastBound = Infinity;
}

/** The address of a point's first value. The next ones follow every `TILE_STEP` bytes. */
export function pointAt(search: Search, point: i32): usize {
  return f64Address(search.points, (point & ~3) * search.cols + (point & 3));
}

export const TILE_STEP: usize = 32;

/** Adds column by column, as the tree's scan does, so that both get the same bits. */
export function distanceTo(search: Search, query: usize, point: i32): f64 {
  let sum = 0.0;
  for (let c = 0, cols = search.cols, at = pointAt(search, point); c < cols; c++, at += TILE_STEP) {
    const difference = load<f64>(at) - getF64(query, c);
    sum += difference * difference;
  }
  return sum;
}

/** Adding 2^52 leaves the nearest integer in the low bits, with none of a conversion's checks. */
function bucketOf(distance: f64, scale: f64): i32 {
  return <i32>reinterpret<i64>(distance * scale + 1.0 / f64.EPSILON);
}

/**
 * The candidates' distance of a given rank. A histogram leaves only one bucket to select from,
 * which for a few dozen values spares most of quickselect's mispredicted branches.
 */
export function selectDistance(search: Search, rank: i32): f64 {
  const distances = search.distances;
  const found = search.found;
  const spare = search.spare;
  const counts = search.histogram;
  let largest = f64x2.splat(MIN_RADIUS * MIN_RADIUS);
  setF64(distances, found, 0.0);
  for (let i = 0; i < found; i += 2) largest = f64x2.pmax(largest, getPair(distances, i));
  const scale =
    <f64>(BUCKETS - 1) / max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));

  for (let at = 0; at < BUCKETS; at += 4) v128.store(counts + <usize>(4 * at), i32x4.splat(0));
  for (let i = 0; i < found; i++) {
    const bucket = bucketOf(getF64(distances, i), scale);
    setI32(counts, bucket, getI32(counts, bucket) + 1);
  }
  let chosen = BUCKETS;
  let under = found;
  while (under > rank) under -= getI32(counts, --chosen);

  let size = 0;
  for (let i = 0; i < found; i++) {
    const distance = getF64(distances, i);
    setF64(spare, size, distance);
    size += i32(bucketOf(distance, scale) == chosen);
  }
  return selectInPlace(spare, size, rank - under);
}

/** Keeps the candidates up to the given rank (from 0) and their ties. Returns that rank's distance. */
export function keepNearest(search: Search, rank: i32): f64 {
  const distances = search.distances;
  const candidates = search.candidates;
  const found = search.found;
  const ranked = selectDistance(search, rank);
  const bound = ranked * TIE;
  let kept = 0;
  for (let i = 0; i < found; i++) {
    const distance = getF64(distances, i);
    setF64(distances, kept, distance);
    setI32(candidates, kept, getI32(candidates, i));
    kept += i32(distance <= bound);
  }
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
    own = select<i32>(getI32(candidates, i), own, getF64(distances, i) == 0.0);
  }
  // A query that is not itself a point has one candidate too many.
  if (own < 0) ranked = keepNearest(search, max(search.k - 1, 0));
  store<f64>(radius, max(sqrt(ranked), MIN_RADIUS));
  const found = search.found;
  setI32(list, 0, found);
  setI32(list, 1, own);
  for (let i = 0; i < found; i++) setI32(list, LIST_HEADER + i, getI32(candidates, i));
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
