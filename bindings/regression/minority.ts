// When most rows are clutter, a fit to half of them describes the clutter. This looks inside that
// fit for a much sharper structure, and must not be fooled by rounding or by heavy tails.
import { surprise } from "../consensus/chance.js";
import { findConsensus, type Effort, type Outcome } from "../consensus/loop.js";
import type { SearchPlan } from "../consensus/options.js";
import { columnPointer } from "../wasm/columns.js";
import { log, logChoose } from "../wasm/math.js";
import type { Context, LinearEvidence } from "./context.js";
import { trimmedDeviation } from "./distributions.js";
import { grow, type Structure } from "./grow.js";
import { predictRow, type LinearModel } from "./linear-fit.js";
import { TrimmedEstimator, trimmedError } from "./trimmed.js";

/** The smallest structure that is looked for. The search trims to half of it. */
const SOUGHT_SHARE = 0.2;
const MIN_SHARE = 0.125;
/** A minority's cut is at most the majority's divided by this, and its flanks are as much wider. */
const SHARPNESS = 4;
const MIN_DENSITY_RATIO = 2.5;
const CLEAR_SHARPNESS = 20;
const MIXED_NOISE_PEAK = 1.5;
/** Past this many of the majority's cuts, a minority is a group of outliers, however tidy. */
const MAX_DISTANCE = 1.5;
/** Enough trials for a fifth of the rows with 3 unknowns, and with 5. */
const TRIALS_IN_NORMAL_NOISE = 1000;
const TRIALS_IN_OTHER_NOISE = 25_000;
const AFFORDABLE_UNKNOWNS = 6;
/** The shares of a normal distribution's 3σ band that lie within a sixth and a half of it. */
const NORMAL_CORE = { width: 1 / 6, share: 0.384 };
const NORMAL_BODY = { width: 1 / 2, share: 0.869 };
const CLEAR_SIGMAS = 3;

const EFFORT: Effort = {
  trigger: 1,
  widenings: [2],
  tolerance: 0.05,
  resamples: 0,
  refitRows: Infinity,
};

/** How many trials the majority's residuals give reason for. */
function trialBudget(evidence: LinearEvidence, { model, cut, floor }: Structure): number {
  if (cut < SHARPNESS * floor) return 0;
  const inside = evidence.count(model, cut);
  const sigmasOver = ({ width, share }: typeof NORMAL_CORE): number =>
    (evidence.count(model, width * cut) - share * inside) / Math.sqrt(inside * share * (1 - share));
  const core = sigmasOver(NORMAL_CORE);

  // A band that stands well clear of many outliers is the structure, unless it has a sharp core.
  const outside = evidence.rows - inside;
  const flanks = evidence.count(model, SHARPNESS * cut) - inside;
  if (outside >= inside / 10 && flanks < outside / 4 && core < CLEAR_SIGMAS) return 0;

  const looksNormal = Math.max(Math.abs(core), Math.abs(sigmasOver(NORMAL_BODY))) < CLEAR_SIGMAS;
  // A trial's cost grows with the square of the unknowns or faster, and its chance falls.
  const thrift = Math.min(1, AFFORDABLE_UNKNOWNS / evidence.geometry.minimalSize);
  return Math.ceil(
    (looksNormal ? TRIALS_IN_NORMAL_NOISE : TRIALS_IN_OTHER_NOISE) * thrift * thrift,
  );
}

/** Narrows the majority's fit step by step, which finds a core among more columns than sampling can. */
function narrowed(evidence: LinearEvidence, start: LinearModel, kept: number): LinearModel {
  let model = start;
  for (let rows = evidence.rows / 2; rows > kept; rows *= 0.9) {
    model = evidence.refit(model, evidence.bandHolding(model, Math.ceil(rows))) ?? model;
  }
  return model;
}

/** Whether the band holds more of its surroundings than the luckiest of all fits and cuts would. */
function standsOut(
  evidence: LinearEvidence,
  { model, cut }: Structure,
  majorityCut: number,
): boolean {
  const { rows } = evidence;
  const free = evidence.geometry.minimalSize;
  const inside = evidence.count(model, cut);
  const flanks = evidence.count(model, SHARPNESS * cut) - inside;
  if (inside * (SHARPNESS - 1) < MIN_DENSITY_RATIO * flanks) return false;

  // Noise of mixed sizes has a dense core too, and thins out around it, where clutter is flat.
  // The less a core stands apart from that, the higher a peak it must be shown to exceed.
  const near = evidence.count(model, 2 * cut) - inside;
  const thinning = (near * (SHARPNESS - 2) + 1) / (flanks - near + 1);
  const isClear = cut * CLEAR_SHARPNESS <= majorityCut;
  const peak = isClear ? 1 : Math.max(1, thinning) * MIXED_NOISE_PEAK;
  return [SHARPNESS * cut, majorityCut / SHARPNESS].some((wide) => {
    const chance = (peak * cut) / (peak * cut + wide - cut);
    const nearby = evidence.count(model, wide);
    return surprise(inside - free, nearby - free, chance) > logChoose(rows, free) + log(rows);
  });
}

/** Whether the minority lies in the majority's band, and is not just one stripe of it. */
function standsAlone(
  context: Context,
  evidence: LinearEvidence,
  minority: Structure,
  majority: Structure,
): boolean {
  const { scratch, data, rows } = evidence;
  const { cols } = context.linear;
  const distances = scratch.f64(evidence.residuals(majority.model), rows);
  const point = new Float64Array(cols + 1);
  const members = new Map<number, number>();
  const others: number[] = [];
  let count = 0;
  let distant = 0;
  for (let row = 0; row < rows; row++) {
    for (let c = 0; c <= cols; c++) point[c] = scratch.getF64(columnPointer(data, c), row);
    const y = point[cols];
    const residual = y - predictRow(minority.model, point);
    if (Math.abs(residual) <= minority.cut) {
      count++;
      members.set(y, (members.get(y) ?? 0) + 1);
      if (distances[row] > MAX_DISTANCE * majority.cut) distant++;
    } else if (distances[row] <= majority.cut) {
      others.push(residual);
    }
  }

  // One repeated y is a default value or a stuck sensor.
  const half = Math.ceil(count / 2);
  if (distant >= half || [...members.values()].some((repeats) => repeats >= half)) return false;
  const sorted = Float64Array.from(others).sort();
  return !sorted.some((residual, i) => sorted[i + half - 1] - residual <= 2 * minority.cut);
}

/** Searches `evidence` for a structure that should replace `majority`. Null if nothing calls for a search. */
export function searchMinority(
  context: Context,
  evidence: LinearEvidence,
  majority: Structure,
  plan: SearchPlan,
): { outcome: Outcome<LinearModel>; structure?: Structure } | null {
  const { rows } = evidence;
  const unknowns = context.linear.minimalSize;
  const kept = Math.max(Math.ceil((SOUGHT_SHARE * rows) / 2) + unknowns, 2 * unknowns + 1);
  const maxTrials = Math.min(plan.maxTrials, trialBudget(evidence, majority));
  if (maxTrials === 0 || 2 * kept > rows) return null;

  const estimator = new TrimmedEstimator(context, evidence, kept, plan.sampleSize, SOUGHT_SHARE);
  const starts = unknowns > 2 ? [narrowed(evidence, majority.model, kept)] : [];
  const { confidence, onProgress } = plan;
  const outcome = findConsensus(estimator, {
    confidence,
    maxTrials,
    onProgress,
    effort: EFFORT,
    starts,
  });
  if (!outcome.best) return { outcome };

  const { model } = outcome.best;
  const scale = trimmedError(evidence, model, kept) / trimmedDeviation(0.5);
  const maxCut = majority.cut / SHARPNESS;
  const structure = grow(context, evidence, { model, scale, kept, isCluttered: true }, 2 * maxCut);
  // Repeats that stand for weights are no evidence.
  const distinct = context.all.weights ? context.all : evidence;
  const wins =
    structure.cut < maxCut &&
    evidence.count(structure.model, structure.cut) >= MIN_SHARE * rows &&
    standsOut(distinct, structure, majority.cut) &&
    standsAlone(context, evidence, structure, majority);
  return wins ? { outcome, structure } : { outcome };
}
