// Columns of awkward shapes, with nothing wrong in them or with one faint fault.
import { sweep, type Family } from "./family.js";
import { BOTH, matrix, trialOf } from "./matrices.js";
import { CLEAN, NEARLY_ALL, poisson, range, repeated } from "./parts.js";

export const columnFamilies: Family[] = [
  {
    name: "Clean: a handful of rows",
    limits: { falseAlarms: 0.03, misses: 0 },
    points: sweep({ rows: [4, 6, 10], cols: [1, 4] }, ({ rows, cols }, random, seed) =>
      repeated(30, () => trialOf(matrix(random, rows, cols), 0, seed, BOTH)),
    ),
  },
  {
    name: "Clean: counts that are mostly zero, with a long tail",
    limits: CLEAN,
    peer: "forest",
    points: sweep({ mean: [0.1, 0.3], cols: [1, 5] }, ({ mean, cols }, random, seed) => {
      const count = (): number => poisson(random, mean * Math.exp(random.normal(1.5)));
      return trialOf(
        range(2000, () => range(cols, count)),
        0,
        seed,
        BOTH,
      );
    }),
  },
  {
    name: "Clean: a second mode in each of many columns",
    limits: CLEAN,
    peer: "forest",
    points: sweep({ share: [0.16, 0.2], cols: [4, 10] }, ({ share, cols }, random, seed) => {
      const cell = (): number => random.normal() + (random.uniform() < share ? 30 : 0);
      return trialOf(
        range(1000, () => range(cols, cell)),
        0,
        seed,
        BOTH,
      );
    }),
  },
  {
    name: "Clean: many sparse columns",
    limits: CLEAN,
    peer: "forest",
    points: sweep({ filled: [0.006, 0.009], cols: [10, 30] }, ({ filled, cols }, random, seed) => {
      const cell = (): number => (random.uniform() < filled ? random.uniform(1, 5) : 0);
      return trialOf(
        range(2000, () => range(cols, cell)),
        0,
        seed,
        BOTH,
      );
    }),
  },
  {
    name: "A lognormal value over 100, beside a zero",
    limits: NEARLY_ALL,
    peer: "forest",
    points: sweep({ rows: [300, 2000] }, ({ rows }, random, seed) => {
      const X = matrix(random, rows, 3, "lognormal 0.5");
      [X[0][0], X[1][0]] = [0, 0.01];
      return trialOf(X, 2, seed, ["findOutliers"]);
    }),
  },
  {
    name: "A value of 8 times the range, in a column that thins out quickly",
    limits: NEARLY_ALL,
    peer: "forest",
    points: sweep({ power: [2, 3], rows: [300, 2000] }, ({ power, rows }, random, seed) => {
      const X = range(rows, (row) => [row ? random.uniform() ** power : 8, random.normal()]);
      return trialOf(X, 1, seed, BOTH);
    }),
  },
];
