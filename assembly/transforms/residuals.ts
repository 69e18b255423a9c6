import { columnAt, f64Address, getSplat, setPair } from "../memory";
import { asDistance, mulAdd } from "../vectors";

/** Distances in the second set. Lengths are multiplied by `unit`, a power of two, while squared. */
export function residuals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
  unit: f64,
): void {
  const axes = cols >> 1;
  const units = f64x2.splat(unit);
  const inverse = f64x2.splat(1.0 / unit);
  for (let i = 0; i < count; i += 2) {
    const from = f64Address(data, i);
    const x = v128.load(from);
    const y = v128.load(from + stride);
    let squares = f64x2.splat(0.0);
    for (let r = 0, row = model; r < axes; r++, row = f64Address(row, axes + 1)) {
      let image = mulAdd(getSplat(row, 1), y, mulAdd(getSplat(row, 0), x, getSplat(row, axes)));
      if (axes == 3) image = mulAdd(getSplat(row, 2), v128.load(from + 2 * stride), image);
      const miss = f64x2.mul(f64x2.sub(image, v128.load(columnAt(from, stride, axes + r))), units);
      squares = mulAdd(miss, miss, squares);
    }
    setPair(out, i, asDistance(f64x2.mul(f64x2.sqrt(squares), inverse)));
  }
}
