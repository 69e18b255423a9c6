// What the families of series share.
import { contextualOutliers, type ContextualOptions } from "inlier";
import type { Draws } from "../../support/draws.js";
import type { Trial } from "../family.js";
import { poisson, range } from "../parts.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const rowsFrom = (start: number, end: number): number[] =>
  range(end - start, (i) => start + i);
export const wave = (at: number, period: number): number => Math.sin((2 * Math.PI * at) / period);

/** Each value keeps `memory` of the last: 1 is a random walk. */
export function wander({ normal }: Draws, rows: number, memory: number): number[] {
  let value = 0;
  return range(rows, () => (value = memory * value + normal()));
}

type Faults = Record<number, number>;
export const spoil = <T extends number | null>(values: T[], faults: Faults): (number | T)[] =>
  values.map((value, row) => (row in faults ? Number(value) + faults[row] : value));

/** `faults` are added to their rows. With `periods`, finding any others flags every row. */
export function contextual(
  clean: (number | null)[],
  faults: Faults,
  options?: ContextualOptions,
  periods?: number[],
): Trial {
  const run = (): number[] => {
    const found = contextualOutliers(spoil(clean, faults), options);
    const isNear = (period: number, i: number): boolean =>
      Math.abs(found.periods[i] / period - 1) < 0.005;
    const isRight = !periods || (found.periods.length === periods.length && periods.every(isNear));
    return isRight ? found.outliers : rowsFrom(0, clean.length);
  };
  return {
    rows: clean.length,
    planted: Object.keys(faults).map(Number),
    methods: { contextual: run },
  };
}

export const NOISES = {
  Gaussian: (random: Draws) => random.normal(),
  lognormal: (random: Draws) => Math.exp(random.normal()),
  "Poisson 0.5": (random: Draws) => poisson(random, 0.5),
  "mostly 0": ({ uniform }: Draws) => (uniform() < 0.8 ? 0 : -Math.log(1 - uniform())),
};
export const keysOf = <T extends object>(object: T): (keyof T)[] =>
  Object.keys(object) as (keyof T)[];

export const EXACT = { falseAlarms: 0, misses: 0 };
export const USUAL = { falseAlarms: 0.005, misses: 0 };
