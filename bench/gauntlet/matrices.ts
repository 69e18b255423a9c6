// Matrices with chosen margins, and the detectors that are tried on them.
import { findOutliers, isolationForest, mahalanobisOutliers } from "inlier";
import type { Draws } from "../support/draws.js";
import type { Trial } from "./family.js";
import { poisson, range } from "./parts.js";

type Rows = number[][];

const MARGINS = {
  Gaussian: (random) => random.normal(),
  uniform: (random) => random.uniform(),
  exponential: (random) => -Math.log(1 - random.uniform()),
  "lognormal 0.5": (random) => Math.exp(random.normal(0.5)),
  "lognormal 1": (random) => Math.exp(random.normal()),
  "lognormal 2": (random) => Math.exp(random.normal(2)),
  "Poisson 0.3": (random) => poisson(random, 0.3),
  "Poisson 2": (random) => poisson(random, 2),
  rounded: (random) => Math.round(210 + random.normal(0.4)),
} satisfies Record<string, (random: Draws) => number>;
export type Margin = keyof typeof MARGINS;

export const matrix = (
  random: Draws,
  rows: number,
  cols: number,
  margin: Margin = "Gaussian",
): Rows => range(rows).map(() => range(cols).map(() => MARGINS[margin](random)));

const DETECTORS = { findOutliers, isolationForest, mahalanobisOutliers };
export type Name = keyof typeof DETECTORS;
export const BOTH: Name[] = ["findOutliers", "isolationForest"];
export const ALL: Name[] = [...BOTH, "mahalanobisOutliers"];

/** Each column gets a unit of its own, which depends on the seed. The first `planted` rows are outliers. */
export function trialOf(rows: Rows, planted: number, seed: number, names: Name[]): Trial {
  const X = rows.map((row) => row.map((value, c) => value * 10 ** ((seed * (c + 1)) % 7) * 0.003));
  const run = (name: Name): [string, () => number[]] => [
    name,
    () => DETECTORS[name](X, { seed }).outliers,
  ];
  return {
    rows: X.length,
    planted: range(planted),
    methods: Object.fromEntries(names.map(run)),
    inputs: { X: { data: Float64Array.from(X.flat()), cols: X[0].length } },
  };
}
