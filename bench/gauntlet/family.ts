// A family is a kind of generated input with known answers, swept over its parameters.
import { draws, type Draws } from "../support/draws.js";
import type { Inputs } from "../support/workload.js";

/** One input. */
export interface Trial {
  readonly rows: number;
  /** The rows that were made to be outliers. */
  readonly planted: readonly number[];
  /** Rows that may be flagged or not. */
  readonly unsure?: readonly number[];
  /** By name, each method that should get it right. It returns the rows that it flags. */
  readonly methods: Readonly<Record<string, () => readonly number[]>>;
  /** The same input for the family's peer, if it can take it. */
  readonly inputs?: Inputs;
}

export interface Family {
  readonly name: string;
  /** The most that may be wrong at any point of the sweep, as shares, on average over the seeds. */
  readonly limits: Errors;
  /** A function of bench/peers/gauntlet.py. */
  readonly peer?: string;
  readonly points: readonly Point[];
}

/** One setting of the parameters. */
export interface Point {
  readonly title: string;
  trial(seed: number): Trial;
}

export interface Errors {
  /** Of the clean rows. */
  readonly falseAlarms: number;
  /** Of the planted rows. */
  readonly misses: number;
}

/** Every combination of the parameters' values. */
export function sweep<Parameters extends object>(
  values: { readonly [Name in keyof Parameters]: readonly Parameters[Name][] },
  make: (parameters: Parameters, random: Draws, seed: number) => Trial,
): Point[] {
  const combinations = Object.entries<readonly unknown[]>(values).reduce<object[]>(
    (earlier, [name, list]) => earlier.flatMap((rest) => list.map((v) => ({ ...rest, [name]: v }))),
    [{}],
  );
  return combinations.map((parameters, index) => ({
    title: Object.entries(parameters)
      .map((pair) => pair.join(" "))
      .join(", "),
    trial: (seed) => make(parameters as Parameters, draws(1000 * seed + index), seed),
  }));
}

export function errorsOf(
  { rows, planted, unsure = [] }: Trial,
  flagged: readonly number[],
): Errors {
  const [isPlanted, isUnsure] = [new Set(planted), new Set(unsure)];
  const found = flagged.filter((row) => isPlanted.has(row)).length;
  const wrong = flagged.filter((row) => !isPlanted.has(row) && !isUnsure.has(row)).length;
  return {
    falseAlarms: wrong / Math.max(1, rows - isPlanted.size - isUnsure.size),
    misses: (isPlanted.size - found) / Math.max(1, isPlanted.size),
  };
}

export function meanErrors(all: readonly Errors[]): Errors {
  const mean = (key: keyof Errors): number =>
    all.reduce((sum, errors) => sum + errors[key], 0) / all.length;
  return { falseAlarms: mean("falseAlarms"), misses: mean("misses") };
}

/** Each method's errors at one point, on average over the first `seeds` seeds. */
export function measure(point: Point, seeds: number): Map<string, Errors> {
  const found = new Map<string, Errors[]>();
  for (let seed = 0; seed < seeds; seed++) {
    const trial = point.trial(seed);
    for (const [name, run] of Object.entries(trial.methods)) {
      found.set(name, [...(found.get(name) ?? []), errorsOf(trial, run())]);
    }
  }
  return new Map([...found].map(([name, all]) => [name, meanErrors(all)]));
}

export const isWithin = (errors: Errors, limits: Errors): boolean =>
  errors.falseAlarms <= limits.falseAlarms && errors.misses <= limits.misses;

/** At most `count` of the points, spread over the sweep. */
export function slice({ points }: Family, count: number): Point[] {
  if (points.length <= count) return [...points];
  // The offset keeps a stride from falling in step with the last parameter.
  const stride = Math.floor(points.length / count);
  return Array.from({ length: count }, (_, i) => points[i * stride + (i % stride)]);
}
