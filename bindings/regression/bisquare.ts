// Tukey's bisquare loss: as a scale to minimise (Rousseeuw and Yohai, 1984), and as an M-estimate.
import type { Context, LinearEvidence } from "../geometry/linear/context.js";
import type { LinearGeometry } from "../geometry/linear/linear-geometry.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { NARROWEST_BAND } from "../search/evidence.js";
import type { Estimator, Score } from "../search/loop.js";
import { Sampler } from "../search/sampling.js";
import { halfOf } from "../search/trimmed.js";
import { BISQUARE } from "../wasm/generated/bisquare.js";
import type { Pointer } from "../wasm/scratch.js";

/** In scales: the cut at which the loss averages a half on normal noise. */
export const S_CUT = 1.54764;
/** The cut that is 95% efficient on normal noise. */
export const M_CUT = 4.685061;
const MAX_SCALE_ROUNDS = 200;
const SCALE_TOLERANCE = 1e-7;
/** On so many random rows, a model that could win has this mean loss less than once in a thousand. */
const PREVIEW = { rows: 128, loss: 0.65 };

/** The bisquare loss of models on a set of rows. */
export class Bisquare {
  private readonly sums: Pointer;
  private readonly weights: Pointer;

  constructor(
    private readonly linear: LinearGeometry,
    readonly evidence: LinearEvidence,
  ) {
    this.sums = evidence.scratch.reserveF64(2);
    this.weights = evidence.scratch.reserveF64(evidence.rows);
  }

  /** The total loss of the first `rows`, and how fast that falls with the logarithm of the cut. */
  loss(model: LinearModel, cut: number, rows = this.evidence.rows): [loss: number, slope: number] {
    const { evidence, sums } = this;
    const { scratch, weights } = evidence;
    scratch.use(BISQUARE).bisquareLoss(evidence.residuals(model, rows), weights, rows, cut, sums);
    return [scratch.getF64(sums, 0), scratch.getF64(sums, 1)];
  }

  /** One step of reweighted least squares, which never raises the loss. */
  step(model: LinearModel, cut: number): LinearModel {
    const { evidence, weights } = this;
    const { scratch, data, rows, listed } = evidence;
    const { bisquareWeights } = scratch.use(BISQUARE);
    bisquareWeights(evidence.residuals(model), evidence.weights, rows, cut, weights);
    const count = evidence.list(model, cut);
    return count > 0 ? this.linear.solver.fit(data, listed, count, weights) : model;
  }
}

/** A model's gain is the reciprocal of its scale, as in FAST-S (Salibian-Barrera and Yohai, 2006). */
export class SEstimator implements Estimator<LinearModel> {
  readonly rows: number;
  readonly sampleSize: number;
  private readonly sampler: Sampler<LinearModel>;
  private readonly bisquare: Bisquare;
  /** The total loss that defines the scale. */
  private readonly target: number;
  /** Whether the rows are a sample, and so in random order. */
  private readonly isShuffled: boolean;
  private last?: { readonly model: LinearModel; readonly scale: number };

  /** `unknowns` counts the independent columns, with the intercept's. */
  constructor({ all, linear, random }: Context, evidence: LinearEvidence, unknowns: number) {
    this.rows = evidence.rows;
    this.isShuffled = evidence.rows < all.rows;
    this.sampleSize = linear.minimalSize;
    this.sampler = new Sampler(evidence, this.sampleSize, random);
    this.bisquare = new Bisquare(linear, evidence);
    this.target = (this.sampler.totalWeight * (1 - unknowns / this.rows)) / 2;
  }

  hypothesise(): readonly LinearModel[] {
    return this.sampler.hypothesise();
  }

  score(model: LinearModel, toBeat: number): Score | null {
    if (toBeat > 0 && !this.hasScaleUnder(model, 1 / toBeat)) return null;
    return { gain: 1 / this.scaleOf(model), support: 0.5 };
  }

  refine(model: LinearModel): LinearModel {
    return this.bisquare.step(model, S_CUT * this.scaleOf(model));
  }

  /** A good `guess` saves time. */
  scaleOf(model: LinearModel, guess = this.last?.scale): number {
    if (model !== this.last?.model)
      this.last = { model, scale: this.solveCut(model, guess) / S_CUT };
    return this.last.scale;
  }

  private hasScaleUnder(model: LinearModel, scale: number): boolean {
    const loss = (rows: number): number => this.bisquare.loss(model, S_CUT * scale, rows)[0];
    if (this.isShuffled && loss(PREVIEW.rows) > PREVIEW.loss * PREVIEW.rows) return false;
    return loss(this.rows) < this.target;
  }

  /** Newton's method, which falls back on halving a bracket where the loss is flat. */
  private solveCut(model: LinearModel, scale?: number): number {
    const { bisquare, target } = this;
    const { evidence } = bisquare;
    let [low, high] = [NARROWEST_BAND, 1 / NARROWEST_BAND];
    const guess = S_CUT * (scale ?? evidence.bandHolding(model, halfOf(evidence)));
    let cut = Math.min(high, Math.max(low, guess));
    for (let round = 0; round < MAX_SCALE_ROUNDS; round++) {
      const [loss, slope] = bisquare.loss(model, cut);
      if (loss > target) low = cut;
      else high = cut;
      const newton = cut * (1 + (loss - target) / slope);
      const next = newton >= low && newton <= high ? newton : Math.sqrt(low) * Math.sqrt(high);
      if (Math.abs(next - cut) <= SCALE_TOLERANCE * cut) return next;
      cut = next;
    }
    return cut;
  }
}
