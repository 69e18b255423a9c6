// Tables with known outliers, or with none.
import { iqrOutliers, localOutlierFactor, madOutliers } from "inlier";
import type { Draws } from "../support/draws.js";
import { cleanRecordFamilies } from "./clean-records.js";
import { columnFamilies } from "./columns.js";
import { sweep, type Family } from "./family.js";
import { ALL, BOTH, matrix, trialOf, type Margin, type Name } from "./matrices.js";
import { CLEAN, NEARLY_ALL, range, repeated } from "./parts.js";
import { recordFamilies } from "./records.js";
import { relationFamilies } from "./relations.js";

const SPOILED = 10;

const SIZES = { rows: [200, 2000, 20_000], cols: [1, 3, 20] };

const cleanMargins: Family[] = (
  [
    ["Gaussian or uniform", ["Gaussian", "uniform"], ALL],
    ["exponential", ["exponential"], ALL],
    ["lognormal, σ 0.5 to 2", ["lognormal 0.5", "lognormal 1", "lognormal 2"], ALL],
    ["counts and rounded values", ["Poisson 0.3", "Poisson 2", "rounded"], BOTH],
  ] as [string, Margin[], Name[]][]
).map(([name, margin, names]) => ({
  name: `Clean: ${name}`,
  limits: CLEAN,
  peer: "forest",
  points: sweep({ margin, ...SIZES }, ({ margin, rows, cols }, random, seed) =>
    trialOf(matrix(random, rows, cols, margin), 0, seed, names),
  ),
}));

const longTailsToLof: Family = {
  name: "LOF: one far row, beside lognormal tails",
  limits: NEARLY_ALL,
  points: sweep(
    { margin: ["lognormal 1", "lognormal 2"] as Margin[], rows: [500, 2000], cols: [1, 3, 20] },
    ({ margin, rows, cols }, random) => {
      const X = matrix(random, rows, cols, margin);
      X[0][0] = 1e7;
      return { rows, planted: [0], methods: { LOF: () => localOutlierFactor(X).outliers } };
    },
  ),
};

const EXTRAS: Record<string, (row: number[], random: Draws, place: number) => number[]> = {
  "a 0/1 column of 5% ones": (row, random) => [...row, Number(random.uniform() < 0.05)],
  "a column of 70% zeros": (row, random) => [
    ...row,
    random.uniform() < 0.7 ? 0 : Math.exp(random.normal()),
  ],
  "20 one-hot columns"(row, random) {
    const level = Math.floor(random.uniform(0, 20));
    return [...row, ...range(20).map((c) => Number(c === level))];
  },
  "clusters of 65 and 35%": (row, _, place) => row.map((value) => value + (place < 0.35 ? 12 : 0)),
};

const cleanExtras: Family[] = Object.entries(EXTRAS).map(([name, extend]) => ({
  name: `Clean: ${name}`,
  limits: CLEAN,
  peer: "forest",
  points: sweep(
    { margin: ["Gaussian", "uniform", "exponential", "Poisson 2"] as Margin[], ...SIZES },
    ({ margin, rows, cols }, random, seed) =>
      trialOf(
        matrix(random, rows, cols, margin).map((row, i) => extend(row, random, i / rows)),
        0,
        seed,
        BOTH,
      ),
  ),
}));

/** Each makes a clean row, or with `isSpoiled` a spoiled one. */
const SPOILS: Record<string, (random: Draws, isSpoiled: boolean) => number[]> = {
  "One of 30 columns set to 8"(random, isSpoiled) {
    const [row] = matrix(random, 1, 30);
    return isSpoiled ? row.with(Math.floor(random.uniform(0, 30)), 8) : row;
  },
  "Against four columns that correlate at 0.99"(random, isSpoiled) {
    const common = isSpoiled ? random.uniform(0.8, 1.5) : random.normal(0.995);
    return range(4).map((c) => (isSpoiled && c % 2 ? -common : common) + random.normal(0.1));
  },
  "Short and heavy, beside a lognormal income"(random, isSpoiled) {
    const height = isSpoiled ? random.uniform(-2.3, -1.8) : random.normal();
    const weight = isSpoiled ? random.uniform(1.8, 2.3) : 0.75 * height + random.normal(0.66);
    return [170 + 10 * height, 75 + 12 * weight, 40_000 * Math.exp(random.normal())];
  },
  "A lognormal value times or over 100"(random, isSpoiled) {
    const [row] = matrix(random, 1, 3, "lognormal 0.5");
    return isSpoiled ? row.with(0, row[0] * (random.uniform() < 0.5 ? 100 : 0.01)) : row;
  },
  "The centre of a ring"(random, isSpoiled) {
    const [angle, radius] = [
      random.uniform(0, 2 * Math.PI),
      (isSpoiled ? 0 : 1) + random.normal(0.05),
    ];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  },
};

const spoiled: Family[] = Object.entries(SPOILS).map(([name, make]) => ({
  name,
  limits: NEARLY_ALL,
  peer: "forest",
  points: sweep({ rows: [2000, 10_000] }, ({ rows }, random, seed) =>
    trialOf(
      range(rows).map((row) => make(random, row < SPOILED)),
      SPOILED,
      seed,
      ["findOutliers"],
    ),
  ),
}));

const groups: Family[] = [
  {
    name: "One cell of 30, and another of -1e6",
    limits: CLEAN,
    peer: "forest",
    points: sweep(
      { flags: [0, 3], rows: [100, 500, 5000], cols: [1, 4, 20, 100] },
      ({ flags, rows, cols }, random, seed) => {
        const X = matrix(random, rows, cols);
        [X[0][0], X[1][cols - 1]] = [30, -1e6];
        const flagsOf = (): number[] => range(flags).map(() => Number(random.uniform() < 0.2));
        return trialOf(
          X.map((row) => [...row, ...flagsOf()]),
          2,
          seed,
          BOTH,
        );
      },
    ),
  },
  {
    name: "Up to a fifth of the rows moved by 30, or set to 30",
    limits: CLEAN,
    peer: "forest",
    points: sweep(
      { spread: [0, 1], moved: [1, 3], count: [1, 5, 41, 65, 120, 200] },
      ({ spread, moved, count }, random, seed) => {
        const X = matrix(random, 1000, 3).map((row, i) =>
          row.map((value, c) => (i < count && c < moved ? 30 + spread * value : value)),
        );
        return trialOf(X, count, seed, ALL);
      },
    ),
  },
  {
    name: "Several gross values in one column, of like or unlike sizes",
    limits: NEARLY_ALL,
    peer: "forest",
    points: sweep(
      { growth: [1.1, 10], count: [2, 3, 6], rows: [60, 100, 400], cols: [1, 20] },
      ({ growth, count, rows, cols }, random, seed) => {
        const X = matrix(random, rows, cols).map((row, i) =>
          i < count ? row.with(0, 30 * growth ** i) : row,
        );
        return trialOf(X, count, seed, BOTH);
      },
    ),
  },
  {
    name: "One cell of 30, beside long-tailed columns",
    limits: CLEAN,
    peer: "forest",
    points: sweep(
      {
        margin: ["exponential", "lognormal 2", "Poisson 0.3"] as Margin[],
        rows: [200, 5000],
        cols: [1, 3, 20],
      },
      ({ margin, rows, cols }, random, seed) => {
        const X = matrix(random, rows, cols, margin).map((row, i) => [
          ...row,
          i ? random.normal() : 30,
        ]);
        return trialOf(X, 1, seed, BOTH);
      },
    ),
  },
  {
    name: "A few cells that are off in a constant column",
    limits: CLEAN,
    peer: "forest",
    points: sweep(
      { count: [1, 3, 5], step: [0, 100], rows: [500, 4000], cols: [1, 10] },
      ({ count, step, rows, cols }, random, seed) =>
        trialOf(
          matrix(random, rows, cols).map((row, i) => [...row, i < count ? 500 + step * i : 5]),
          count,
          seed,
          BOTH,
        ),
    ),
  },
  {
    name: "A value under a floor of zeros",
    limits: CLEAN,
    peer: "forest",
    points: sweep({ zeros: [0.6, 0.9], rows: [500, 4000] }, ({ zeros, rows }, random, seed) => {
      const bonus = (): number =>
        random.uniform() < zeros ? 0 : 500 * Math.exp(random.normal(0.7));
      const X = matrix(random, rows, 2).map((row, i) => [...row, i ? bonus() : -999]);
      return trialOf(X, 1, seed, BOTH);
    }),
  },
  {
    name: "-999 among counts, zeros or skewed values",
    limits: CLEAN,
    peer: "forest",
    points: sweep(
      {
        margin: ["Poisson 0.3", "rounded", "exponential", "lognormal 1"] as Margin[],
        count: [1, 4, 50, 150],
      },
      ({ margin, count }, random, seed) => {
        const X = matrix(random, 1000, 4, margin).map((row, i) =>
          i < count ? row.with(2, -999) : row,
        );
        return trialOf(X, count, seed, BOTH);
      },
    ),
  },
  {
    name: "A group that breaks a correlation",
    limits: NEARLY_ALL,
    peer: "forest",
    points: sweep({ share: [0.02, 0.1, 0.2], cols: [2, 6] }, ({ share, cols }, random, seed) => {
      const X = range(1000).map((row) => {
        const isOff = row < share * 1000;
        const common = isOff ? 1 + random.normal(0.1) : random.normal();
        return range(cols).map((c) => (isOff && c === 0 ? -common : common) + random.normal(0.1));
      });
      return trialOf(X, share * 1000, seed, ["findOutliers", "mahalanobisOutliers"]);
    }),
  },
  {
    name: "Clean: a few dozen rows",
    limits: CLEAN,
    points: sweep({ rows: [20, 50], cols: [1, 3, 8] }, ({ rows, cols }, random, seed) =>
      // One table has too few rows to show a share of 2%.
      repeated(10, () => trialOf(matrix(random, rows, cols), 0, seed, ALL)),
    ),
  },
  {
    name: "Rules: one gross value, where most values are equal",
    limits: { falseAlarms: 0.01, misses: 0 },
    points: sweep(
      { noise: [0.25, 0.3, 0.4], rows: [200, 1000, 10_000] },
      ({ noise, rows }, random) => {
        const values = range(rows).map((row) =>
          row ? Math.round(210 + random.normal(noise)) : 240,
        );
        const methods = {
          madOutliers: () => madOutliers(values).outliers,
          iqrOutliers: () => iqrOutliers(values).outliers,
        };
        return { rows, planted: [0], methods };
      },
    ),
  },
];

export const tableFamilies: Family[] = [
  ...cleanMargins,
  ...cleanExtras,
  ...groups,
  ...spoiled,
  ...columnFamilies,
  ...relationFamilies,
  longTailsToLof,
  ...recordFamilies,
  ...cleanRecordFamilies,
];
