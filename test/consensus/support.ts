import { range, seeded } from "../support/generate.js";

export { misclassification } from "../../bench/support/misclassification.js";

export const METHODS = ["auto", "sequential", "mean-shift", "j-linkage"];

export const uniformRows = (random, rows, cols) =>
  range(rows, () => range(cols, () => random.uniform()));

/** Shuffles rows that end in a label, and splits the label off. */
export function labelled(random, rows) {
  const shuffled = random.shuffled(rows);
  return {
    points: shuffled.map((row) => row.slice(0, -1)),
    truth: shuffled.map((row) => row.at(-1)),
  };
}

/** As slope and intercept; each crosses the unit square. */
export const FIVE_LINES = [
  [0.8, 0.1],
  [-0.7, 0.9],
  [0.1, 0.2],
  [-0.2, 0.75],
  [0.4, 0.5],
];

export function fiveLines(seed, sizes = [100, 100, 100, 100, 100], clutter = 500) {
  const random = seeded(seed);
  const onLines = FIVE_LINES.flatMap(([slope, intercept], label) =>
    range(sizes[label], () => random.uniform()).map((x) => [
      x,
      slope * x + intercept + random.normal(0.003),
      label,
    ]),
  );
  const others = uniformRows(random, clutter, 2).map((row) => [...row, -1]);
  return labelled(random, [...onLines, ...others]);
}
