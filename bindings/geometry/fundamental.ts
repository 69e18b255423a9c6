import type { Effort } from "../search/loop.js";
import { generalEffort } from "../search/strategy.js";
import { lengthOf } from "../stats/vectors.js";
import { FUNDAMENTAL } from "../wasm/generated/fundamental.js";
import { builtIn } from "./built-in.js";
import type { Homography } from "./homography.js";
import { KernelGeometry, type Values } from "./kernel-geometry.js";
import { offPlaneRivals } from "./parallax.js";

export interface Fundamental {
  /**
   * 3 × 3, row-major: (x2, y2, 1) · F · (x1, y1, 1)ᵀ = 0. It has rank 2 and unit length, with its
   * largest entry positive.
   */
  readonly matrix: Homography["matrix"];
}

const LAYOUT = { minimalSize: 7, size: 9, solutions: 3, hasMixedUnits: true };
/** Refits cost most of the time, and a second descent from far wider bands gains little. */
const EFFORT: Effort = { ...generalEffort(7), widenings: [3], sweep: undefined };

function toParams(values: Values): Fundamental {
  const largest = values.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  const length = Math.sign(largest) * lengthOf(values);
  return { matrix: values.map((value) => value / length + 0) as Fundamental["matrix"] };
}

/** The relation between two views of any still scene. Rows are x1, y1, x2, y2; distances are Sampson's. */
export const fundamentalModel = builtIn<Fundamental, "fundamental">({
  name: "fundamental",
  columns: 4,
  layout: "x1, y1, x2, y2",
  command: { title: "Fundamental matrices", axes: [["x1", "y1", "x2", "y2"]] },
  rows: "matches",
  hasSeveralSolutions: true,
  effort: EFFORT,
  minimalSize: () => 7,
  geometry: (setting) =>
    Object.assign(new KernelGeometry(setting, FUNDAMENTAL, LAYOUT), {
      rivals: offPlaneRivals,
      // Samples are cheap, and a fit to all the matches is not.
      starts: () => [],
    }),
  toParams,
  fromParams: ({ matrix }) => matrix,
  residual({ matrix: m }, p) {
    const row = (k: number): number => m[k] * p[0] + (m[k + 1] * p[1] + m[k + 2]);
    const column = (k: number): number => m[k] * p[2] + (m[k + 3] * p[3] + m[k + 6]);
    const [a, b, c, d] = [row(0), row(3), column(0), column(1)];
    return Math.abs(a * p[2] + (b * p[3] + row(6))) / Math.sqrt(a * a + b * b + (c * c + d * d));
  },
  embed: ({ matrix }) => [...matrix],
});
