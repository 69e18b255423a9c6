// What the regression families share. A fit with a wrong slope counts as flagging every row.
import { ltsRegression, mmRegression, ransacRegression } from "inlier";
import type { Draws } from "../../support/draws.js";
import type { Family, Trial } from "../family.js";
import { range } from "../parts.js";

export type Row = readonly [x: number | number[], y: number, isPlanted?: boolean];
export type Methods = Readonly<
  Record<string, typeof ransacRegression | typeof ltsRegression | typeof mmRegression>
>;

export const RANSAC = { RANSAC: ransacRegression };
/** LTS cuts at 2.24 sigmas, and so flags more of any noise by design. */
export const AUTOMATIC = { ...RANSAC, MM: mmRegression };
export const ALL = { ...AUTOMATIC, LTS: ltsRegression };

export const near = (slope: number, tolerance: number) => (found: number) =>
  Math.abs(found - slope) <= tolerance;
export const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** `isRight` judges the first coefficient. */
export function trialOf(
  rows: readonly Row[],
  methods: Methods,
  seed: number,
  isRight: (slope: number) => boolean = () => true,
): Trial {
  const values = rows.map(([x]) => [x].flat());
  const X = { data: Float64Array.from(values.flat()), cols: values[0].length };
  const y = Float64Array.from(rows, ([, value]) => value);
  const flag = (fit: Methods[string]) => (): number[] => {
    const { coefficients, outliers } = fit(X, y, { seed });
    return isRight(coefficients[0]) ? outliers : [...rows.keys()];
  };
  return {
    rows: rows.length,
    planted: [...rows.keys()].filter((row) => rows[row][2]),
    methods: Object.fromEntries(Object.entries(methods).map(([name, fit]) => [name, flag(fit)])),
    inputs: { X, y },
  };
}

export function family(
  name: string,
  falseAlarms: number,
  misses: number,
  points: Family["points"],
): Family {
  return { name, limits: { falseAlarms, misses }, peer: "ransac", points };
}

export const NOISES: Record<string, (random: Draws) => number> = {
  normal: (random) => random.normal(),
  uniform: (random) => random.uniform(-1, 1),
  Laplace: (random) => Math.log((1 - random.uniform()) / (1 - random.uniform())),
  "Student 3": (random) =>
    random.normal() / Math.sqrt(total(range(3, () => random.normal() ** 2)) / 3),
  exponential: (random) => -Math.log(1 - random.uniform()),
  lognormal: (random) => Math.exp(random.normal(0.75)),
};
