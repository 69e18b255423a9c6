// What the families share.
import { NoConsensusError, ransac, type Model, type RansacOptions } from "inlier";
import type { Draws } from "../support/draws.js";
import type { Trial } from "./family.js";

export const CLEAN = { falseAlarms: 0.02, misses: 0 };
export const NEARLY_ALL = { falseAlarms: 0.02, misses: 0.1 };

export const range = <T = number>(count: number, make = (i: number) => i as T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

export const level = (random: Draws, count: number): number => Math.floor(random.uniform(0, count));

export function poisson(random: Draws, mean: number): number {
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-mean); count++)
    product *= random.uniform();
  return count;
}

/** Many trials as one, for errors that are too rare to show in a few. */
export function repeated(count: number, make: () => Trial): Trial {
  const trials = range(count, make);
  const [{ rows, methods, unsure = [] }] = trials;
  const joined = (rowsOf: (trial: Trial) => readonly number[]): number[] =>
    trials.flatMap((trial, i) => rowsOf(trial).map((row) => i * rows + row));
  return {
    rows: count * rows,
    planted: joined(({ planted }) => planted),
    unsure: joined(() => unsure),
    methods: Object.fromEntries(
      Object.keys(methods).map((name) => [name, () => joined((trial) => trial.methods[name]())]),
    ),
  };
}

/** A refusal flags every row. */
export function ransacOutliers(
  points: number[][],
  model: Model<unknown>,
  options: RansacOptions<unknown>,
): number[] {
  try {
    return ransac(points, model, options).outliers;
  } catch (error) {
    if (error instanceof NoConsensusError) return range(points.length);
    throw error;
  }
}
