import {
  affineModel,
  circleModel,
  ellipseModel,
  fundamentalModel,
  homographyModel,
  lineModel,
  planeModel,
  regressionModel,
  rigidModel,
  similarityModel,
  sphereModel,
} from "../../bindings/index.js";
import { dot, range, seeded } from "../support/generate.js";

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

export function project(m, [x, y]) {
  const w = m[6] * x + m[7] * y + m[8];
  return [(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w];
}

const within = (random, cols) => range(cols, () => random.uniform(-5, 5));
const blurred = (onShape) => (random, noise) =>
  onShape(random).map((x) => x + random.normal(noise));
const line = (cols) =>
  blurred((random) => {
    const along = random.uniform(-5, 5);
    return range(cols, (c) => 1 + along * Math.cos(c));
  });
const flat = (cols) =>
  blurred((random) => {
    const x = within(random, cols - 1);
    return [...x, x.reduce((total, value, c) => total + 0.5 * value * Math.cos(c), 1)];
  });
const circle = blurred((random) => {
  const angle = random.uniform(0, 4);
  return [1 + 3 * Math.cos(angle), 3 * Math.sin(angle) - 1];
});
const matches = blurred((random) => {
  const source = within(random, 2);
  return [...source, ...project([0.9, 0.2, 1, -0.1, 1.1, -2, 0.02, -0.03, 1], source)];
});
const ellipse = blurred((random) => {
  const angle = random.uniform(0, 2 * Math.PI);
  const [x, y] = [5 * Math.cos(angle), 2 * Math.sin(angle)];
  return [1 + 0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y - 1];
});
const sphere = blurred((random) => {
  const [x, y, z] = range(3, () => random.normal());
  return [x, y, Math.abs(z)].map((value, c) => c + (4 * value) / Math.hypot(x, y, z));
});

const TURN = [
  [-0.6, -0.8],
  [0.8, -0.6],
];
export const SPACE_TURN = [
  [2 / 3, -1 / 3, 2 / 3],
  [2 / 3, 2 / 3, -1 / 3],
  [-1 / 3, 2 / 3, 2 / 3],
];
const scaled = (rows, factor) => rows.map((row) => row.map((value) => factor(row) * value));
const moved = (linear) =>
  blurred((random) => {
    const source = within(random, linear.length);
    return [...source, ...linear.map((row, r) => dot(row, source) + r - 0.5)];
  });
const views = blurred((random) => {
  const point = [...within(random, 2), random.uniform(6, 14)];
  const [x, y, z] = point;
  const other = [0.96 * x + 0.28 * z - 4, y + 0.5, 0.96 * z - 0.28 * x + 1];
  return [point, other].flatMap(([a, b, depth]) => [(8 * a) / depth, (8 * b) / depth]);
});

/** `draw(random, noise)` gives a point of one instance of the model, which spans about ±5. */
export const SHAPES = [
  { title: "a line", model: lineModel, draw: line(2) },
  { title: "a line in 5 columns", model: lineModel, draw: line(5) },
  { title: "a circle", model: circleModel, draw: circle },
  { title: "a plane", model: planeModel, draw: flat(3) },
  { title: "a plane in 6 columns", model: planeModel, draw: flat(6) },
  { title: "a homography", model: homographyModel, draw: matches },
  { title: "an ellipse", model: ellipseModel, draw: ellipse },
  { title: "a sphere", model: sphereModel, draw: sphere },
  ...[TURN, SPACE_TURN].flatMap((turn) => [
    { title: `a rigid motion in ${turn.length}-D`, model: rigidModel, draw: moved(turn) },
    {
      title: `a similarity in ${turn.length}-D`,
      model: similarityModel,
      draw: moved(scaled(turn, () => 0.7)),
    },
    {
      title: `an affine map in ${turn.length}-D`,
      model: affineModel,
      draw: moved(scaled(turn, ([first]) => 0.3 + first ** 2)),
    },
  ]),
  { title: "a fundamental matrix", model: fundamentalModel, draw: views },
  { title: "a regression", model: regressionModel, draw: flat(2) },
  { title: "a regression in 6 columns", model: regressionModel, draw: flat(6) },
];
