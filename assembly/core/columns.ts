import {
  columnAt,
  f64Address,
  getF64,
  gatherPair,
  getI32,
  setF64,
  setI32,
  setPair,
  setQuartet,
  sumLanes,
} from "../memory";
import { appendRows, lanesBefore } from "./row-lists";

/** Copies row-major `source` into columns, in squares of two rows and two columns. */
export function transposeRows(
  source: usize,
  rows: i32,
  cols: i32,
  data: usize,
  stride: usize,
): void {
  const rowBytes = (<usize>cols) << 3;
  for (let c = 0; c < cols; c += 2) {
    // An odd last column is written twice: first with its neighbour in memory, then with itself.
    const left = columnAt(data, stride, c);
    const right = c + 1 < cols ? left + stride : left;
    let from = f64Address(source, c);
    let r = 0;
    for (; r + 4 <= rows; r += 4, from += 4 * rowBytes) {
      const first = v128.load(from);
      const second = v128.load(from + rowBytes);
      const third = v128.load(from + 2 * rowBytes);
      const fourth = v128.load(from + 3 * rowBytes);
      setQuartet(
        right,
        r,
        v128.shuffle<f64>(first, second, 1, 3),
        v128.shuffle<f64>(third, fourth, 1, 3),
      );
      setQuartet(
        left,
        r,
        v128.shuffle<f64>(first, second, 0, 2),
        v128.shuffle<f64>(third, fourth, 0, 2),
      );
    }
    for (; r < rows; r += 2, from += 2 * rowBytes) {
      const upper = v128.load(from);
      const lower = r + 1 < rows ? v128.load(from + rowBytes) : upper;
      setPair(right, r, v128.shuffle<f64>(upper, lower, 1, 3));
      setPair(left, r, v128.shuffle<f64>(upper, lower, 0, 2));
    }
  }
}

/** Whether no value is NaN or infinite. Zero times any other value is zero. */
export function allFinite(data: usize, stride: usize, rows: i32, cols: i32): bool {
  // prettier-ignore
  let a = f64x2.splat(0.0), b = a, c = a, d = a;
  for (; cols > 0; cols--, data += stride) {
    let at = data;
    for (const end = f64Address(data, rows & ~7); at < end; at += 64) {
      a = f64x2.mul(a, v128.load(at));
      b = f64x2.mul(b, v128.load(at, 16));
      c = f64x2.mul(c, v128.load(at, 32));
      d = f64x2.mul(d, v128.load(at, 48));
    }
    for (; at < f64Address(data, rows); at += 8) a = f64x2.mul(a, v128.load64_splat(at));
  }
  return sumLanes(f64x2.add(f64x2.add(a, b), f64x2.add(c, d))) == 0.0;
}

/** Copies the listed rows, in the order listed. An ascending list may compact a matrix in place. */
export function gatherRows(
  source: usize,
  sourceStride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  target: usize,
  targetStride: usize,
): void {
  for (let c = 0; c < cols; c++) {
    const from = columnAt(source, sourceStride, c);
    const to = columnAt(target, targetStride, c);
    let i = 0;
    for (; i + 4 <= count; i += 4) {
      const four = rows + <usize>(4 * i);
      setQuartet(
        to,
        i,
        inline.always(gatherPair(from, four, 0)),
        inline.always(gatherPair(from, four, 8)),
      );
    }
    for (; i < count; i++) setF64(to, i, getF64(from, getI32(rows, i)));
  }
}

/** Writes 0, 1, 2, … */
export function listAllRows(rows: usize, count: i32): void {
  for (let i = 0; i < count; i++) setI32(rows, i, i);
}

/** Lists the rows whose mask byte is 0, and returns how many there are. */
export function listZeros(mask: usize, count: i32, rows: usize): i32 {
  const zeros = i8x16.splat(0);
  let end = rows;
  for (let i = 0; i < count; i += 16) {
    const lanes =
      i8x16.bitmask(i8x16.eq(v128.load(mask + <usize>i), zeros)) & lanesBefore(count, i);
    if (lanes == 0) continue;
    for (let k = 0; k < 16; k += 4) end = inline.always(appendRows(end, i + k, (lanes >> k) & 15));
  }
  return <i32>((end - rows) >> 2);
}
