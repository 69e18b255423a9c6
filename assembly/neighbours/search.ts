// The index of distinct points, and the state of a search over it. Distances are squared unless
// they are called a radius.
import { f64Address } from "../memory";

/** Points are scanned this many at a time, and padded to a multiple of it. */
export const GROUP = 8;
export const TILE_STEP: usize = 32;
const HEADER_BYTES: usize = 128;
const STACK_BYTES: usize = 1024;
/** Searches work on whole blocks, which may end this far past the last point. */
const SPARE_CANDIDATES = 64;
export const LEAF_POINTS = 32;

@unmanaged
export class Search {
  count!: i32;
  cols!: i32;
  k!: i32;
  /** A power of two, filled from the left. Node 1 is the root, and node n has children 2n and 2n + 1. */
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
  /** See wide-tree.ts; 0 if there is none. */
  wideTree!: usize;

  /** The candidates, and room to work on a copy of their distances. */
  distances!: usize;
  candidates!: usize;
  spare!: usize;
  /** A byte for each candidate. */
  buckets!: usize;
  /** Nodes still to visit. */
  stack!: usize;
  found!: i32;
  /** The distance of the last queries' k-th neighbours, which hints at the next one's. */
  recentBound!: f64;
  /** The points that searches have looked at, as a measure of their work. */
  scanned!: f64;
}

export function padded(count: i32): i32 {
  return (count + GROUP - 1) & -GROUP;
}

function leavesFor(count: i32): i32 {
  let leaves = 1;
  while (leaves * LEAF_POINTS < count) leaves <<= 1;
  return leaves;
}

export function indexBytes(count: i32, cols: i32): f64 {
  return 8.0 * (<f64>padded(count) * <f64>(3 + cols) + 4.0 * <f64>leavesFor(count) * <f64>cols);
}

export function searchBytes(count: i32): usize {
  return HEADER_BYTES + STACK_BYTES + 21 * <usize>(count + SPARE_CANDIDATES);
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
  search.stack = workspace + HEADER_BYTES;
  search.distances = search.stack + STACK_BYTES;
  search.spare = f64Address(search.distances, count + SPARE_CANDIDATES);
  search.candidates = f64Address(search.spare, count + SPARE_CANDIDATES);
  search.buckets = search.candidates + <usize>(4 * (count + SPARE_CANDIDATES));
  search.rows = 0;
  search.wideTree = 0;
  search.recentBound = Infinity;
}

/** The address of a point's first value. The next ones follow every `TILE_STEP` bytes. */
export function pointAt(search: Search, point: i32): usize {
  return f64Address(search.points, (point & ~3) * search.cols + (point & 3));
}

export function useRows(workspace: usize, rows: usize): void {
  changetype<Search>(workspace).rows = rows;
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
  // A row spans fewer cache lines than the same point in a tile.
  const step: usize = search.rows ? 8 : TILE_STEP;
  const first = i32x4.splat(<i32>(search.rows ? search.rows : search.points));
  const lanes = i32x4.splat(search.rows ? 0 : 3);
  const cols = i32x4.splat(search.cols);
  const last = i32x4.splat(search.count - 1);
  const end = <usize>search.cols * step;
  const listEnd = list + <usize>(4 * count);
  do {
    // What follows the list is held to real points.
    const points = i32x4.min_u(v128.load(list), last);
    const places = i32x4.add(i32x4.mul(v128.andnot(points, lanes), cols), v128.and(points, lanes));
    const starts = i32x4.add(first, i32x4.shl(places, 3));
    const a = <usize>i32x4.extract_lane(starts, 0);
    const b = <usize>i32x4.extract_lane(starts, 1);
    const c = <usize>i32x4.extract_lane(starts, 2);
    const d = <usize>i32x4.extract_lane(starts, 3);
    let low = f64x2.splat(0.0);
    let high = low;
    let at: usize = 0;
    let column = query;
    do {
      const value = v128.load64_splat(column);
      low = addSquare(low, v128.load64_lane(b + at, v128.load64_zero(a + at), 1), value);
      high = addSquare(high, v128.load64_lane(d + at, v128.load64_zero(c + at), 1), value);
      column += 8;
    } while ((at += step) < end);
    v128.store(out, low);
    v128.store(out, high, 16);
    out += 32;
  } while ((list += 16) < listEnd);
}
