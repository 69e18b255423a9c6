// The band of a fit that judges rows: a row is an inlier when |residual| <= the band's width there.
import { judgeRows } from "../data/rows.js";
import type { Verdict } from "../data/types.js";
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import type { Columns } from "../wasm/columns.js";
import { LINEAR } from "../wasm/generated/linear.js";
import { withScratch, type Pointer } from "../wasm/scratch.js";
import type { Problem } from "./problem.js";

export interface Band {
  /** Its width, or its typical width if that varies. */
  readonly threshold: number;
  /** None, or ascending predictions and then the width at each. */
  readonly knots: readonly number[];
}

export interface BandedModel {
  readonly model: LinearModel;
  readonly band: Band;
}

/** Noise near the end of float64 can overflow a width, which then holds every finite residual. */
export function makeBand(threshold: number, knots: readonly number[] = []): Band {
  const bound = (value: number): number => (value < Infinity ? value : Number.MAX_VALUE);
  return { threshold: bound(threshold), knots: knots.map(bound) };
}

/** Writes the band's width at each row of X. */
export function writeWidths({ model, band }: BandedModel, X: Columns, out: Pointer): void {
  const { pointer, stride, rows } = X;
  const { threshold, knots } = band;
  withScratch((scratch) => {
    if (knots.length === 0) return void scratch.f64(out, rows).fill(threshold);
    const { linearPredictions, bandWidths } = scratch.use(LINEAR);
    const predictions = scratch.reserveF64(rows);
    linearPredictions(
      scratch.pushNumbers(model),
      pointer,
      stride,
      model.length >> 1,
      rows,
      predictions,
    );
    bandWidths(scratch.pushNumbers(knots), knots.length >> 1, predictions, rows, out);
  });
}

/** Writes |residual| over the band's width, for each row of X and y. */
export function writeScores(fit: BandedModel, data: Columns, out: Pointer): void {
  const { pointer, stride, rows } = data;
  const { model } = fit;
  withScratch((scratch) => {
    const { linearResiduals, divideByWidths } = scratch.use(LINEAR);
    const widths = scratch.reserveF64(rows);
    writeWidths(fit, data, widths);
    linearResiduals(scratch.pushNumbers(model), pointer, stride, model.length >> 1, rows, out);
    divideByWidths(out, widths, rows);
  });
}

/** The verdict on every input row, those of weight 0 included. */
export function judge({ judged, dropped }: Problem, { all }: Context, fit: BandedModel): Verdict {
  const { scratch } = all;
  const { threshold, knots } = fit.band;
  if (judged === all.data && knots.length === 0) {
    return judgeRows(scratch, all.residuals(fit.model), all.rows, threshold, dropped);
  }
  const scores = scratch.reserveF64(judged.rows);
  writeScores(fit, judged, scores);
  return { ...judgeRows(scratch, scores, judged.rows, 1, dropped), threshold };
}
