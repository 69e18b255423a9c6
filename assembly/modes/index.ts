import { columnAt, f64Address, getF64, getI32, getSplat, setF64, setI32, setPair } from "../memory";
import { mulAdd } from "../vectors";

/** Four rows are given up together, once this many more columns have put them all out of reach. */
const COLUMNS_PER_LOOK = 4;

/**
 * Lists the rows from `start` to `end` that lie within `radius` of the point, and their squared
 * distances. Lengths are multiplied by `unit`, a power of two. Returns their number.
 */
export function listNear(
  point: usize,
  data: usize,
  stride: usize,
  cols: i32,
  start: i32,
  end: i32,
  radius: f64,
  unit: f64,
  rows: usize,
  squares: usize,
): i32 {
  const units = f64x2.splat(unit);
  const reach = f64x2.splat(radius * unit * (radius * unit));
  let count = 0;
  for (let row = start; row < end; row += 4) {
    let a = f64x2.splat(0.0);
    let b = a;
    let near = 1;
    for (let c = 0, from = f64Address(data, row); near && c < cols;) {
      for (const stop = min(cols, c + COLUMNS_PER_LOOK); c < stop; c++, from += stride) {
        const centre = getSplat(point, c);
        const offsetA = f64x2.mul(f64x2.sub(v128.load(from), centre), units);
        const offsetB = f64x2.mul(f64x2.sub(v128.load(from, 16), centre), units);
        a = mulAdd(offsetA, offsetA, a);
        b = mulAdd(offsetB, offsetB, b);
      }
      near = i64x2.bitmask(f64x2.le(a, reach)) | (i64x2.bitmask(f64x2.le(b, reach)) << 2);
    }
    if (!near) continue;
    const four = count;
    setPair(squares, four, a);
    setPair(squares, four + 2, b);
    for (let lane = 0; lane < min(4, end - row); lane++) {
      setI32(rows, count, row + lane);
      setF64(squares, count, getF64(squares, four + lane));
      count += (near >> lane) & 1;
    }
  }
  return count;
}

/** Moves the point to the weighted mean of the listed rows, and returns their weight. */
export function moveToMean(
  point: usize,
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  weights: usize,
): f64 {
  let total = 0.0;
  for (let i = 0; i < count; i++) total += getF64(weights, getI32(rows, i));
  for (let c = 0; c < cols && total > 0; c += 2) {
    const first = columnAt(data, stride, c);
    const second = columnAt(data, stride, min(c + 1, cols - 1));
    const from = v128.load(f64Address(point, c));
    let sum = f64x2.splat(0.0);
    for (let i = 0; i < count; i++) {
      const row = getI32(rows, i);
      const pair = v128.load64_lane(f64Address(second, row), getSplat(first, row), 1);
      sum = mulAdd(f64x2.sub(pair, from), getSplat(weights, row), sum);
    }
    setPair(point, c, f64x2.add(from, f64x2.div(sum, f64x2.splat(total))));
  }
  return total;
}
