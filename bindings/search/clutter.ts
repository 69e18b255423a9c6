// A band with under half of the rows is a structure only if the others are clutter. Noise with a
// sharp peak, or a part that is often exactly 0, gives such a band too.
import type { Evidence } from "./evidence.js";
import type { BandedFit, Hints } from "./grow.js";

/** In cuts. A band's flanks reach this far. */
export const REACH = 4;
/** The third quartile of the other rows' distances over the first: 3 if they are even, 3.6 if normal. */
const MAX_CROWDING = 4.5;
/** Exact rows say nothing of the noise, so their empty flanks count for no more than this. */
const EXACT_RISE = 2;

/** The band's rows over those of its flanks. */
export function riseOf<H>(evidence: Evidence<H>, { model, cut, floor }: BandedFit<H>): number {
  const inside = evidence.count(model, cut);
  const rise = inside / (evidence.count(model, REACH * cut) - inside);
  return cut > floor ? rise : Math.min(rise, EXACT_RISE);
}

/**
 * Whether the rows outside the band are clutter. Rows that crowd towards it are its own noise, unless
 * it rises from them all the more steeply.
 */
export function leavesClutter<H>(
  evidence: Evidence<H>,
  hints: Hints<H>,
  fit: BandedFit<H>,
): boolean {
  const { model, cut } = fit;
  const inside = evidence.count(model, cut);
  const quantile = (share: number): number =>
    evidence.bandHolding(model, inside + Math.ceil((evidence.rows - inside) * share)) - cut;
  const limit = MAX_CROWDING * Math.sqrt(riseOf(evidence, fit));
  return quantile(3 / 4) < limit * quantile(1 / 4) && !hints.isArtefact?.(evidence, fit);
}
