// The last steps of the automatic threshold, on all the rows: the band follows the noise along the
// fit, and then its tail.
import type { Context } from "../geometry/linear/context.js";
import { rescueCategories } from "../geometry/linear/huber.js";
import type { LinearGeometry } from "../geometry/linear/linear-geometry.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { Evidence } from "../search/evidence.js";
import { acceptingOnly, type Geometry } from "../search/geometry.js";
import { noiseOf, settle, tailEnd, type BandedFit } from "../search/grow.js";
import { truncatedDeviation } from "../stats/distributions.js";
import { makeBand, type BandedModel } from "./band.js";
import type { RawFit } from "./piles.js";
import { floorOf } from "./rounding.js";
import { skewedCut } from "./skew.js";
import { cutFactor } from "./summary.js";
import { isUneven, UnevenGeometry } from "./uneven-noise.js";

export interface FinalFit extends BandedModel {
  /** The standard deviation of the noise, where the band has its typical width. */
  readonly scale: number;
  /** The standard errors of least squares on the inliers are too small by this factor. */
  readonly errorFactor: number;
}

/** Carries a fit to a sample over to all the rows, whose categories and round-off it may not have seen. */
export function carryOver(context: Context, fit: RawFit): RawFit {
  const { all, linear } = context;
  const model = rescueCategories(context, fit.model, fit.cut);
  const floor =
    model === fit.model
      ? Math.max(fit.floor, linear.roundingLevel(all, model, fit.cut))
      : floorOf(linear, all, model, fit.cut);
  return { model, floor, cut: Math.max(fit.cut, floor) };
}

/** Ends the band of a settled fit at `end`. */
function finish<H>(
  evidence: Evidence<H>,
  fit: BandedFit<H>,
  end: number,
  leastScale = 0,
): { model: H; scale: number; errorFactor: number } {
  const model = end > fit.cut ? (evidence.refit(fit.model, end) ?? fit.model) : fit.model;
  const within = noiseOf(evidence, model, end);
  const noise = within && within / truncatedDeviation(end / within);
  const pileFactor = noise > 0 ? Math.max(1, leastScale / noise) : 1;
  const errorFactor = pileFactor * cutFactor(end / noise);
  return { model, scale: Math.max(noise, leastScale), errorFactor };
}

/** The fit with a band that follows the noise, if that clearly changes within `fit.cut`. */
export function followNoise(context: Context, fit: RawFit, isFixed = false): FinalFit | undefined {
  if (!isUneven(context, fit)) return undefined;
  const { scratch, data } = context.all;
  const evidence = new Evidence(scratch, new UnevenGeometry(context, fit, isFixed), data);
  const even = { model: fit.model, band: makeBand(1) };
  const settled = settle<BandedModel>(evidence, {
    model: even,
    cut: fit.cut,
    floor: fit.floor,
  });
  const end = tailEnd(evidence, settled);
  const { model: shaped, ...measures } = finish(evidence, settled, end, fit.leastScale);

  const widthAt = (share: number): number => Math.max(fit.floor, end * share);
  const shape = shaped.band.knots;
  const knots = shape.map((value, i) => (2 * i < shape.length ? value : widthAt(value)));
  return { model: shaped.model, band: makeBand(widthAt(1), knots), ...measures };
}

function fixedGeometry(linear: LinearGeometry): Geometry<LinearModel> {
  return { ...acceptingOnly(linear, () => true), refit: () => null };
}

/** Settles a fit on all the rows, and gives it its band. If `isFixed`, only the band changes. */
export function autoBand(context: Context, start: RawFit, isFixed = false): FinalFit {
  const { all, linear } = context;
  const evidence = isFixed ? new Evidence(all.scratch, fixedGeometry(linear), all.data) : all;
  const { leastScale } = start;
  const fit = settle(evidence, start);
  const threshold = Math.max(tailEnd(evidence, fit), skewedCut(context, fit));
  return (
    followNoise(context, { leastScale, ...fit, cut: threshold }, isFixed) ?? {
      band: makeBand(threshold),
      ...finish(evidence, fit, threshold, leastScale),
    }
  );
}
