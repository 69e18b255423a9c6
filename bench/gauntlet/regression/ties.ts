// Exact fits, rounded values, counts and categories.
import { selectColumns } from "inlier";
import { readDataset } from "../../../examples/support.js";
import { sweep, type Family } from "../family.js";
import { poisson, range } from "../parts.js";
import { ALL, AUTOMATIC, family, near, RANSAC, trialOf, type Methods, type Row } from "./trial.js";

/** Small fixed inputs, each with its slope. */
const PUZZLES: Record<string, [rows: Row[], methods: Methods, slope: number]> = {
  "three rows, two equal columns": [range(3, (i) => [[i + 1, i + 1], 2 ** i]), RANSAC, 1.5],
  "a category of one, and an outlier": [
    range(8, (i) => [Number(i === 3), [1000, 0, 0, 5][i] ?? 0, i === 0]),
    ALL,
    5,
  ],
  "a category of two": [range(8, (i) => (i % 6 ? [0, 0] : [1, 3])), ALL, 3],
  "five sparse columns": [
    range(1000, (i) => [range(5, (j) => Number(i % 30 === j)), i % 30 < 5 ? (i % 30) + 1 : 0]),
    ALL,
    1,
  ],
  "a constant with equal spikes": [range(50, (i) => [i, i % 5 ? 5 : 50, i % 5 === 0]), ALL, 0],
  "one in fifty a step off": [
    range(200, (i) => [i, i + Number(i % 50 === 7), i % 50 === 7]),
    ALL,
    1,
  ],
  "halves, rounded": [range(1000, (i) => [i, Math.round(i / 2)]), ALL, 0.5],
};
const WHOLE_NUMBERS = [
  11, 9, 14, 7, 14, 19, 18, 22, 17, 20, 21, 21, 23, 27, 29, 25, 26, 29, 27, 28,
];
const UNITS = [1, 0.1, 1e6 / 3];

const inUnit = (rows: Row[], unit: number): Row[] =>
  rows.map(([x, y, isPlanted]) => [[x].flat().map((value) => value * unit), y * unit, isPlanted]);

export const tieFamilies: Family[] = [
  family(
    "Cars' cylinders and displacements, which are mostly copies",
    0.05,
    0,
    sweep({ y: ["Cylinders", "Displacement"] }, ({ y }, _, seed) => {
      const x = y === "Cylinders" ? "Displacement" : "Cylinders";
      const [xs, ys] = selectColumns(readDataset("cars.json"), [x, y]).columns;
      return trialOf(
        range(xs.length, (i): Row => [xs[i], ys[i]]),
        AUTOMATIC,
        seed,
      );
    }),
  ),
  family(
    "Exact and rounded fits",
    0,
    0,
    sweep({ puzzle: Object.keys(PUZZLES), unit: UNITS }, ({ puzzle, unit }, _, seed) => {
      const [rows, methods, slope] = PUZZLES[puzzle];
      return trialOf(inUnit(rows, unit), methods, seed, near(slope, 1e-4));
    }),
  ),
  family(
    "Twenty whole numbers",
    0.1,
    0,
    sweep({ unit: UNITS }, ({ unit }, _, seed) => {
      const data = WHOLE_NUMBERS.map((y, i): Row => [i + 1, y]);
      return trialOf(inUnit(data, unit), ALL, seed, near(1.05, 0.12));
    }),
  ),
  family(
    "A y of 0 or 1",
    0,
    0,
    sweep({ widest: [6, 10], rows: [400, 2000] }, ({ widest, rows }, random, seed) => {
      const data = range(rows, (i): Row => [
        (widest * i) / rows,
        Number(random.uniform() < 0.1 + (0.08 * widest * i) / rows),
      ]);
      return trialOf(data, ALL, seed, near(0.08, 0.05));
    }),
  ),
  family(
    "Counts, a tenth of them wild",
    0.03,
    0,
    sweep({ mean: [0.15, 0.3, 1, 3, 20] }, ({ mean }, random, seed) => {
      const data = range(1000, (i): Row => {
        const x = random.uniform(0, 2);
        return [x, poisson(random, mean * x) + (i % 10 ? 0 : 100), i % 10 === 0];
      });
      return trialOf(data, AUTOMATIC, seed, (slope) => slope > mean / 3);
    }),
  ),
  family(
    "A rounded level",
    0.01,
    0,
    sweep({ noise: [0.25, 0.4, 0.7], unit: UNITS }, ({ noise, unit }, random, seed) => {
      const data = range(500, (i): Row => [i, Math.round(210 + random.normal(noise))]);
      return trialOf(inUnit(data, unit), AUTOMATIC, seed);
    }),
  ),
  family(
    "Rare categories, a tenth of the rows wild",
    0.04,
    0,
    sweep(
      { rows: [600, 6000], members: [3, 10], noise: [0, 0.1] },
      ({ rows, members, noise }, random, seed) => {
        const data = range(rows, (i): Row => {
          const [x, level] = [random.normal(), Math.min(8, Math.floor(i / members))];
          const y = 2 * x + 3 * level + random.normal(noise) + (i % 10 ? 0 : 50);
          return [[x, ...range(9, (l) => Number(l === level))], y, i % 10 === 0];
        });
        // Only the rare levels are counted, or the common one would hide them.
        const unsure = range(rows, (i) => i).filter((i) => i >= 8 * members && i % 10);
        return { ...trialOf(data, AUTOMATIC, seed, near(2, 0.03)), unsure };
      },
    ),
  ),
];
