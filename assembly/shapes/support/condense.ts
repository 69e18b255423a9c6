import { qrAbsorb, qrBegin, qrFlush } from "../../imports/linear";
import { Qr } from "../../linear/workspace";
import { f64Address, getF64, setF64 } from "../../memory";
import { larger, unitScale } from "../../scalars";
import { paddedLength } from "./centre";

/**
 * Like `centreRows`, but the copy is a triangle of `cols` rows that have the same scatter. The
 * least-squares solver makes it, in `workspace`, a cache's worth of rows at a time.
 */
export function condenseRows(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  copy: usize,
  centroid: usize,
  workspace: usize,
): f64 {
  const qr = changetype<Qr>(workspace);
  qrBegin(workspace, cols - 1, true);
  qrAbsorb(workspace, data, stride, 0, rows, count);
  qrFlush(workspace);
  // The peaks miss the rows that went in by sums, but those are of the same order.
  let peak = 0.0;
  for (let c = 1; c <= cols; c++) peak = larger(peak, getF64(qr.peaks, c));
  if (peak == 0.0) return 0.0;

  // The intercept's row holds the means, and leaves the others centred.
  const scale = unitScale(peak);
  const length = paddedLength(cols);
  for (let c = 1; c <= cols; c++) {
    const own = getF64(qr.scales, c);
    const mean = getF64(qr.triangle, c) / getF64(qr.triangle, 0) / own;
    setF64(centroid, c - 1, getF64(qr.origins, c) + mean);
    const column = f64Address(copy, (c - 1) * length);
    for (let r = 0; r < length; r++)
      setF64(column, r, r < c ? getF64(qr.triangleRow(r + 1), c) * (scale / own) : 0.0);
  }
  return scale;
}
