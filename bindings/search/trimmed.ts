// Least trimmed squares on the consensus loop: FAST-LTS (Rousseeuw and Van Driessen, 2006).
import type { Random } from "../data/random.js";
import { trimmedDeviation } from "../stats/distributions.js";
import { sliceColumns } from "../wasm/columns.js";
import { Evidence, NARROWEST_BAND } from "./evidence.js";
import type { Effort, Estimator, Score } from "./loop.js";
import { Sampler, subsample } from "./sampling.js";

const SEARCH_ROWS = 1024;
export const SEARCH_ROWS_PER_UNKNOWN = 24;
/** No set of as many rows as unknowns holds more than this share of a weighted search. */
const MAX_EXACT_FIT_SHARE = 0.25;
const CAP_ROUNDS = 50;
/** The edge of the kept rows over their root mean square, for any flat-topped noise: about √3. */
const EDGE_RATIO = 1.75;
/** Three standard deviations, over the root mean square of the central half. */
const SUPPORT_RATIO = 8;
const MAX_TRIALS = 1000;
const TRIAL_WORK = 1e6;

/** Concentrates each record, until it gains little. */
export const CONCENTRATE_RECORDS: Effort = {
  trigger: 1,
  widenings: [],
  tolerance: 0.05,
  resamples: 0,
  refitRows: Infinity,
};

/** How many samples to try when there is no telling how many are needed: fewer, if each is costly. */
export function affordableTrials(sampleSize: number, most = MAX_TRIALS): number {
  return Math.min(most, Math.ceil(TRIAL_WORK / (sampleSize * sampleSize)));
}

/** The trimming with the highest breakdown point. */
export function halfOf<H>({ rows, geometry }: Evidence<H>): number {
  return Math.min(rows, (rows + geometry.minimalSize + 1) >> 1);
}

/** The root mean square of the `kept` smallest residuals. */
export function trimmedError<H>(evidence: Evidence<H>, model: H, kept: number): number {
  const edge = evidence.bandHolding(model, kept);
  return errorBound(evidence, model, kept, edge);
}

/**
 * A lower bound on the trimmed error that takes no selection: it counts the rows that `band` lacks
 * or has over at its edge. It is exact when the band ends at the last kept row.
 */
function errorBound<H>(evidence: Evidence<H>, model: H, kept: number, band: number): number {
  if (band === Infinity) return band;
  if (band < NARROWEST_BAND) return NARROWEST_BAND;
  const { inside, squares } = evidence.tally(model, band, evidence.rows, 0);
  return Math.max(NARROWEST_BAND, band * Math.sqrt(Math.max(0, squares + (kept - inside)) / kept));
}

/** The noise's standard deviation, if it is normal and the `kept` rows are its centre. */
export function trimmedScale<H>(evidence: Evidence<H>, model: H, kept: number): number {
  return trimmedError(evidence, model, kept) / trimmedDeviation(kept / evidence.rows);
}

/** A model's gain is the reciprocal of its trimmed error, and a refit is a concentration step. */
export class TrimmedEstimator<H> implements Estimator<H> {
  readonly rows: number;
  private readonly sampler: Sampler<H>;
  private scored: H | null = null;
  private scoredEdge = 0;

  /** The search stops as for a model with `support`, if given, and else with what each model has. */
  constructor(
    private readonly evidence: Evidence<H>,
    private readonly kept: number,
    readonly sampleSize: number,
    random: Random,
    private readonly support?: number,
  ) {
    this.rows = evidence.rows;
    this.sampler = new Sampler(evidence, sampleSize, random);
  }

  hypothesise(): readonly H[] {
    return this.sampler.hypothesise();
  }

  score(model: H, toBeat: number): Score | null {
    const { evidence, kept, rows } = this;
    if (toBeat > 0 && errorBound(evidence, model, kept, EDGE_RATIO / toBeat) * toBeat >= 1) {
      return null;
    }
    const error = errorBound(evidence, model, kept, this.edgeOf(model));
    const support =
      this.support ?? Math.max(kept, evidence.count(model, SUPPORT_RATIO * error)) / rows;
    return { gain: 1 / error, support };
  }

  refine(model: H, widen: number): H | null {
    return this.evidence.refit(model, widen * this.edgeOf(model));
  }

  private edgeOf(model: H): number {
    if (model !== this.scored) this.scoredEdge = this.evidence.bandHolding(model, this.kept);
    this.scored = model;
    return this.scoredEdge;
  }
}

/** Lowers the heaviest weights, which would otherwise make an exact fit look like a majority. */
export function capWeights(weights: Float64Array, unknowns: number): Float64Array {
  let cap = Infinity;
  for (let round = 0; round < CAP_ROUNDS; round++) {
    let total = 0;
    for (let i = 0; i < weights.length; i++) total += Math.min(weights[i], cap);
    const next = (total * MAX_EXACT_FIT_SHARE) / unknowns;
    if (next >= cap) break;
    cap = next;
  }
  return weights.map((weight) => Math.min(weight, cap));
}

/** The rows that a trimmed search runs on: all, or a subsample in which weights, the last column, are repeats. */
export function searchRows<H>(
  all: Evidence<H>,
  sampleSize: number,
  random: Random,
  least = SEARCH_ROWS,
): Evidence<H> {
  const { scratch, geometry, data, rows, weights } = all;
  const count = Math.min(rows, Math.max(least, SEARCH_ROWS_PER_UNKNOWN * sampleSize));
  if (count === rows && !weights) return all;
  const capped = weights ? capWeights(scratch.f64(weights, rows), geometry.minimalSize) : undefined;
  const unweighted = sliceColumns(data, 0, weights ? data.cols - 1 : data.cols);
  return new Evidence(scratch, geometry, subsample(scratch, unweighted, count, random, capped));
}
