// Noise of any shape and size along the line, and what stands out from it.
import { sweep, type Family } from "../family.js";
import { range } from "../parts.js";
import { ALL, AUTOMATIC, family, near, NOISES, RANSAC, trialOf, type Row } from "./trial.js";

export const noiseFamilies: Family[] = [
  family(
    "Clean noise of any shape",
    0.02,
    0,
    sweep({ noise: Object.keys(NOISES), rows: [500, 3000] }, ({ noise, rows }, random, seed) => {
      const data = range(rows, (i): Row => [i / rows, (30 * i) / rows + NOISES[noise](random)]);
      return trialOf(data, AUTOMATIC, seed, near(30, 1.5));
    }),
  ),
  family(
    "Few rows, one in seven wild",
    0.06,
    0.05,
    sweep({ rows: [10, 15, 20, 30], isWhole: [false, true] }, ({ rows, isWhole }, random, seed) => {
      const data = range(rows, (i): Row => {
        const y = i + random.normal(1.5) + (i % 7 === 3 ? 30 : 0);
        return [i, isWhole ? Math.round(y) : y, i % 7 === 3];
      });
      return trialOf(data, AUTOMATIC, seed);
    }),
  ),
  family(
    "A group 6 to 12 sigmas off",
    0.02,
    0.1,
    sweep({ shift: [6, 8, 12], share: [0.05, 0.2] }, ({ shift, share }, random, seed) => {
      const data = range(600, (i): Row => {
        const [x, isOff] = [random.uniform(0, 10), i < share * 600];
        return [x, 3 * x + random.normal() + (isOff ? shift : 0), isOff];
      });
      return trialOf(data, AUTOMATIC, seed, near(3, 0.1));
    }),
  ),
  family(
    "Stragglers 4 to 6 sigmas off, among many rows",
    0.01,
    0.15,
    sweep({ rows: [10_000] }, ({ rows }, random, seed) => {
      const data = range(rows, (i): Row => {
        const [x, isOff] = [random.uniform(0, 10), i % 1000 === 0];
        return [x, 3 * x + (isOff ? random.uniform(4, 6) : random.normal()), isOff];
      });
      return trialOf(data, AUTOMATIC, seed);
    }),
  ),
  family(
    "A sharp group far from a noisy line",
    0.02,
    0,
    sweep(
      { every: [3, 4, 5], rows: [200, 2000], noise: [0, 0.01] },
      ({ every, rows, noise }, random, seed) => {
        const data = range(rows, (i): Row => {
          const x = random.uniform(0, 10);
          return i % every
            ? [x, 2 * x + NOISES.Laplace(random)]
            : [x, 80 - x + random.normal(noise), true];
        });
        return trialOf(data, RANSAC, seed, near(2, 0.2));
      },
    ),
  ),
  family(
    "Noise in proportion, 2% of rows doubled",
    0.02,
    0.1,
    sweep({ rows: [500, 2000, 10_000], spread: [1, 1.5] }, ({ rows, spread }, random, seed) => {
      const data = range(rows, (i): Row => {
        const x = Math.exp(random.normal(spread));
        return [x, 3 * x * (1 + random.normal(0.1)) * (i % 50 ? 1 : 2), i % 50 === 0];
      });
      return trialOf(data, ALL, seed, near(3, 0.3));
    }),
  ),
  family(
    "Fans",
    0.03,
    0,
    sweep(
      { power: [0.5, 1, 2], rows: [200, 220, 2000], slope: [10, -10] },
      ({ power, rows, slope }, random, seed) => {
        const data = range(rows, (i): Row => [
          i / rows,
          (slope * i) / rows + random.normal((i / rows) ** power),
        ]);
        return trialOf(data, AUTOMATIC, seed, near(slope, 0.5));
      },
    ),
  ),
  family(
    "A curve, whose weights must not pick one end",
    0.02,
    0,
    sweep({ rows: [500, 2000] }, ({ rows }, random, seed) => {
      const data = range(rows, (i): Row => [
        (3 * i) / rows,
        Math.exp((3 * i) / rows) + random.normal(0.05),
      ]);
      return trialOf(data, RANSAC, seed, (slope) => slope > 4);
    }),
  ),
];
