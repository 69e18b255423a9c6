// Families for `ransac` with no threshold, and for matches that agree only by chance.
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
  type Model,
} from "inlier";
import type { Draws } from "../support/draws.js";
import { sweep, type Family, type Trial } from "./family.js";
import { range, ransacOutliers, repeated } from "./parts.js";

interface Shape {
  readonly model: Model<unknown>;
  /** An exact point of one instance of the model, which spans about a box of side 100. */
  draw(random: Draws): number[];
}

const inBox = (random: Draws, cols: number): number[] => range(cols, () => random.uniform(0, 100));
const onArc = (random: Draws, major: number, minor: number): number[] => {
  const angle = random.uniform(0, 2 * Math.PI);
  const [x, y] = [major * Math.cos(angle), minor * Math.sin(angle)];
  return [50 + 0.8 * x - 0.6 * y, 50 + 0.6 * x + 0.8 * y];
};
const shape = (model: Model<unknown>, draw: Shape["draw"]): Shape => ({ model, draw });
const mapped = (model: Model<unknown>, cols: number, map: (from: number[]) => number[]): Shape =>
  shape(model, (random) => {
    const from = inBox(random, cols);
    return [...from, ...map(from.map((value) => value - 50)).map((value) => value + 52)];
  });
const turn = ([x, y, ...z]: number[]): number[] => [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y, ...z];
const tumble = (from: number[]): number[] => turn(turn(from).reverse()).map((value) => -value);

const SHAPES: Record<string, Shape> = {
  line: shape(lineModel, (random) => inBox(random, 1).flatMap((x) => [x, 20 + x / 2])),
  "line in 3-D": shape(lineModel, (random) => inBox(random, 1).flatMap((x) => [x, 30, 99 - x])),
  circle: shape(circleModel, (random) => onArc(random, 30, 30)),
  ellipse: shape(ellipseModel, (random) => onArc(random, 40, 20)),
  plane: shape(planeModel, (random) => {
    const [x, y] = inBox(random, 2);
    return [x, y, 40 + 0.3 * x - 0.2 * y];
  }),
  sphere: shape(sphereModel, (random) => {
    const ray = range(3, () => random.normal());
    return ray.map((value) => 50 + (35 * value) / Math.hypot(...ray));
  }),
  regression: shape(regressionModel, (random) => inBox(random, 1).flatMap((x) => [x, 80 - x / 2])),
  rigid: mapped(rigidModel, 2, turn),
  "rigid in 3-D": mapped(rigidModel, 3, tumble),
  similarity: mapped(similarityModel, 2, (from) => turn(from).map((value) => 0.8 * value)),
  "similarity in 3-D": mapped(similarityModel, 3, (from) => tumble(from).map((x) => 0.8 * x)),
  affine: mapped(affineModel, 2, ([x, y]) => [0.9 * x + 0.2 * y, 0.7 * y]),
  "affine in 3-D": mapped(affineModel, 3, ([x, y, z]) => tumble([0.9 * x + 0.2 * y, 0.7 * y, z])),
  homography: mapped(homographyModel, 2, ([x, y]) => turn([x, y]).map((v) => v / (1.2 + x / 400))),
  fundamental: shape(fundamentalModel, (random) => {
    const [x, y, z] = [random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(8, 16)];
    const other = [0.96 * x + 0.28 * z - 4, y + 0.5, 0.96 * z - 0.28 * x + 1];
    return [[x, y, z], other].flatMap(([a, b, depth]) => [a, b].map((v) => 50 + (80 * v) / depth));
  }),
};
// A residual of its own hides from the search that this is a line.
const customLine: typeof lineModel = {
  ...lineModel,
  residual: (line, point) => lineModel.residual(line, point),
};
SHAPES["custom line"] = { ...SHAPES.line, model: customLine };
const MATCHED = ["rigid", "similarity", "affine", "homography"];

/** `count` noisy points of the shape, and then clutter. */
function scene(
  name: string,
  random: Draws,
  count: number,
  clutter: number,
  noise: number,
): number[][] {
  const { draw } = SHAPES[name];
  const points = range(count, () => draw(random).map((value) => value + random.normal(noise)));
  return [...points, ...range(clutter, () => inBox(random, draw(random).length))];
}

/** The first `count` rows are sound. */
function trialOf(
  points: number[][],
  count: number,
  model: Model<unknown>,
  options: { seed: number; threshold?: number; maxTrials?: number },
): Trial {
  const flag = (): number[] => ransacOutliers(points, model, options);
  const planted = range(points.length - count, (i) => count + i);
  return { rows: points.length, planted, methods: { RANSAC: flag } };
}

const family = (
  name: string,
  falseAlarms: number,
  misses: number,
  points: Family["points"],
): Family => ({
  name,
  limits: { falseAlarms, misses },
  points,
});

/** Three pixels, if the box is an image 600 wide. */
const THRESHOLD = 0.5;

const freeFamilies = [
  family(
    "Each model with no threshold",
    0.07,
    0.06,
    sweep(
      { name: Object.keys(SHAPES), clutter: [0, 0.3, 0.6, 0.7], origin: [0, 5e6] },
      ({ name, clutter, origin }, random, seed) => {
        const count = Math.round(500 * (1 - clutter));
        const points = scene(name, random, count, 500 - count, 0.3);
        const moved = points.map((point) => point.map((value) => value + origin));
        return trialOf(moved, count, SHAPES[name].model, { seed });
      },
    ),
  ),
  family(
    "Exact shapes, and few points",
    0.04,
    0.06,
    sweep(
      { name: Object.keys(SHAPES), noise: [0, 0.1], count: [60, 200] },
      ({ name, noise, count }, random, seed) =>
        trialOf(scene(name, random, count, count / 2, noise), count, SHAPES[name].model, { seed }),
    ),
  ),
  family(
    "One row in twenty is sound",
    0.05,
    0.04,
    sweep({ name: ["rigid in 3-D", "similarity", "line", "circle"] }, ({ name }, random, seed) =>
      trialOf(
        scene(name, random, 100, 1900, name === "rigid in 3-D" ? 1 : 0.1),
        100,
        SHAPES[name].model,
        { seed },
      ),
    ),
  ),
  family(
    "Tracks, whose errors stay near",
    0.07,
    0.12,
    sweep({ sound: [30, 300] }, ({ sound }, random, seed) => {
      const points = [
        ...scene("homography", random, sound, 0, 0.3),
        ...scene("homography", random, 2.3 * sound, 0, 0),
      ];
      for (const point of points.slice(sound))
        for (const c of [2, 3]) point[c] += random.uniform(-15, 15);
      return trialOf(points, sound, homographyModel, { seed });
    }),
  ),
  family(
    "Whole pixels along a level edge",
    0.01,
    0.06,
    sweep({ noise: [0.3, 0.5], clutter: [0, 100, 600] }, ({ noise, clutter }, random, seed) => {
      const edge = range(300, () => [random.uniform(0, 100), 40 + random.normal(noise)]);
      const points = [...edge, ...range(clutter, () => inBox(random, 2))];
      return trialOf(
        points.map((point) => point.map(Math.round)),
        300,
        lineModel,
        { seed },
      );
    }),
  ),
  family(
    "A scan whose missed pixels are zeros",
    0.02,
    0.03,
    sweep({ zeros: [200, 800] }, ({ zeros }, random, seed) => {
      const points = [...scene("plane", random, 400, 100, 0.3), ...range(zeros, () => [0, 0, 0])];
      return trialOf(points, 400, planeModel, { seed });
    }),
  ),
  family(
    "No shape at all",
    0,
    // The test of chance lets one run in a hundred through, so some point has one in its ten.
    0.1,
    sweep(
      { name: ["line", "circle", "plane", "rigid", "affine"], rows: [100, 300] },
      ({ name, rows }, random, seed) =>
        trialOf(scene(name, random, 0, rows, 0), 0, SHAPES[name].model, { seed }),
    ),
  ),
];

const matchFamilies = [
  family(
    "Many matches share a keypoint",
    0.08,
    0.04,
    sweep(
      {
        name: MATCHED,
        sound: [25, 0],
        shared: [20, 60],
        image: [2, 1],
        threshold: [THRESHOLD, undefined],
      },
      ({ name, sound, shared, image, threshold }, random, seed) => {
        const [points, keypoint] = [
          scene(name, random, sound, 50 + shared, 0.07),
          inBox(random, 2),
        ];
        for (const point of points.slice(-shared)) point.splice(2 * image - 2, 2, ...keypoint);
        return trialOf(points, sound, SHAPES[name].model, { seed, threshold });
      },
    ),
  ),
  family(
    "Many matches end within a pixel of one spot",
    0.08,
    0.04,
    sweep(
      { name: MATCHED, threshold: [THRESHOLD, undefined] },
      ({ name, threshold }, random, seed) => {
        const [points, spot] = [scene(name, random, 25, 110, 0.07), inBox(random, 2)];
        for (const point of points.slice(-60))
          point.splice(2, 2, ...spot.map((value) => value + random.normal(0.07)));
        return trialOf(points, 25, SHAPES[name].model, { seed, threshold });
      },
    ),
  ),
  family(
    "A keypoint that passes for an epipole",
    0.08,
    0.1,
    sweep({ image: [1, 2], shared: [25, 60, 120] }, ({ image, shared }, random, seed) => {
      const [points, keypoint] = [
        scene("fundamental", random, 50, 20 + shared, 0.07),
        inBox(random, 2),
      ];
      for (const point of points.slice(-shared)) point.splice(2 * image - 2, 2, ...keypoint);
      return trialOf(points, 50, fundamentalModel, { seed, threshold: THRESHOLD });
    }),
  ),
  family(
    "A handful of random matches",
    0,
    0.02,
    sweep(
      { name: MATCHED, rows: [5, 6, 7, 8], copies: [1, 2], threshold: [THRESHOLD, undefined] },
      ({ name, rows, copies, threshold }, random, seed) =>
        repeated(10, () => {
          const points = scene(name, random, 0, rows, 0).flatMap((row) => range(copies, () => row));
          return trialOf(points, 0, SHAPES[name].model, { seed, threshold, maxTrials: 2000 });
        }),
    ),
  ),
  family(
    "A handful of sound matches",
    0.04,
    0,
    sweep(
      { name: MATCHED, rows: [4, 5, 6, 8], noise: [0, 0.05] },
      ({ name, rows, noise }, random, seed) =>
        repeated(10, () =>
          trialOf(scene(name, random, rows, 0, noise), rows, SHAPES[name].model, {
            seed,
            threshold: THRESHOLD,
          }),
        ),
    ),
  ),
];

export const thresholdFamilies: Family[] = [...freeFamilies, ...matchFamilies];
