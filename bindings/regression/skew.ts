// On few rows a long tail is a few lone residuals, just like outliers. But it also skews the rows
// inside the band, which outliers do not (compare Hubert and Vandervieren, 2008).
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import type { BandedFit } from "../search/grow.js";
import { columnPointer } from "../wasm/columns.js";

/** From this many rows on, a tail shows by itself. */
const ENOUGH_ROWS = 256;
/** One and a half standard errors of the skewness of normal noise, times the root of the rows. */
const LUCK = 3.7;
/** The cut grows by this many times the skewness that is beyond luck. */
const WIDENING = 3;

/** The cut, widened for the skewness of the residuals within it. */
export function skewedCut(
  { all, linear }: Context,
  { model, cut, floor }: BandedFit<LinearModel>,
): number {
  const { scratch, data, rows } = all;
  if (rows >= ENOUGH_ROWS || cut <= floor) return cut;
  const fitted = scratch.reserveF64(rows);
  linear.predictions(model, data, fitted);
  const y = columnPointer(data, linear.cols);
  let count = 0;
  let squares = 0;
  let cubes = 0;
  for (let row = 0; row < rows; row++) {
    const residual = (scratch.getF64(y, row) - scratch.getF64(fitted, row)) / cut;
    if (!(Math.abs(residual) <= 1)) continue;
    count++;
    squares += residual * residual;
    cubes += residual * residual * residual;
  }
  const excess = Math.abs(cubes / squares) * Math.sqrt(count / squares) - LUCK / Math.sqrt(count);
  return excess > 0 ? cut * (1 + WIDENING * excess) : cut;
}
