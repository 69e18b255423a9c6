import type { Column } from "../wasm/columns.js";
import type { Scratch } from "../wasm/scratch.js";
import { judgeRows, readValues } from "./rows.js";
import type { Verdict } from "./types.js";

/** A verdict with its scores. A row is an outlier when its score exceeds `threshold`. */
export interface Detection<Kind extends string = string> extends Verdict {
  /** The name of the function that made this result, or its model. */
  readonly kind: Kind;
  /** Higher is more outlying; `NaN` for a dropped row. */
  readonly scores: Float64Array<ArrayBuffer>;
}

export type Judged = Omit<Detection, "kind">;

/** The detection of complete rows whose scores are in Wasm memory. */
export function judgeScores(
  scratch: Scratch,
  { pointer, rows }: Column,
  threshold: number,
  dropped: number[],
): Judged {
  const scores = readValues(scratch, { pointer, rows }, dropped);
  return Object.assign(judgeRows(scratch, pointer, rows, threshold, dropped), { scores });
}

/** The detection of scores that are in JavaScript memory, with NaN for a dropped row. */
export function judgeEach(scores: Float64Array<ArrayBuffer>, threshold: number): Judged {
  const inlierMask = new Uint8Array(scores.length);
  const [outliers, dropped]: number[][] = [[], []];
  for (let row = 0; row < scores.length; row++) {
    if (scores[row] <= threshold) inlierMask[row] = 1;
    else (scores[row] > threshold ? outliers : dropped).push(row);
  }
  return { inlierMask, outliers, dropped, threshold, scores };
}
