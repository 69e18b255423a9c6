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
    name: "Clean: zeros, a few token amounts and real ones",
    limits: CLEAN,
    peer: "forest",
    points: sweep({ tokens: [4, 12], real: [100, 200] }, ({ tokens, real }, random, seed) => {
      const amount = (row: number): number => (row < real ? 50 * Math.exp(random.normal(0.5)) : 0);
      const X = range(1000, (row) => [row < tokens ? 0.01 : amount(row), random.normal()]);
      return trialOf(X, 0, seed, BOTH);
    }),
  },
  {
    name: "One value of 10, in a small table",
    limits: { falseAlarms: 0.02, misses: 0.05 },
    points: sweep({ rows: [100, 200], cols: [1, 3] }, ({ rows, cols }, random, seed) =>
      repeated(20, () => {
        const X = matrix(random, rows, cols);
        X[0][0] = 10;
        return trialOf(X, 1, seed, ["findOutliers"]);
      }),
    ),
  },
  {
    name: "Two gross values in thirty rows",
    // Fifteen rows a side cannot always rule out a tail that long.
    limits: { falseAlarms: 0.02, misses: 0.3 },
    points: sweep({ second: [90, 30_000] }, ({ second }, random, seed) =>
      repeated(8, () => {
        const X = matrix(random, 30, 10);
        [X[0][0], X[1][0]] = [30, second];
        return trialOf(X, 2, seed, BOTH);
      }),
    ),
  },
  {
    name: "A sentinel among amounts of any magnitude",
    limits: NEARLY_ALL,
    points: sweep({ sigma: [3, 4] }, ({ sigma }, random, seed) =>
      repeated(10, () => {
        const X = range(300, () => [random.uniform() < 0.8 ? 0 : Math.exp(random.normal(sigma))]);
        X[0][0] = 1e3 * Math.max(...X.flat());
        return trialOf(X, 1, seed, ["findOutliers"]);
      }),
    ),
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
