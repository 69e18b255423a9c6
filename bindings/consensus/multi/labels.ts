import type { Evidence } from "../evidence.js";
import type { Fitted } from "../models/model.js";

/** For each row, the index of the nearest model within the threshold, or -1. */
export function labelRows(all: Evidence<Fitted>, models: Fitted[], threshold: number): Int32Array {
  const labels = new Int32Array(all.rows).fill(-1);
  const least = new Float64Array(all.rows).fill(Infinity);
  models.forEach((model, index) => {
    const rows = all.scratch.i32(all.listed, all.list(model, threshold));
    const residuals = all.scratch.f64(all.residuals(model), all.rows);
    for (const row of rows) {
      if (residuals[row] >= least[row]) continue;
      least[row] = residuals[row];
      labels[row] = index;
    }
  });
  return labels;
}
