// Chooses a column's scale. Without logarithms, a price divided by 100 is as ordinary as any low one.
import { exp, log, unitScale } from "../../wasm/math.js";
import type { Scaling } from "./model.js";

/** Logarithms are taken if they leave under this share of Bowley's skewness, at the deciles. */
const MOST_SKEW_LEFT = 1 / 3;
/** Or if they leave less than before, and no more than luck does: this over √rows is two standard errors. */
const LUCKY_SKEW = 2;
/** Up to this share of a positive column may be errors that are not. */
const MOST_NOT_POSITIVE = 0.01;

const skewOf = ([low, middle, high]: number[]): number =>
  (high - middle - (middle - low)) / (high - low);

const quantileIn = (sorted: Float64Array, share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))];

/** The least step up from 0 or a positive value. By it 0 is next to a count of 1, and far from a price. */
function stepOf(sorted: Float64Array): number {
  let [step, last] = [Infinity, 0];
  for (const value of sorted)
    if (value > last) [step, last] = [Math.min(step, value - last), value];
  return step;
}

/** Where the logarithm gives way to its tangent, if the column calls for one, and otherwise 0. */
function kneeOf(sorted: Float64Array): number {
  const deciles = [0.1, 0.5, 0.9].map((share) => quantileIn(sorted, share));
  const skew = skewOf(deciles);
  const luck = LUCKY_SKEW / Math.sqrt(sorted.length);
  const mostLeft = Math.max(MOST_SKEW_LEFT * skew, Math.min(skew, luck));
  const takesLogs =
    sorted[Math.ceil(MOST_NOT_POSITIVE * (sorted.length - 1))] > 0 &&
    Math.abs(skewOf(deciles.map(log))) < mostLeft;
  return takesLogs ? stepOf(sorted) : 0;
}

/** From a column's ascending values. */
export function chooseScaling(sorted: Float64Array): Scaling {
  const at = (share: number): number => quantileIn(sorted, share);
  const median = at(0.5);
  const knee = median < 0 ? -kneeOf(sorted.map((value) => -value).reverse()) : kneeOf(sorted);
  if (knee) return { knee, center: log(Math.min(median / knee, Number.MAX_VALUE)), factor: 1 };
  // Only the magnitude matters. The first of these that is not 0 is the least swayed by errors.
  const spreads = [0.25, 0.1, 0.01, 0].map((share) => at(1 - share) / 2 - at(share) / 2);
  const spread = spreads.find(Boolean) ?? (Math.abs(median) || 1);
  return { knee: 0, center: median, factor: unitScale(spread) };
}

/** In multiples of the median, which are the logarithm's own units there. */
export function withoutLogs(scaling: Scaling): Scaling {
  if (!scaling.knee) return scaling;
  const center = unscale(scaling, 0);
  return { knee: 0, center, factor: Math.min(1 / Math.abs(center), Number.MAX_VALUE) };
}

/** The value whose standardised form this is. */
export function unscale({ knee, center, factor }: Scaling, standard: number): number {
  const value = standard / factor + center;
  return knee ? knee * exp(value) : value;
}
