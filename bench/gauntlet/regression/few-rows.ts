// So few rows that the noise is hard to measure.
import { hasData, readRows } from "../../support/data.js";
import { sweep, type Family } from "../family.js";
import { range, repeated } from "../parts.js";
import { AUTOMATIC, family, near, NOISES, RANSAC, total, trialOf, type Row } from "./trial.js";

/** Two rival lines fit these eighteen firms almost equally well. Every seed must choose the same one. */
const pensionFamily = (): Family =>
  family(
    "Pension funds",
    0,
    0,
    sweep({ seeds: [0, 100, 200, 300, 400] }, ({ seeds }, _, seed) => {
      const data = readRows("tables/pension.csv").map(([, x, y], i): Row => [
        x,
        y,
        i === 14 || i === 17,
      ]);
      return trialOf(data, AUTOMATIC, seeds + seed, near(9.2, 0.1));
    }),
  );

export const smallFamilies: Family[] = [
  family(
    "Fifty rows of skewed noise",
    0.03,
    0,
    sweep({ noise: ["lognormal", "exponential"] }, ({ noise }, random, seed) =>
      repeated(20, () => {
        const data = range(50, (i): Row => [i, i / 2 + NOISES[noise](random)]);
        return trialOf(data, AUTOMATIC, seed);
      }),
    ),
  ),
  family(
    "A dozen clean rows or fewer",
    0.03,
    0,
    sweep({ rows: [6, 8, 12] }, ({ rows }, random, seed) =>
      repeated(60, () =>
        trialOf(
          range(rows, (i): Row => [i, i + random.normal()]),
          RANSAC,
          seed,
        ),
      ),
    ),
  ),
  family(
    "Six rows, one wild",
    0.1,
    0.1,
    sweep({ wild: [25, 35, 50] }, ({ wild }, random, seed) => {
      const data = range(6, (i): Row => [i, i + random.normal() + (i === 5 ? wild : 0), i === 5]);
      return trialOf(data, RANSAC, seed);
    }),
  ),
  family(
    "Few rows for their columns",
    0.04,
    0,
    sweep({ rows: [16, 24, 40], cols: [3, 5] }, ({ rows, cols }, random, seed) => {
      const data = range(rows, (): Row => {
        const x = range(cols, () => random.normal());
        return [x, total(x) + random.normal()];
      });
      return trialOf(data, RANSAC, seed);
    }),
  ),
  ...(hasData ? [pensionFamily()] : []),
];
