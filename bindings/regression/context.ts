import { Evidence } from "../consensus/evidence.js";
import { acceptingOnly, type Geometry } from "../consensus/geometry.js";
import { Random } from "../data/random.js";
import { judgeRows } from "../data/rows.js";
import type { Verdict } from "../data/types.js";
import type { Scratch } from "../wasm/scratch.js";
import type { LinearModel } from "./linear-fit.js";
import { LinearGeometry } from "./linear-geometry.js";
import type { Problem } from "./problem.js";

export type LinearEvidence = Evidence<LinearModel>;

/** What the steps of one robust regression share. */
export interface Context {
  readonly linear: LinearGeometry;
  /** Whether the user allows a model. The evidence's geometry gives no others. */
  readonly accept: (model: LinearModel) => boolean;
  readonly all: LinearEvidence;
  readonly random: Random;
}

export function createContext(
  scratch: Scratch,
  { cols, fitIntercept, data, weights }: Problem,
  seed = 0,
  accept?: (model: LinearModel) => boolean,
): Context {
  const random = new Random(seed);
  const linear = new LinearGeometry(scratch, cols, fitIntercept, random);
  const geometry: Geometry<LinearModel> = accept ? acceptingOnly(linear, accept) : linear;
  const all = new Evidence(scratch, geometry, data, weights);
  return { linear, accept: accept ?? (() => true), all, random };
}

/** The verdict on every input row, those of weight 0 included. */
export function judge(
  problem: Problem,
  { all }: Context,
  model: LinearModel,
  threshold: number,
): Verdict {
  const { scratch, geometry } = all;
  const { judged, dropped } = problem;
  const evidence = judged === all.data ? all : new Evidence(scratch, geometry, judged);
  return judgeRows(scratch, evidence.residuals(model), judged.rows, threshold, dropped);
}

/** The standard deviation of the residuals within `band`, less the fit's degrees of freedom. */
export function noiseWithin(evidence: LinearEvidence, model: LinearModel, band: number): number {
  const { inside, squares } = evidence.tally(model, band, evidence.rows, 0);
  const freedom = inside - evidence.geometry.minimalSize;
  return freedom > 0 ? band * Math.sqrt(squares / freedom) : 0;
}
