// A k-d tree that splits at powers of two. Its shape depends on the number of points alone, so it
// needs no links, and every aligned run of points is a subtree. Nodes past the last point are empty.
import { f64Address, getF64, getI32, getPair, setF64, setI32, setPair } from "../memory";
import { selectInPlace } from "../core/select";
import { LEAF_POINTS, padded, pointAt, Search, TILE_STEP } from "./search";

/** Writes a node's box into its parent's record, and returns its widest column. */
function measure(search: Search, rows: usize, order: usize, start: i32, end: i32, node: i32): i32 {
  const cols = search.cols;
  const box = f64Address(search.boxes, (node >> 1) * 4 * cols + (node & 1));
  const sides = search.stack;
  let widest = 0;
  let width = -1.0;
  for (let pair = 0; pair < cols; pair += 2) {
    let lows = f64x2.splat(Infinity);
    let highs = f64x2.splat(-Infinity);
    for (let i = start; i < end; i++) {
      const values = getPair(rows, getI32(order, i) * cols + pair);
      lows = f64x2.pmin(lows, values);
      highs = f64x2.pmax(highs, values);
    }
    setPair(sides, 0, lows);
    setPair(sides, 2, highs);
    for (let c = pair; c < min(pair + 2, cols); c++) {
      const low = getF64(sides, c - pair);
      const high = getF64(sides, c - pair + 2);
      setF64(box, 4 * c, low);
      setF64(box, 4 * c + 2, high);
      if (high - low <= width) continue;
      width = high - low;
      widest = c;
    }
  }
  return widest;
}

/** Moves the points whose value is under `pivot` to the front, and returns where the rest start. */
function partition(column: usize, cols: i32, order: usize, start: i32, end: i32, pivot: f64): i32 {
  let split = start;
  for (let i = start; i < end; i++) {
    const point = getI32(order, i);
    setI32(order, i, getI32(order, split));
    setI32(order, split, point);
    split += i32(getF64(column, point * cols) < pivot);
  }
  return split;
}

/** Builds the subtree of `node`, which has room for `span` points. */
function split(search: Search, rows: usize, order: usize, node: i32, span: i32): void {
  const start = node * span - search.leaves * LEAF_POINTS;
  const end = min(start + span, search.count);
  const column = f64Address(rows, measure(search, rows, order, start, end, node));
  const middle = start + (span >> 1);
  // A leaf is divided too, into the blocks of the wide tree.
  if (middle < end) divide(search, column, order, start, middle, end);
  if (span == LEAF_POINTS) return;
  split(search, rows, order, 2 * node, span >> 1);
  split(search, rows, order, 2 * node + 1, span >> 1);
}

/** Puts the points with the least values before `middle`. */
function divide(
  search: Search,
  column: usize,
  order: usize,
  start: i32,
  middle: i32,
  end: i32,
): void {
  const cols = search.cols;
  const keys = search.spare;
  for (let i = start; i < end; i++) setF64(keys, i, getF64(column, getI32(order, i) * cols));
  const pivot = selectInPlace(f64Address(keys, start), end - start, middle - start);
  const under = partition(column, cols, order, start, end, pivot);
  if (under < middle) {
    // Values tied with the pivot come next, and fall on both sides of the middle.
    const next = reinterpret<f64>(reinterpret<i64>(pivot) + (pivot < 0.0 ? -1 : 1));
    partition(column, cols, order, under, end, next);
  }
}

/** Fills the index's points and boxes from `rows`. `order` lists them, and ends in tree order. */
export function buildTree(workspace: usize, rows: usize, order: usize): void {
  const search = changetype<Search>(workspace);
  const cols = search.cols;
  split(search, rows, order, 1, search.leaves * LEAF_POINTS);
  for (let point = 0; point < padded(search.count); point++) {
    let to = pointAt(search, point);
    for (let c = 0; c < cols; c++, to += TILE_STEP) {
      // No distance to the padding compares as near.
      store<f64>(to, point < search.count ? getF64(rows, getI32(order, point) * cols + c) : NaN);
    }
  }
}
