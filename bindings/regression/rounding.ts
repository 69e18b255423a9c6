import type { LinearEvidence } from "../geometry/linear/context.js";
import type { LinearGeometry } from "../geometry/linear/linear-geometry.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { roundedCut } from "../search/rounding.js";

/** The least cut that round-off, and any step that y is rounded to, allow the rows within `cut`. */
export function floorOf(
  linear: LinearGeometry,
  evidence: LinearEvidence,
  model: LinearModel,
  cut: number,
): number {
  const roundOff = linear.roundingLevel(evidence, model, cut);
  return Math.max(roundOff, roundedCut(evidence, model, Math.max(cut, roundOff), [linear.cols]));
}
