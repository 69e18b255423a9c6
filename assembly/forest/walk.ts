import {
  columnAt,
  f64Address,
  getF64,
  getI32,
  getPair,
  getSplat,
  setF64,
  setI32,
  setPair,
} from "../memory";
import { mulAdd } from "../vectors";
import { NODE_BYTES, slotOf, valueOf } from "./node";

/** The row's values in the columns that two nodes split. */
function valuesFor(a: usize, b: usize, slots: usize): v128 {
  const first = v128.load64_zero(f64Address(slots, slotOf(a)));
  return v128.load64_lane(f64Address(slots, slotOf(b)), first, 1);
}

/** Moves four cursors down a level. */
function advance(cursors: usize, slots: usize, nodeBytes: v128): void {
  const a = load<usize>(cursors);
  const b = load<usize>(cursors, 4);
  const c = load<usize>(cursors, 8);
  const d = load<usize>(cursors, 12);
  const nodeA = v128.load(a),
    nodeB = v128.load(b),
    nodeC = v128.load(c),
    nodeD = v128.load(d);
  const low = f64x2.gt(
    inline.always(valuesFor(a, b, slots)),
    v128.shuffle<f64>(nodeA, nodeB, 0, 2),
  );
  const high = f64x2.gt(
    inline.always(valuesFor(c, d, slots)),
    v128.shuffle<f64>(nodeC, nodeD, 0, 2),
  );
  const sides = v128.and(v128.shuffle<i32>(low, high, 0, 2, 4, 6), nodeBytes);
  const steps = v128.shuffle<i32>(
    v128.shuffle<f64>(nodeA, nodeB, 1, 3),
    v128.shuffle<f64>(nodeC, nodeD, 1, 3),
    0,
    2,
    4,
    6,
  );
  v128.store(cursors, i32x4.add(i32x4.add(v128.load(cursors), steps), sides));
}

/**
 * Each row's path lengths, summed over the trees. All trees advance one level at a time without a
 * branch, so their loads overlap. `slots` holds `cols + 1` values and `cursors` an integer a tree.
 */
export function walkForest(
  nodes: usize,
  roots: usize,
  trees: i32,
  depth: i32,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  slots: usize,
  cursors: usize,
  out: usize,
): void {
  // A leaf compares with slot 0, never passes, and so stays where it is.
  setF64(slots, 0, -Infinity);
  const bytes = <usize>(4 * trees);
  const nodeBytes = i32x4.splat(<i32>NODE_BYTES);
  for (let row = 0; row < count; row++) {
    for (let c = 0; c < cols; c++) setF64(slots, c + 1, getF64(columnAt(data, stride, c), row));
    for (let at: usize = 0; at < bytes; at += 16) {
      const starts = i32x4.mul(v128.load(roots + at), nodeBytes);
      v128.store(cursors + at, i32x4.add(i32x4.splat(<i32>nodes), starts));
    }
    for (let t = trees; t & 3; t++) setI32(cursors, t, <i32>nodes);
    for (let level = 0; level < depth; level++) {
      let at = cursors;
      do inline.always(advance(at, slots, nodeBytes));
      while ((at += 16) < cursors + bytes);
    }
    let sum = 0.0;
    for (let t = 0; t < trees; t++) sum += valueOf(<usize>getI32(cursors, t));
    setF64(out, row, sum);
  }
}

/**
 * Turns summed path lengths into scores, in place; `expected` is the sum that scores 0.5. No tree
 * can tell how far a row lies beyond the training `ranges` (a low and a high for each column), so
 * its paths are divided by 1 + Σ excess / range. Adding and subtracting `rounder` takes off the
 * divisor's last bits, which depend on the units.
 */
export function finishScores(
  ranges: usize,
  expected: f64,
  rounder: f64,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  sums: usize,
): void {
  const zero = f64x2.splat(0.0);
  const rounders = f64x2.splat(rounder);
  for (let row = 0; row < count; row += 2) {
    let divisor = f64x2.splat(1.0);
    for (let c = 0; c < cols; c++) {
      const x = getPair(columnAt(data, stride, c), row);
      const low = getSplat(ranges, 2 * c);
      const high = getSplat(ranges, 2 * c + 1);
      const excess = f64x2.pmax(f64x2.sub(low, x), f64x2.sub(x, high));
      if (!v128.any_true(f64x2.gt(excess, zero))) continue;
      divisor = f64x2.add(divisor, f64x2.pmax(zero, f64x2.div(excess, f64x2.sub(high, low))));
    }
    divisor = f64x2.sub(f64x2.add(divisor, rounders), rounders);
    setPair(sums, row, f64x2.div(getPair(sums, row), f64x2.mul(divisor, f64x2.splat(expected))));
  }
  // Saved forests must keep their scores' bits, which are those of the exponential that uses a table.
  for (let row = 0; row < count; row++) setF64(sums, row, Math.exp(-Math.LN2 * getF64(sums, row)));
}

/** Maps the score of each row that is beyond `fences`, a low and a high for each column, to over `floor`. */
export function liftScores(
  fences: usize,
  floor: f64,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  scores: usize,
): void {
  const floors = f64x2.splat(floor);
  const rest = f64x2.splat(1.0 - floor);
  for (let row = 0; row < count; row += 2) {
    let isBeyond = f64x2.splat(0.0);
    for (let c = 0; c < cols; c++) {
      const x = getPair(columnAt(data, stride, c), row);
      const isLow = f64x2.lt(x, getSplat(fences, 2 * c));
      isBeyond = v128.or(isBeyond, v128.or(isLow, f64x2.gt(x, getSplat(fences, 2 * c + 1))));
    }
    const score = getPair(scores, row);
    setPair(scores, row, v128.bitselect(mulAdd(rest, score, floors), score, isBeyond));
  }
}
