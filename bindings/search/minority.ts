// When most rows are clutter, a fit to half of them describes the clutter. This looks inside that
// fit's band for a much sharper structure.
import { centralShare } from "../stats/distributions.js";
import { beatsFlanks } from "./chance.js";
import { leavesClutter, REACH } from "./clutter.js";
import type { Evidence } from "./evidence.js";
import { grow, type BandedFit, type Task } from "./grow.js";
import { findConsensus } from "./loop.js";
import { affordableTrials, CONCENTRATE_RECORDS, TrimmedEstimator } from "./trimmed.js";

/** The smallest structure that is looked for. The search trims to half of it. */
const SOUGHT_SHARE = 0.2;
/** The smallest that is accepted, as a sample may hold less than its share. */
const MIN_SHARE = 0.15;
/** A minority's cut is at most the majority's divided by this. The straighter part of a curve is not. */
const SHARPNESS = 4;
/** Residuals that look normal seldom hide a structure, and get this share of the trials. */
const TRIALS_IF_NORMAL = 0.04;
/** A band with this share of the rows beyond its flanks has already parted a structure from its clutter. */
const MANY_OUTLIERS = 0.1;
const NARROWING = 0.9;

/** How many trials the majority's residuals give reason for. */
function trialBudget<H>(evidence: Evidence<H>, { model, cut, floor }: BandedFit<H>): number {
  if (cut <= floor) return 0;
  const inside = evidence.count(model, cut);
  // Clutter flattens the body of the bell, and a structure sharpens its peak.
  const looksNormal = [0.5, 1.5].every((sigmas) => {
    const share = centralShare(sigmas);
    const excess = evidence.count(model, (cut * sigmas) / 3) - share * inside;
    return Math.abs(excess) < 3 * Math.sqrt(inside * share * (1 - share));
  });
  if (looksNormal && evidence.count(model, REACH * cut) < (1 - MANY_OUTLIERS) * evidence.rows)
    return 0;
  const trials = affordableTrials(evidence.geometry.minimalSize, Infinity);
  return looksNormal ? Math.ceil(TRIALS_IF_NORMAL * trials) : trials;
}

/** Narrows the majority's fit step by step, which finds a core among more columns than sampling can. */
function narrowed<H>(evidence: Evidence<H>, model: H, kept: number): H {
  for (let rows = evidence.rows / 2; rows > kept; rows *= NARROWING) {
    model = evidence.refit(model, evidence.bandHolding(model, Math.ceil(rows))) ?? model;
  }
  return model;
}

/** A structure that should replace `majority`, if there is one. */
export function searchMinority<H>(
  evidence: Evidence<H>,
  majority: BandedFit<H>,
  { plan, hints, random }: Task<H>,
): { minority?: BandedFit<H>; trials: number } {
  const { geometry, rows } = evidence;
  const unknowns = geometry.minimalSize;
  const kept = Math.max(Math.ceil((SOUGHT_SHARE * rows) / 2) + unknowns, 2 * unknowns + 1);
  const maxTrials = Math.min(plan.maxTrials, trialBudget(evidence, majority));
  const count = evidence.list(majority.model, majority.cut);
  if (maxTrials === 0 || count < Math.max(2 * kept, plan.sampleSize)) return { trials: 0 };

  // A tidy group outside the majority's band is still a group of outliers.
  const band = evidence.listedRows(count);
  const estimator = new TrimmedEstimator(band, kept, plan.sampleSize, random, SOUGHT_SHARE);
  const { best, trials } = findConsensus(estimator, {
    confidence: plan.confidence,
    maxTrials,
    onProgress: plan.onProgress,
    effort: CONCENTRATE_RECORDS,
    starts: [narrowed(band, majority.model, kept)],
  });
  if (!best) return { trials };

  const maxCut = majority.cut / SHARPNESS;
  const minority = grow(evidence, hints, { model: best.model, kept, rows: 2 * kept }, 2 * maxCut);
  const { model, cut } = minority;
  const wins =
    cut < maxCut &&
    evidence.count(model, cut) >= MIN_SHARE * rows &&
    leavesClutter(evidence, hints, minority) &&
    beatsFlanks(evidence, model, cut, hints.directions);
  return wins ? { minority, trials } : { trials };
}
