// Noise that grows or shrinks along the fit. The inliers are cut into stretches by their predictions,
// and each stretch's mean absolute residual is a knot of the band.
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import type { Geometry } from "../search/geometry.js";
import type { BandedFit } from "../search/grow.js";
import { scatteredIndex } from "../stats/scatter.js";
import { isClear } from "../stats/student.js";
import { columnPointer, gatherRows, type Columns } from "../wasm/columns.js";
import { LINEAR } from "../wasm/generated/linear.js";
import { withScratch, type Pointer } from "../wasm/scratch.js";
import { writeScores, writeWidths, type BandedModel } from "./band.js";

interface Stretch {
  rows: number;
  /** The mean prediction. */
  place: number;
  /** Sums over its rows, in units of the cut. */
  residuals: number;
  distances: number;
  squares: number;
}

const MAX_SAMPLED_ROWS = 4096;
/** n rows make √n / 4 stretches, so it takes this many to make two. */
const MIN_ROWS = 36;
/** The noisiest stretch must be this many times as noisy as the quietest. */
const MIN_CONTRAST = 1.5;
/** A stretch of exact rows would otherwise take all the weight. */
const NARROWEST_SHARE = 0.01;
/** Three standard deviations of normal noise, in mean absolute deviations. */
const CUT_PER_DISTANCE = 3.76;

/** Stretches with about equally many of the `count` rows listed. */
function stretchesOf(
  { all, linear }: Context,
  model: LinearModel,
  unit: number,
  rows: Pointer,
  count: number,
): Stretch[] {
  return withScratch((scratch) => {
    const size = Math.min(count, MAX_SAMPLED_ROWS);
    const picked = scratch.reserveI32(size);
    const { heapI32 } = scratch;
    for (let i = 0; i < size; i++)
      heapI32[(picked >>> 2) + i] = heapI32[(rows >>> 2) + scatteredIndex(i, size, count)];
    const sample = gatherRows(scratch, all.data, picked, size);
    const fitted = { pointer: scratch.reserveF64(size), rows: size };
    linear.predictions(model, sample, fitted.pointer);
    if (!scratch.kernels.allFinite(fitted.pointer, 0, size, 1)) return [];
    // The rows choose the direction, so that negating y moves no row to another stretch.
    const along = scratch.f64(fitted.pointer, size);
    const sign = (along.find((value) => value !== along[0]) ?? 0) < along[0] ? -1 : 1;
    for (let i = 0; i < size; i++) along[i] *= sign;

    const parts = Math.ceil(Math.sqrt(size) / 4 - 0.5);
    const ends: number[] = [];
    const stretches: Stretch[] = [];
    // A selection leaves the larger values after it, so the next looks only among those.
    const ranked = scratch.reserveF64(size);
    scratch.heapU8.copyWithin(ranked, fitted.pointer, fitted.pointer + 8 * size);
    for (let part = 1, done = 0; part <= parts; part++) {
      const end = Math.ceil((part * size) / parts);
      if (part < parts)
        ends.push(scratch.kernels.selectInPlace(ranked + 8 * done, size - done, end - done - 1));
      done = end;
      stretches.push({ rows: 0, place: 0, residuals: 0, distances: 0, squares: 0 });
    }
    const predictions = scratch.f64(fitted.pointer, size);
    const y = scratch.f64(columnPointer(sample, linear.cols), size);
    for (let i = 0; i < size; i++) {
      let part = 0;
      for (let k = 0; k < ends.length; k++) part += Number(predictions[i] > ends[k]);
      const stretch = stretches[part];
      const residual = (y[i] - sign * predictions[i]) / unit;
      stretch.rows++;
      stretch.place += (sign * predictions[i]) / size;
      stretch.residuals += residual;
      stretch.distances += Math.abs(residual);
      stretch.squares += residual * residual;
    }
    if (sign < 0) stretches.reverse();
    for (const stretch of stretches) stretch.place *= size / stretch.rows;
    // Tied predictions can leave a stretch too few rows to measure.
    return stretches.filter((stretch) => 3 * parts * stretch.rows >= size);
  });
}

const sumOver = (stretches: Stretch[], term: (stretch: Stretch) => number): number =>
  stretches.reduce((sum, stretch) => sum + term(stretch), 0);

/** The cut that each stretch calls for, in units of `cut`. */
const cutsOf = (stretches: Stretch[], { cut, floor }: BandedFit<LinearModel>): number[] =>
  stretches.map(({ rows, distances }) =>
    Math.max((CUT_PER_DISTANCE * distances) / rows, floor / cut),
  );

/** Whether the noise within the cut clearly changes along the fit, by Levene's test and in size. */
export function isUneven(context: Context, fit: BandedFit<LinearModel>): boolean {
  const { all } = context;
  const count = all.list(fit.model, fit.cut);
  if (count <= MIN_ROWS) return false;
  const stretches = stretchesOf(context, fit.model, fit.cut, all.listed, count);
  const cuts = cutsOf(stretches, fit);
  if (!(Math.max(...cuts) > MIN_CONTRAST * Math.min(...cuts))) return false;

  const rows = sumOver(stretches, (stretch) => stretch.rows);
  const total = sumOver(stretches, ({ distances }) => distances);
  const explained = sumOver(stretches, ({ rows, distances }) => (distances * distances) / rows);
  const [between, within] = [stretches.length - 1, rows - stretches.length];
  const scatter = Math.max(0, sumOver(stretches, ({ squares }) => squares) - explained) / within;
  return isClear((explained - (total * total) / rows) / between / scatter, between, within);
}

/**
 * Linear models with a band of typical width 1. A residual is in units of that band, so the steps of
 * the automatic threshold work on these as on any geometry.
 */
export class UnevenGeometry implements Geometry<BandedModel> {
  readonly minimalSize: number;
  private readonly weights: Pointer;

  /** `even` is the fit at one cut. If `isFixed`, only its band changes. */
  constructor(
    private readonly context: Context,
    private readonly even: BandedFit<LinearModel>,
    private readonly isFixed: boolean,
  ) {
    this.minimalSize = context.linear.minimalSize;
    this.weights = context.all.scratch.reserveF64(context.all.rows);
  }

  solve(): BandedModel[] {
    return [];
  }

  residuals(fit: BandedModel, data: Columns, out: Pointer): void {
    writeScores(fit, data, out);
  }

  /** Refits with each row weighted by its own noise, and measures the noise again. */
  refit(data: Columns, rows: Pointer, count: number, start: BandedModel): BandedModel | null {
    const { all, linear, accept } = this.context;
    const { weights } = this;
    const before = this.measure(start.model, rows, count);
    if (!before || this.isFixed) return before;
    writeWidths(before, data, weights);
    all.scratch.use(LINEAR).invertVariances(weights, all.weights, data.rows, before.misfit);
    const model = linear.solver.fit(data, rows, count, weights);
    return (accept(model) && this.measure(model, rows, count)) || before;
  }

  private measure(
    model: LinearModel,
    rows: Pointer,
    count: number,
  ): (BandedModel & { misfit: number }) | null {
    const stretches = stretchesOf(this.context, model, this.even.cut, rows, count);
    const places = stretches.map((stretch) => stretch.place);
    // Round-off alone can part predictions whose means it then puts out of order.
    if (places.length < 2 || places.some((place, i) => place <= places[i - 1])) return null;
    const cuts = cutsOf(stretches, this.even);
    const sorted = [...cuts].sort((a, b) => a - b);
    const typical = (sorted[(cuts.length - 1) >> 1] + sorted[cuts.length >> 1]) / 2;
    const widths = cuts.map((cut) => Math.max(cut / typical, NARROWEST_SHARE));

    // Where the line itself is wrong, weights would only choose which end of the data to fit. So
    // every row's variance includes the misfit that the stretches show.
    const misfit = sumOver(stretches, ({ rows, residuals, squares }) => {
      const bias = Math.max(0, Math.abs(residuals) - 3 * Math.sqrt(squares)) / rows;
      const width = (CUT_PER_DISTANCE * bias) / typical;
      return width * width;
    });
    return { model, band: { threshold: 1, knots: [...places, ...widths] }, misfit };
  }
}
