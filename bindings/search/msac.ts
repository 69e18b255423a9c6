import type { Random } from "../data/random.js";
import { sliceRows } from "../wasm/columns.js";
import { Evidence } from "./evidence.js";
import type { Estimator, Score, Skip } from "./loop.js";
import { Sampler, subsample } from "./sampling.js";

/** Up to this many rows, scoring them all costs less than shuffling them. */
const MAX_UNSHUFFLED_ROWS = 512;
const PROBE_ROWS = 4096;
const PROBE_ROWS_PER_UNKNOWN = 32;
const FIRST_STAGE_ROWS = 32;
/** A model that would win is abandoned at a stage about once in a thousand times. */
const ABANDON_SIGMAS = 3;
/** With this many inliers, the probe tells a model's support to within 6%. */
const RELIABLE_INLIERS = 256;
/** Before this many trials, a weak model is not worth a pass over all the rows. */
const TRIALS_BEFORE_FULL_PASSES = 500;
/** The full passes for models that the probe cannot tell from the best, until that gains this much. */
const DOUBTFUL_PASSES = 64;
const BREAKTHROUGH = 1.25;
const YIELD_SAMPLES = 16;

/**
 * Scores by truncated squares (Torr and Zisserman, 2000): a row gains 1 - (residual / threshold)².
 * On large data a shuffled probe stands in for the rows, and most hypotheses see only its start
 * (as in Matas and Chum, 2005).
 */
export class MsacEstimator<H> implements Estimator<H> {
  readonly rows: number;
  readonly probe: Evidence<H>;
  readonly skip?: Skip;
  private readonly sampler: Sampler<H>;
  protected trials = 0;
  private doubt = { toBeat: 0, passes: 0 };

  constructor(
    readonly all: Evidence<H>,
    readonly threshold: number,
    readonly sampleSize: number,
    private readonly random: Random,
  ) {
    const { scratch, geometry, data, rows } = all;
    const probeRows = Math.min(rows, Math.max(PROBE_ROWS, PROBE_ROWS_PER_UNKNOWN * sampleSize));
    this.rows = rows;
    this.sampler = new Sampler(all, sampleSize, random);
    this.probe =
      all.weights || rows <= MAX_UNSHUFFLED_ROWS
        ? all
        : new Evidence(scratch, geometry, subsample(scratch, data, probeRows, random));
    this.skip = this.skipInKernel();
  }

  hypothesise(): readonly H[] {
    this.trials++;
    return this.sampler.hypothesise();
  }

  private skipInKernel(): Skip | undefined {
    const { all, probe, threshold, random } = this;
    const { geometry, data, weights } = all;
    const skip = geometry.skip?.bind(geometry);
    if (!skip || weights || this.sampleSize > geometry.minimalSize) return;
    // On a probe, these rows are a stage of `score`, which would give up at the same gain.
    const stage = sliceRows(probe.data, 0, Math.min(probe.rows, MAX_UNSHUFFLED_ROWS));
    return (toBeat, most) => {
      const expected = toBeat * stage.rows;
      const least = probe === all ? expected : expected - ABANDON_SIGMAS * Math.sqrt(expected);
      const skipped = skip(data, stage, threshold, least, most, random);
      this.trials += skipped.trials;
      return skipped;
    };
  }

  score(model: H, toBeat: number): Score | null {
    const { probe, threshold } = this;
    if (probe === this.all) {
      const ceiling =
        toBeat > 0 ? probe.geometry.countWithin?.(model, probe.data, threshold) : undefined;
      return ceiling !== undefined && ceiling < toBeat * probe.rows ? null : this.scoreAll(model);
    }

    // A row's gain lies in [0, 1], so the variance of their sum is at most its mean.
    for (let seen = FIRST_STAGE_ROWS; ; seen *= 4) {
      const rows = Math.min(seen, probe.rows);
      const { inside, squares } = probe.tally(model, threshold, rows);
      const gain = inside - squares;
      if (gain + ABANDON_SIGMAS * Math.sqrt(toBeat * rows) < toBeat * rows) return null;
      if (rows < probe.rows) continue;
      if (this.isReliable(inside)) return { gain: gain / rows, support: inside / rows };
      if (this.trials >= TRIALS_BEFORE_FULL_PASSES) {
        return this.deservesFullPass(gain, toBeat) ? this.scoreAll(model) : null;
      }
      // Discounted, so that luck in the probe never outranks a later, exact score.
      const discount = gain / (gain + 2 * ABANDON_SIGMAS * Math.sqrt(gain) + 1);
      return {
        gain: (discount * gain + 1 / this.rows) / rows,
        support: (discount * inside) / rows,
      };
    }
  }

  refine(model: H, widen: number, limit: number): H | null {
    const band = widen * this.threshold;
    const needsAll =
      this.trials >= TRIALS_BEFORE_FULL_PASSES && !this.isReliable(this.probe.count(model, band));
    return (needsAll ? this.all : this.probe).refit(model, band, limit, this.random);
  }

  cleanYield(model: H): number {
    const { all, sampler, threshold } = this;
    const inliers = all.list(model, threshold);
    if (inliers < this.sampleSize) return 0;
    let fitted = 0;
    for (let i = 0; i < YIELD_SAMPLES; i++) {
      if (sampler.hypothesiseAmong(all.listed, inliers).length > 0) fitted++;
    }
    return fitted / YIELD_SAMPLES;
  }

  rivals(model: H): H[] | undefined {
    return this.all.geometry.rivals?.(this.all, model, this.threshold, this.random);
  }

  /** In pure noise every model is nearly as good as the best, so doubt only goes so far. */
  private deservesFullPass(probeGain: number, toBeat: number): boolean {
    if (toBeat > BREAKTHROUGH * this.doubt.toBeat) this.doubt = { toBeat, passes: DOUBTFUL_PASSES };
    const expected = toBeat * this.probe.rows;
    return probeGain >= expected + ABANDON_SIGMAS * Math.sqrt(expected) || this.doubt.passes-- > 0;
  }

  private isReliable(probeInliers: number): boolean {
    return this.probe.rows === this.rows || probeInliers >= RELIABLE_INLIERS + this.sampleSize;
  }

  private scoreAll(model: H): Score {
    const { all, threshold } = this;
    const { totalWeight } = this.sampler;
    const { inside, squares } = all.tally(model, threshold);
    // One heavy row must not end the search, so support is by rows where that is less.
    const rowShare = all.weights ? all.count(model, threshold) / all.rows : 1;
    return {
      gain: (inside - squares) / totalWeight,
      support: Math.min(inside / totalWeight, rowShare),
    };
  }
}
