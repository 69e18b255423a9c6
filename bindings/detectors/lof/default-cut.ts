import { fitTail, sortedSample, valueAt, widthAt } from "../../stats/tail.js";
import { lengthOf } from "../../stats/vectors.js";
import type { Column } from "../../wasm/columns.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import { TAIL_Z } from "../cut.js";
import type { IndexSize } from "./point-index.js";

/** With short tails the cut is 1 + this / √dimension: factors crowd closer to 1 in more dimensions. */
const CUT_WIDTH = 1.3;
/** That cut is rounded to this many parts, so that the order of a sum cannot show in it. */
const CUT_PARTS = 1000;
/** Tails are long if they reach this many times as far as normal ones, as a lognormal's with σ 0.9 do. */
const LONG_TAIL = 2.75;

/** Of row-major points. The widest columns count most, as they do in the distances. */
function haveLongTails(scratch: Scratch, points: Pointer, { count, cols }: IndexSize): boolean {
  const tails = Array.from({ length: cols }, (_, c) =>
    fitTail(sortedSample(scratch, { pointer: points + 8 * c, rows: count }, cols)),
  );
  const reach = (z: number): number => lengthOf(tails.map((tail) => widthAt(tail, z))) / z;
  return reach(3) > LONG_TAIL * reach(1);
}

/** Along a long tail every row is sparser than its neighbours, so the factors have a long tail too. */
export function defaultCut(
  scratch: Scratch,
  factors: Column,
  points: Pointer,
  size: IndexSize,
  dimension: number,
): number {
  const width = CUT_WIDTH / Math.sqrt(Math.min(Math.max(dimension, 1), size.cols));
  const nearest = Math.round(CUT_PARTS * (1 + width)) / CUT_PARTS;
  const furthest = valueAt(fitTail(sortedSample(scratch, factors)), TAIL_Z);
  return furthest > nearest && haveLongTails(scratch, points, size) ? furthest : nearest;
}
