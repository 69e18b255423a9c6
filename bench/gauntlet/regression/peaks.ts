// Noise with a sharp feature, which must not pass for a line among clutter.
import { readDataset } from "../../../examples/support.js";
import { hasData, readText } from "../../support/data.js";
import { sweep, type Family } from "../family.js";
import { range, repeated } from "../parts.js";
import { family, near, RANSAC, trialOf, type Row } from "./trial.js";

/** Nearly a third of the tips are exactly a fifth of the fare and its extras, and a third are 0. */
const taxiFamily = (): Family =>
  family(
    "Taxi tips",
    0.05,
    0,
    sweep(
      { pair: ["tip fare", "fare tip", "tip total", "tip passengers"] },
      ({ pair }, _, seed) => {
        const [header, ...trips] = readText("tables/taxis.csv.gz")
          .trim()
          .split("\n")
          .map((line) => line.split(","));
        const [y, x] = pair.split(" ").map((name) => header.indexOf(name));
        return trialOf(
          trips.map((trip): Row => [Number(trip[x]), Number(trip[y])]),
          RANSAC,
          seed,
        );
      },
    ),
  );

export const peakFamilies: Family[] = [
  // On so few rows the tail is sometimes cut. A peak taken for the structure would cost over half.
  family(
    "Noise with a sharp peak or floor",
    0.15,
    0,
    sweep(
      { rows: [200, 210, 220, 230, 1000], isSigned: [false, true] },
      ({ rows, isSigned }, random, seed) => {
        const data = range(rows, (i): Row => {
          const size = random.normal() ** 2;
          return [i / rows, (20 * i) / rows + (isSigned && i % 2 ? -size : size)];
        });
        return trialOf(data, RANSAC, seed, near(20, 1));
      },
    ),
  ),
  {
    name: "A floor of skewed noise, over many draws",
    limits: { falseAlarms: 0.04, misses: 0 },
    points: sweep({ rows: [300] }, ({ rows }, random, seed) =>
      repeated(30, () =>
        trialOf(
          range(rows, (i): Row => [i / rows, (20 * i) / rows + random.normal() ** 2]),
          RANSAC,
          seed,
        ),
      ),
    ),
  },
  family(
    "Tips: none, a standard share, or about that",
    // This is nearly an exact line in clutter, and about one run in thirty takes it for that.
    0.07,
    0,
    sweep({ rows: [1000, 5000] }, ({ rows }, random, seed) => {
      const data = range(rows, (i): Row => {
        const bill = random.uniform(5, 40);
        return [bill, [0, 0.2, random.uniform(0.05, 0.3)][i % 3] * bill];
      });
      return trialOf(data, RANSAC, seed);
    }),
  ),
  family(
    "A total whose second part is often 0",
    0.05,
    0,
    sweep({ zeros: [0.2, 0.3, 0.42], spread: [0.7, 2] }, ({ zeros, spread }, random, seed) => {
      const data = range(1500, (): Row => {
        const [x, size] = [random.uniform(0, 100), Math.abs(random.normal())];
        return [x, x + (random.uniform() < zeros ? 0 : size * Math.exp(random.normal(spread / 2)))];
      });
      return trialOf(data, RANSAC, seed, near(1, 0.02));
    }),
  ),
  family(
    "Films' takings, at home and worldwide",
    0.05,
    0,
    sweep({ isSwapped: [false, true] }, ({ isSwapped }, _, seed) => {
      const data = readDataset<Record<string, number | null>[]>("movies.json").flatMap(
        ({ "US Gross": home, "Worldwide Gross": world }): Row[] =>
          home === null || world === null ? [] : [isSwapped ? [world, home] : [home, world]],
      );
      return trialOf(data, RANSAC, seed);
    }),
  ),
  family(
    "Parallel stripes",
    0,
    0,
    sweep({ stripes: [3, 4, 5], noise: [0, 0.02] }, ({ stripes, noise }, random, seed) => {
      const data = range(600, (i): Row => {
        const x = random.uniform(0, 10);
        return [x, 2 * x + (i % stripes) + random.normal(noise)];
      });
      return trialOf(data, RANSAC, seed, near(2, 0.15));
    }),
  ),
  ...(hasData ? [taxiFamily()] : []),
];
