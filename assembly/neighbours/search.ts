// The index of distinct points, and the state of a search over it. Distances are squared unless
// they are called a radius.
import { f64Address, getI32, getSplat, setPair } from "../memory";

/** Points are scanned this many at a time, and padded to a multiple of it. */
export const GROUP = 8;
export const TILE_STEP: usize = 32;
const HEADER_BYTES: usize = 128;
export const BUCKETS = 64;
export const STACK_BYTES: usize = 8192;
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
  /** During a fit, the same points as rows, which are its queries too. Otherwise 0. */
  rows!: usize;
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
  /** The distance of the last query's k-th neighbour, which hints at the next one's. */
  lastBound!: f64;
  /** About where its neighbours were. Any leaf would give the same results. */
  lastLeaf!: i32;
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
  search.rows = 0;
  search.lastLeaf = 0;
  search.lastBound = Infinity;
}

/** The address of a point's first value. The next ones follow every `TILE_STEP` bytes. */
export function pointAt(search: Search, point: i32): usize {
  return f64Address(search.points, (point & ~3) * search.cols + (point & 3));
}

export function useRows(workspace: usize, rows: usize): void {
  changetype<Search>(workspace).rows = rows;
}

/** A row spans fewer cache lines than the same point in a tile. */
function listedPoint(search: Search, list: usize, i: i32): usize {
  const point = getI32(list, i);
  return search.rows ? f64Address(search.rows, point * search.cols) : pointAt(search, point);
}

export function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return f64x2.add(sum, f64x2.mul(difference, difference));
}

/**
 * The distances to `count` listed points, four at a time. Adds column by column, as the tree's scan
 * does, so that both get the same bits.
 */
export function measurePoints(
  search: Search,
  query: usize,
  list: usize,
  count: i32,
  out: usize,
): void {
  const step: usize = search.rows ? 8 : TILE_STEP;
  const end = <usize>search.cols * step;
  for (let i = 0, last = count - 1; i < count; i += 4) {
    const a = inline.always(listedPoint(search, list, i));
    const b = inline.always(listedPoint(search, list, min(i + 1, last)));
    const c = inline.always(listedPoint(search, list, min(i + 2, last)));
    const d = inline.always(listedPoint(search, list, min(i + 3, last)));
    let low = f64x2.splat(0.0);
    let high = low;
    for (let at: usize = 0, column = 0; at < end; at += step, column++) {
      const value = getSplat(query, column);
      low = addSquare(low, v128.load64_lane(b + at, v128.load64_zero(a + at), 1), value);
      high = addSquare(high, v128.load64_lane(d + at, v128.load64_zero(c + at), 1), value);
    }
    setPair(out, i, low);
    setPair(out, i + 2, high);
  }
}
