import { zForChance } from "../../stats/normal.js";
import { ROUNDING } from "../../stats/summaries.js";
import { fitTail, sortedSample, valueAt } from "../../stats/tail.js";
import type { Column } from "../../wasm/columns.js";
import { exp, log } from "../../wasm/math.js";
import type { Scratch } from "../../wasm/scratch.js";
import { CUT_Z } from "../cut.js";

/** Gross rows need room above the cut. */
const HIGHEST_CUT = 0.95;

/** Scores crowd towards 1, so their tail is measured on the logarithm of the mean path's length. */
const toShortness = (score: number): number => -log(-log(score));
const toScore = (shortness: number): number => exp(-exp(-shortness));

/** The tail model's cut of the scores of rows with no gross value. About one clean row passes it, or none. */
export function defaultCut(scratch: Scratch, scores: Column): number {
  const tail = fitTail(sortedSample(scratch, scores).map(toShortness), 0);
  const z = Math.max(CUT_Z, zForChance(1 / scores.rows));
  return Math.min(toScore(valueAt(tail, z)) * (1 + ROUNDING), HIGHEST_CUT);
}
