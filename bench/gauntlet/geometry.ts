// Shapes and matches at a known threshold: every model, two views of a scene, and a matcher's scores.
import * as inlier from "inlier";
import type { Model, RansacOptions } from "inlier";
import type { Draws } from "../support/draws.js";
import { sweep, type Family, type Trial } from "./family.js";
import { range, ransacOutliers } from "./parts.js";

/** Everything spans about 1,000 units, as an image does, with noise of 0.5 in each coordinate. */
const SIDE = 1000;
const NOISE = 0.5;
const THRESHOLD = 3;
const MAP_ORIGIN = 5e6;
const LIMITS = { falseAlarms: 0.02, misses: 0.05 };

/** Picks an instance of a model, and returns a maker of its exact rows. */
type Instance = (random: Draws) => () => number[];

const anywhere = (random: Draws, cols: number): number[] =>
  range(cols, () => random.uniform(0, SIDE));

/** Turns a point about the middle, in the plane of two of its axes. */
function turned(point: number[], angle: number, a = 0, b = 1): number[] {
  const [x, y] = [point[a] - SIDE / 2, point[b] - SIDE / 2];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return point.with(a, SIDE / 2 + cos * x - sin * y).with(b, SIDE / 2 + sin * x + cos * y);
}

const transform =
  (axes: number, stretch: (axis: number) => number): Instance =>
  (random) => {
    const angles = range(axes - 1, () => random.uniform(-Math.PI, Math.PI));
    return () => {
      const from = anywhere(random, axes);
      const stretched = from.map((value, axis) => stretch(axis) * value + 40);
      return [...from, ...angles.reduce((p, angle, a) => turned(p, angle, a, a + 1), stretched)];
    };
  };

/** Two cameras. A point on the wall is 10 away; any other is from 4 to 8. */
function twoViews(random: Draws, motion = "sideways"): (isOnWall?: boolean) => number[] {
  const [pan, tilt] = [random.uniform(-0.2, 0.2), random.uniform(-0.3, 0.3)];
  const step = motion === "forward" ? [0.1, 0.05, -1.5] : [1, random.uniform(-0.5, 0.5), 0.2];
  return (isOnWall = false) => {
    const from = anywhere(random, 2);
    const [x, y] = from.map((value) => value / SIDE - 0.5);
    const depth = isOnWall ? 10 / (1 + tilt * x) : random.uniform(4, 8);
    const ray = [x * Math.cos(pan) + Math.sin(pan), y, Math.cos(pan) - x * Math.sin(pan)];
    const [u, v, w] = ray.map((value, axis) => depth * value + step[axis]);
    return [...from, SIDE * (u / w + 0.5), SIDE * (v / w + 0.5)];
  };
}

const MODELS = {
  ellipse: [
    inlier.ellipseModel,
    (random) => {
      const [angle, minor] = [random.uniform(0, Math.PI), random.uniform(60, 400)];
      return () => {
        const along = random.uniform(0, 4.5);
        return turned([500 + 400 * Math.cos(along), 500 + minor * Math.sin(along)], angle);
      };
    },
  ],
  // The cap that a scanner sees.
  sphere: [
    inlier.sphereModel,
    (random) => () => {
      const direction = [random.normal(), random.normal(), 1 + Math.abs(random.normal())];
      return direction.map((value) => 500 + (300 * value) / Math.hypot(...direction));
    },
  ],
  "rigid 2-D": [inlier.rigidModel, transform(2, () => 1)],
  "rigid 3-D": [inlier.rigidModel, transform(3, () => 1)],
  "similarity 2-D": [inlier.similarityModel, transform(2, () => 0.7)],
  "similarity 3-D": [inlier.similarityModel, transform(3, () => 0.7)],
  "affine 2-D": [inlier.affineModel, transform(2, (axis) => 1 - 0.3 * axis)],
  "affine 3-D": [inlier.affineModel, transform(3, (axis) => 1 - 0.3 * axis)],
  homography: [
    inlier.homographyModel,
    (random) => {
      const match = twoViews(random);
      return () => match(true);
    },
  ],
  fundamental: [
    inlier.fundamentalModel,
    (random) => {
      const match = twoViews(random);
      return () => match();
    },
  ],
} satisfies Record<string, [Model<unknown>, Instance]>;

type ModelName = keyof typeof MODELS;

/** The `exact` rows with noise, then `others`, which are the outliers. */
function trial(
  random: Draws,
  model: Model<unknown>,
  exact: number[][],
  others: number[][],
  options: Partial<RansacOptions<unknown>>,
  origin = 0,
): Trial {
  const points = [...exact, ...others].map((row) =>
    row.map((value) => origin + value + random.normal(NOISE)),
  );
  const find = (): number[] => ransacOutliers(points, model, { threshold: THRESHOLD, ...options });
  return {
    rows: points.length,
    planted: range(others.length, (i) => exact.length + i),
    methods: { ransac: find },
  };
}

function cluttered(
  random: Draws,
  name: ModelName,
  inliers: number,
  clutter: number,
): { model: Model<unknown>; exact: number[][]; others: number[][] } {
  const [model, instance] = MODELS[name];
  const exact = range(inliers, instance(random));
  return { model, exact, others: range(clutter, () => anywhere(random, exact[0].length)) };
}

function scoredFamily(name: string, names: ModelName[], limits: Family["limits"]): Family {
  return {
    name,
    limits,
    points: sweep({ name: names, rows: [2000, 10_000] }, ({ name, rows }, random, seed) => {
      const { model, exact, others } = cluttered(random, name, 0.03 * rows, 0.97 * rows);
      const quality = range(rows, (row) => (row < exact.length ? 2 : 0) + random.normal());
      return trial(random, model, exact, others, { quality, seed });
    }),
  };
}

export const geometryFamilies: Family[] = [
  {
    name: "every model in clutter",
    limits: LIMITS,
    points: sweep(
      { name: Object.keys(MODELS) as ModelName[], clutter: [0, 0.3, 0.6], origin: [0, MAP_ORIGIN] },
      ({ name, clutter, origin }, random, seed) => {
        const { model, exact, others } = cluttered(
          random,
          name,
          300 - 300 * clutter,
          300 * clutter,
        );
        return trial(random, model, exact, others, { seed }, origin);
      },
    ),
  },
  {
    // Only the matches off the wall can tell a wrong matrix, so only they count as clean.
    name: "two views of a dominant plane",
    limits: { falseAlarms: 0.1, misses: 0.1 },
    points: sweep(
      {
        motion: ["sideways", "forward"],
        offPlane: [10, 30],
        clutter: [20, 200],
        origin: [0, MAP_ORIGIN],
      },
      ({ motion, offPlane, clutter, origin }, random, seed) => {
        const match = twoViews(random, motion);
        const exact = range(300 + offPlane, (row) => match(row < 300));
        const others = range(clutter, () => anywhere(random, 4));
        const options = { threshold: 1.5, seed };
        return {
          ...trial(random, inlier.fundamentalModel, exact, others, options, origin),
          unsure: range(300),
        };
      },
    ),
  },
  scoredFamily("a few true matches with high scores", ["homography", "affine 3-D"], LIMITS),
  // Seven clean rows are so rare here that the search now and then misses, and refuses.
  scoredFamily("the same, for two views", ["fundamental"], { ...LIMITS, falseAlarms: 0.06 }),
  {
    // The first outliers agree on a model of their own, as matches of a repeated texture do.
    name: "scores that mislead",
    limits: LIMITS,
    points: sweep(
      {
        name: ["homography", "similarity 2-D"] as const,
        scores: ["random", "equal", "reversed", "decoy"] as const,
      },
      ({ name, scores }, random, seed) => {
        const { model, exact, others } = cluttered(random, name, 300, 640);
        const decoy = range(60, MODELS[name][1](random));
        const quality = range(1000, (row) => {
          const lead = {
            random: 0,
            equal: 0,
            reversed: row >= 300,
            decoy: row >= 300 && row < 360,
          };
          return scores === "equal" ? 1 : 5 * Number(lead[scores]) + random.normal();
        });
        return trial(random, model, exact, [...decoy, ...others], { quality, seed });
      },
    ),
  },
];
