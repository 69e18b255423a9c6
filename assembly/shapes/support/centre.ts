// Fits work on a copy of their rows, centred and scaled, so that neither the origin nor the units
// cost digits. Each column of the copy is padded with a zero to a whole number of pairs.
import { larger, unitScale } from "../../scalars";
import {
  columnAt,
  f64Address,
  getF64,
  getI32,
  getPair,
  getSplat,
  setF64,
  setPair,
  sumLanes,
} from "../../memory";

/** Room for the small matrices of any fit but the plane's. */
const SPARE_VALUES = 128;

export function paddedLength(count: i32): i32 {
  return (count + 1) & ~1;
}

/** The copy, one column more, and a triangle that no fit needs unless it has `cols` rows. */
export function fitWorkBytes(cols: i32, count: i32): f64 {
  const copy = <f64>(cols + 1) * <f64>paddedLength(count);
  return 8.0 * (copy + <f64>(cols * (min(cols, count) + 4) + SPARE_VALUES));
}

/**
 * Copies the listed rows to `copy`, less their centroid, which goes to `centroid`. Returns the power
 * of two that they were multiplied by, or 0 if they are all equal.
 */
export function centreRows(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  copy: usize,
  centroid: usize,
): f64 {
  const length = paddedLength(count);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  let peaks = f64x2.splat(0.0);
  for (let c = 0; c < cols; c++) {
    const from = columnAt(data, stride, c);
    const to = f64Address(copy, c * length);
    const first = getSplat(from, getI32(rows, 0));
    let sums = f64x2.splat(0.0);
    let i = 0;
    do {
      // The first row stands in for the padding, and adds nothing.
      const second = f64Address(from, getI32(rows, select(i + 1, 0, i + 1 < count)));
      const pair = f64x2.sub(v128.load64_lane(second, getSplat(from, getI32(rows, i)), 1), first);
      setPair(to, i, pair);
      sums = f64x2.add(sums, pair);
      peaks = f64x2.pmax(peaks, v128.and(pair, magnitude));
    } while ((i += 2) < count);
    setF64(centroid, c, sumLanes(sums) / <f64>count);
  }
  const peak = larger(f64x2.extract_lane(peaks, 0), f64x2.extract_lane(peaks, 1));
  if (peak == 0.0) return 0.0;

  const scale = unitScale(peak);
  const scales = f64x2.splat(scale);
  for (let c = 0; c < cols; c++) {
    const column = f64Address(copy, c * length);
    const mean = getF64(centroid, c);
    const means = f64x2.splat(mean);
    for (let i = 0; i < count; i += 2) {
      setPair(column, i, f64x2.mul(f64x2.sub(getPair(column, i), means), scales));
    }
    if (count < length) setF64(column, count, 0.0);
    setF64(centroid, c, getF64(columnAt(data, stride, c), getI32(rows, 0)) + mean);
  }
  return scale;
}
