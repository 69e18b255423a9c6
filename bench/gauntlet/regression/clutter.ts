// A line or a plane that holds a minority of the rows.
import type { Draws } from "../../support/draws.js";
import { sweep, type Family } from "../family.js";
import { range, repeated } from "../parts.js";
import { family, near, RANSAC, total, trialOf, type Row } from "./trial.js";

const OFFSETS: Record<string, (random: Draws) => number> = {
  uniform: (random) => random.uniform(-50, 50),
  normal: (random) => random.normal(50),
  upward: (random) => random.uniform(5, 100),
};

export const clutterFamilies: Family[] = [
  family(
    "A broad line in 70 to 80% clutter",
    0.1,
    0.2,
    sweep({ share: [0.7, 0.8], rows: [1000, 5000] }, ({ share, rows }, random, seed) =>
      repeated(4, () => {
        const data = range(rows, (i): Row => {
          const x = random.uniform();
          return i < share * rows
            ? [x, random.uniform(), true]
            : [x, x / 2 + 0.2 + random.normal(0.02)];
        });
        return trialOf(data, RANSAC, seed, near(0.5, 0.04));
      }),
    ),
  ),
  family(
    "A line across a corner of its clutter",
    0.02,
    0.1,
    sweep(
      { noise: [0, 0.01], slope: [0.4, 3], rows: [200, 2000] },
      ({ noise, slope, rows }, random, seed) => {
        const data = range(rows, (i): Row => {
          const x = random.uniform();
          return i % 3 ? [x, random.uniform(), true] : [x, slope * x + 0.1 + random.normal(noise)];
        });
        return trialOf(data, RANSAC, seed, near(slope, 0.02));
      },
    ),
  ),
  family(
    "A steep line, most of it thrown off",
    0.02,
    0.1,
    sweep(
      { by: Object.keys(OFFSETS), share: [0.6, 0.75], noise: [0, 0.3] },
      ({ by, share, noise }, random, seed) => {
        const data = range(600, (i): Row => {
          const [x, isOff] = [random.uniform(0, 100), i < share * 600];
          return [x, 2 * x + random.normal(noise) + (isOff ? OFFSETS[by](random) : 0), isOff];
        });
        return trialOf(data, RANSAC, seed, near(2, 0.02));
      },
    ),
  ),
  family(
    "An eighth of the rows filled in from the line",
    0.02,
    0,
    sweep({ rows: [400, 1000] }, ({ rows }, random, seed) => {
      const data = range(rows, (i): Row => {
        const x = random.uniform(0, 10);
        return [x, 3 * x + (i % 8 ? random.normal() : 0)];
      });
      return trialOf(data, RANSAC, seed, near(3, 0.1));
    }),
  ),
  // Clutter that happens to lie in the band is missed: 6 sigmas of its range.
  family(
    "A line in 30 to 80% clutter",
    0.02,
    0.1,
    sweep(
      { share: [0.3, 0.5, 0.7, 0.8], noise: [0.002, 0.005, 0.01], rows: [1000, 5000] },
      ({ share, noise, rows }, random, seed) => {
        const data = range(rows, (i): Row => {
          const x = random.uniform();
          return i < share * rows
            ? [x, random.uniform(), true]
            : [x, x / 2 + 0.2 + random.normal(noise)];
        });
        return trialOf(data, RANSAC, seed, near(0.5, 0.02));
      },
    ),
  ),
  family(
    "A plane in 75% clutter",
    0.02,
    0.03,
    sweep(
      { clutter: ["above, 4 columns", "around, 8 columns", "around, 16 columns"] },
      ({ clutter }, random, seed) => {
        const data = range(1000, (i): Row => {
          const x = range(parseInt(clutter.split(" ")[1]), () => random.normal());
          const off = i < 750 ? random.uniform(clutter.startsWith("above") ? 2 : -50, 50) : 0;
          return [x, total(x) + random.normal(0.1) + off, i < 750];
        });
        return trialOf(data, RANSAC, seed, near(1, 0.05));
      },
    ),
  ),
];
