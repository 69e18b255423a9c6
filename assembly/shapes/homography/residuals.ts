import { f64Address, getSplat } from "../../memory";
import { mulAdd } from "../../vectors";

/** Distances in the second image. Lengths are multiplied by `unit`, a power of two, while squared. */
export function residuals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
  unit: f64,
): void {
  assert(cols == 4);
  const units = f64x2.splat(unit);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  const infinity = f64x2.splat(Infinity);
  // prettier-ignore
  const h0 = getSplat(model, 0), h1 = getSplat(model, 1), h2 = getSplat(model, 2),
    h3 = getSplat(model, 3), h4 = getSplat(model, 4), h5 = getSplat(model, 5),
    h6 = getSplat(model, 6), h7 = getSplat(model, 7), h8 = getSplat(model, 8);
  let from = data;
  do {
    const x = v128.load(from);
    const y = v128.load(from + stride);
    const w = mulAdd(h6, x, mulAdd(h7, y, h8));
    const u = mulAdd(h0, x, mulAdd(h1, y, h2));
    const v = mulAdd(h3, x, mulAdd(h4, y, h5));
    const du = f64x2.mul(f64x2.sub(u, f64x2.mul(w, v128.load(from + 2 * stride))), units);
    const dv = f64x2.mul(f64x2.sub(v, f64x2.mul(w, v128.load(from + 3 * stride))), units);
    const length = f64x2.sqrt(mulAdd(du, du, f64x2.mul(dv, dv)));
    const divisor = v128.and(f64x2.mul(w, units), magnitude);
    v128.store(out, f64x2.pmin(infinity, f64x2.div(length, divisor)));
    out += 16;
  } while ((from += 16) < f64Address(data, count));
}

/**
 * At least the number of rows within `band`: it looks at one coordinate, and takes no root and no
 * quotient. An odd last row always counts.
 */
export function countWithin(model: usize, data: usize, stride: usize, count: i32, band: f64): i32 {
  const bands = f64x2.splat(band);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  // prettier-ignore
  const h0 = getSplat(model, 0), h1 = getSplat(model, 1), h2 = getSplat(model, 2),
    h6 = getSplat(model, 6), h7 = getSplat(model, 7), h8 = getSplat(model, 8);
  let inside = i64x2.splat(0);
  if (count < 2) return count;
  let from = data;
  do {
    const x = v128.load(from);
    const y = v128.load(from + stride);
    const w = mulAdd(h6, x, mulAdd(h7, y, h8));
    const miss = f64x2.sub(
      mulAdd(h0, x, mulAdd(h1, y, h2)),
      f64x2.mul(w, v128.load(from + 2 * stride)),
    );
    const isNear = f64x2.le(v128.and(miss, magnitude), v128.and(f64x2.mul(w, bands), magnitude));
    // A true comparison is -1 as an integer.
    inside = i64x2.sub(inside, isNear);
  } while ((from += 16) < f64Address(data, count & ~1));
  return i32x4.extract_lane(inside, 0) + i32x4.extract_lane(inside, 2) + (count & 1);
}
