// Sampling the best-scored rows first, after PROSAC (Chum and Matas, 2005). That search runs before
// the plain one and apart from it, so scores that mean nothing leave the plain one as it was.
import { Random } from "../data/random.js";
import { surprise } from "../stats/significance.js";
import { leastHolding } from "../stats/summaries.js";
import { gatherRows, listAllRows, type Columns } from "../wasm/columns.js";
import { exp, log, logChoose } from "../wasm/math.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";
import { Evidence } from "./evidence.js";
import { findConsensus, type Outcome, type Score } from "./loop.js";
import { MsacEstimator } from "./msac.js";
import { Sampler } from "./sampling.js";
import { gainOf, type Finder } from "./search.js";
import { chanceOfClean, trialsNeeded } from "./stopping.js";

const RANKED_ROWS = 4096;
/** Whichever search is in the lead, the other draws this share of the samples that a plain one needs. */
const SHARE = 1 / 4;
/** Repeated texture can score best of all, so plain samples look for a far larger consensus. */
const MAX_CHECKING_TRIALS = 1000;
/** A model with this many times another's gain is not just a luckier fit of the same rows. */
const CLEAR_LEAD = 1.1;
const FALSE_ALARMS = 0.01;

/** A copy of the best rows, the best first. Ties are in random order. */
function bestRows(scratch: Scratch, data: Columns, quality: Pointer, random: Random): Columns {
  const count = Math.min(data.rows, RANKED_ROWS);
  const least = leastHolding(scratch, { pointer: quality, rows: data.rows }, data.rows - count + 1);
  const list = listAllRows(scratch, data.rows);
  const scores = scratch.f64(quality, data.rows);
  const best = scratch.i32(list, data.rows).filter((row) => scores[row] >= least);
  random.shuffle(best);
  scratch.i32(list, best.length).set(best.sort((a, b) => scores[b] - scores[a]));
  return gatherRows(scratch, data, list, count);
}

/** Samples the best few rows, then twice as many, and so on up to all of them, round and round. */
class RankedEstimator<H> extends MsacEstimator<H> {
  private readonly top: Evidence<H>;
  private readonly topSampler: Sampler<H>;
  private readonly sizes: number[] = [];

  constructor(
    all: Evidence<H>,
    best: Columns,
    threshold: number,
    sampleSize: number,
    random: Random,
  ) {
    super(all, threshold, sampleSize, random);
    this.top = new Evidence(all.scratch, all.geometry, best);
    this.topSampler = new Sampler(this.top, sampleSize, random);
    for (let size = 2 * sampleSize; size < best.rows; size *= 2) this.sizes.push(size);
  }

  override hypothesise(): readonly H[] {
    const size = this.sizes[this.trials % (this.sizes.length + 1)];
    if (!size) return super.hypothesise();
    this.trials++;
    return this.topSampler.hypothesise(size);
  }

  /** A kernel would draw from all the rows. */
  override readonly skip = undefined;

  /** Its support is that at which plain samples would be clean as often. */
  override score(model: H, toBeat: number): Score | null {
    const score = super.score(model, toBeat);
    if (!score || score.gain <= toBeat) return score;
    const chance = Math.max(this.chanceByRank(model), chanceOfClean(score.support, this) / SHARE);
    return { gain: score.gain, support: Math.min(1, exp(log(chance) / this.sampleSize)) };
  }

  /** They are compared by their true support, so they wait for the plain search. */
  override rivals(): undefined {}

  supportOf(model: H): number {
    return this.probe.count(model, this.threshold) / this.probe.rows;
  }

  /** Whether it is the scores that end the search for this model. */
  isFavoured(model: H): boolean {
    return this.chanceByRank(model) > chanceOfClean(this.supportOf(model), this) / SHARE;
  }

  /** The share of samples that are clean because the best rows favour the model beyond luck. */
  private chanceByRank(model: H): number {
    const { top, sizes, threshold, sampleSize } = this;
    const support = this.supportOf(model);
    let chance = 0;
    for (const rows of sizes) {
      const inside = top.scratch.kernels.countInBand(top.residuals(model), rows, threshold);
      const evidence = surprise(inside - sampleSize, rows - sampleSize, support);
      if (evidence < logChoose(rows, sampleSize) - log(FALSE_ALARMS)) continue;
      chance += chanceOfClean(inside / rows, { rows, sampleSize });
    }
    return chance / (sizes.length + 1);
  }
}

/** A search that looks among the rows of `data` with the highest `quality` first. */
export function rankedFinder<H>(
  scratch: Scratch,
  data: Columns,
  quality: Pointer,
  seed: number,
): Finder<H> {
  const random = new Random(-1 - seed);
  const best = bestRows(scratch, data, quality, random);
  return (plain, options) => {
    const { all, threshold, sampleSize } = plain;
    const { confidence, maxTrials, onProgress, starts = [] } = options;
    const ranked = new RankedEstimator(all, best, threshold, sampleSize, random);
    const first = findConsensus(ranked, {
      ...options,
      maxTrials: Math.floor(SHARE * maxTrials),
      starts: [],
    });

    let { trials } = first;
    const search = (most: number, from: readonly H[]): Outcome<H> => {
      const before = trials;
      const outcome = findConsensus(plain, {
        ...options,
        maxTrials: Math.min(most, maxTrials - before),
        starts: from,
        onProgress: onProgress && ((done, total) => onProgress(before + done, before + total)),
      });
      return { ...outcome, trials: (trials += outcome.trials) };
    };
    const gain = ({ best }: Outcome<H>): number => (best ? gainOf(all, best.model, threshold) : 0);

    if (!first.best) return search(maxTrials, starts);
    const { model } = first.best;
    if (first.confidenceReached < confidence || !ranked.isFavoured(model)) {
      const found = search(maxTrials, starts);
      if (gain(first) <= CLEAR_LEAD * gain(found)) return found;
      return { ...search(0, [model]), confidenceReached: found.confidenceReached };
    }
    const needed = trialsNeeded(confidence, ranked.supportOf(model), plain);
    const checked = search(Math.min(Math.ceil(SHARE * needed), MAX_CHECKING_TRIALS), [
      model,
      ...starts,
    ]);
    return checked.best && gain(checked) > CLEAR_LEAD * gain(first)
      ? search(maxTrials, [checked.best.model])
      : { ...checked, confidenceReached: first.confidenceReached };
  };
}
