// From the core of a structure to all of it. The cut and the noise define each other: the cut is
// three deviations of the noise, and the noise is measured within the cut.
import type { Random } from "../data/random.js";
import { studentCut, trimmedDeviation } from "../stats/distributions.js";
import { converge, haveSameInliers } from "./converge.js";
import type { Evidence } from "./evidence.js";
import type { SearchPlan } from "./options.js";
import { trimmedError } from "./trimmed.js";
import { rawBias } from "./trimming-bias.js";

export interface BandedFit<H> {
  readonly model: H;
  readonly cut: number;
  /** The least that the cut may be. */
  readonly floor: number;
}

/** What a kind of model may tell the automatic threshold, which sees only residuals. */
export interface Hints<H> {
  /** In how many directions a row can miss the model; 1 by default. */
  readonly directions?: number;
  /** The least cut that the data's precision allows, for the rows within `cut` of the model. */
  floorOf(evidence: Evidence<H>, model: H, cut: number): number;
  /** Models to try before any sample. */
  starts?(evidence: Evidence<H>): H[];
  /** Whether a sharp minority is only a feature of the majority's noise. */
  isArtefact?(evidence: Evidence<H>, minority: BandedFit<H>): boolean;
  /** Whether the majority is no structure at all, for a caller that will then search otherwise. */
  isChance?(evidence: Evidence<H>, majority: BandedFit<H>): boolean;
}

/** A search with no threshold. */
export interface Task<H> {
  readonly plan: SearchPlan;
  readonly hints: Hints<H>;
  readonly random: Random;
}

const MAX_ROUNDS = 40;
/** In sigmas. An outlier inside the first cut would mask itself, while a good row outside can still join. */
const MAX_FIRST_CUT = 4;
/** A tail is followed in rings, each this many times as far out as the last. */
const RING = 1.5;
/** The share of a structure's rows that its tail may lose. */
const LOST_SHARE = 0.01;
/** The next four rings hold at most this many times the first's rows. Even clutter gives 8. */
const THINNING = 6;

/** The standard deviation of the noise within the cut, less the clutter in the band. */
export function noiseOf<H>(evidence: Evidence<H>, model: H, cut: number): number {
  const { inside, squares } = evidence.tally(model, cut, evidence.rows, 0);
  // Clutter is flat, so it fills the band as it does both flanks. A tail or a group fills only one.
  const near = evidence.count(model, 2 * cut) - inside;
  const far = near && evidence.count(model, 4 * cut) - near - inside;
  const clutter = Math.min(near, far / 2);
  // Its mean square is a third of the band's, give or take its own scatter.
  const own = Math.max(squares - clutter / 3, squares / 4);
  return cut * Math.sqrt(own / Math.max(1, inside - clutter - evidence.geometry.minimalSize));
}

/** Refits to the rows within the cut, and moves the cut to three sigmas, until the rows settle. */
export function settle<H>(
  evidence: Evidence<H>,
  start: BandedFit<H>,
  maxCut = Infinity,
): BandedFit<H> {
  const { floor } = start;
  const counted = (model: H, cut: number): BandedFit<H> & { inliers: number } => {
    return { model, cut, floor, inliers: evidence.count(model, cut) };
  };
  return converge(
    counted(start.model, start.cut),
    MAX_ROUNDS,
    (fit) => {
      if (!(fit.cut <= maxCut)) return null;
      const model = evidence.refit(fit.model, fit.cut) ?? fit.model;
      const sigmas = studentCut(fit.inliers - evidence.geometry.minimalSize);
      return counted(model, Math.max(floor, sigmas * noiseOf(evidence, model, fit.cut)));
    },
    haveSameInliers,
  );
}

/** Grows a trimmed fit, whose `kept` rows are taken for the central half of a structure of `rows`. */
export function grow<H>(
  evidence: Evidence<H>,
  hints: Hints<H>,
  { model, kept, rows }: { model: H; kept: number; rows: number },
  maxCut = Infinity,
): BandedFit<H> {
  const unknowns = evidence.geometry.minimalSize;
  const bias = trimmedDeviation(kept / rows) * rawBias(rows, unknowns);
  const sigmas = Math.min(MAX_FIRST_CUT, studentCut(kept - unknowns));
  const cut = (sigmas * trimmedError(evidence, model, kept)) / bias;
  const floor = hints.floorOf(evidence, model, cut);
  return settle(evidence, { model, cut: Math.max(cut, floor), floor }, maxCut);
}

/** Where the band ends, if it goes on through a long smooth tail. */
export function tailEnd<H>(evidence: Evidence<H>, { model, cut }: BandedFit<H>): number {
  for (; ; cut *= RING) {
    const inside = evidence.count(model, cut);
    const next = evidence.count(model, RING * cut) - inside;
    const near = evidence.count(model, RING * RING * RING * RING * cut) - inside;
    const spared = Math.floor(LOST_SHARE * inside);
    if (near <= spared || near > THINNING * (next - Math.sqrt(next))) return cut;
    if (near - next > spared) continue;
    // Half way to the next row, so that round-off moves neither.
    const last = inside + near - spared;
    return Math.min(
      RING * cut,
      evidence.bandHolding(model, last) / 2 + evidence.bandHolding(model, last + 1) / 2,
    );
  }
}
