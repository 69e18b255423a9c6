// What is particular to one model. What holds for all is in kernels.test.ts and shapes/ransac.test.ts.
import { describe, expect, test } from "vitest";
import {
  affineModel,
  ellipseModel,
  fundamentalModel,
  median,
  multiRansac,
  ransac,
  rigidModel,
  similarityModel,
  sphereModel,
} from "../../bindings/index.js";
import { SHAPES, SPACE_TURN } from "../shapes/support.js";
import { dataTest, listCsv, readRows } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { dot, range, seeded, sum } from "../support/generate.js";

const linearPart = ({ matrix }) => {
  const side = Math.sqrt(matrix.length);
  return range(side - 1, (r) => matrix.slice(r * side, (r + 1) * side - 1));
};
const determinant = ([a, b, c]) =>
  c
    ? sum(
        range(3, (i) => a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])),
      )
    : a[0] * b[1] - a[1] * b[0];

describe("transforms", () => {
  test("three pairs give the rotation that they give when repeated, however thin their triangle", () => {
    const random = seeded(1);
    for (const width of [1, 1, 1, 0.1, 0.01, 1e-3, 1e-4]) {
      const pairs = random
        .normalRows(3, 6)
        .map((row) => row.map((x, c) => (c % 3 ? width * x : x)));
      for (const model of [rigidModel, similarityModel]) {
        expectClose(model.fit(pairs).matrix, model.fit([...pairs, ...pairs]).matrix, 1e-7);
      }
    }
  });

  test.each([2, 3])("in %i-D, only an affine map mirrors", (axes) => {
    const random = seeded(axes);
    for (const rows of [axes + 1, 5, 50]) {
      const pairs = random.normalRows(rows, axes).map((p) => [...p, ...p.with(0, -p[0])]);
      const turn = linearPart(rigidModel.fit(pairs));
      expect(determinant(turn)).toBeCloseTo(1, 12);
      expectClose(
        turn.flatMap((a) => turn.map((b) => dot(a, b))),
        range(axes ** 2, (i) => Number(i % (axes + 1) === 0)),
      );
      expect(determinant(linearPart(similarityModel.fit(pairs)))).toBeGreaterThan(0);
      expect(determinant(linearPart(affineModel.fit(pairs)))).toBeCloseTo(-1, 9);
    }
  });

  test.each([
    [
      "no turn",
      [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ],
    ],
    [
      "a half turn",
      [
        [0, 1, 0],
        [1, 0, 0],
        [0, 0, -1],
      ],
    ],
    ["a sixth of a turn", SPACE_TURN],
  ])("%s is found from points on a floor, even between unlike units", (_, turn) => {
    const floor = range(12, (i) => [i % 4, i >> 2, 0]);
    const pairs = (scale) =>
      floor.map((p) => [...p, ...turn.map((row) => scale * dot(row, p) + 7)]);
    const matrix = (scale) => [
      ...turn.flatMap((row) => [...row.map((x) => scale * x), 7]),
      0,
      0,
      0,
      1,
    ];
    expectClose(rigidModel.fit(pairs(1)).matrix, matrix(1));
    expectClose(similarityModel.fit(pairs(1000)).matrix, matrix(1000), 1e-9);
  });
});

describe("an ellipse", () => {
  const on = ({ center, radii: [a, b], angle }, t) => [
    center[0] + a * Math.cos(t) * Math.cos(angle) - b * Math.sin(t) * Math.sin(angle),
    center[1] + a * Math.cos(t) * Math.sin(angle) + b * Math.sin(t) * Math.cos(angle),
  ];

  test.each([0, 0.3, Math.PI / 4, 1.57, -1.57, -1])(
    "has its major radius first, at the angle %d",
    (angle) => {
      for (const minor of [0.05, 1, 4.99]) {
        const truth = { center: [3, -2], radii: [5, minor], angle };
        const found = ellipseModel.fit(range(12, (i) => on(truth, i)));
        expectClose([...found.center, ...found.radii, found.angle], [3, -2, 5, minor, angle], 1e-8);
      }
    },
  );

  test("measures from its centre, along its axes and at its centres of curvature", () => {
    const params = { center: [0, 0], radii: [5, 3], angle: 0 };
    const points = [
      [0, 0],
      [0, 1],
      [0, -7],
      [-9, 0],
      [4, 0],
      [3.2, 0],
      [2, 0],
    ];
    expectClose(
      points.map((p) => ellipseModel.residual(params, p)),
      [3, 2, 4, 4, 1, 1.8, Math.sqrt(6.75)],
    );
    expect(ellipseModel.residual({ ...params, radii: [2, 2] }, [0, 0])).toBeCloseTo(2, 12);
  });

  test("fits a short noisy arc as closely as the true one does", () => {
    const truth = { center: [0, 0], radii: [5, 2], angle: 0.5 };
    for (let seed = 0; seed < 20; seed++) {
      const random = seeded(seed);
      const start = random.uniform(0, Math.PI);
      const arc = range(60, (i) => on(truth, start + i / 50).map((x) => x + random.normal(0.02)));
      const error = (params) => sum(arc.map((p) => ellipseModel.residual(params, p) ** 2));
      expect(error(ellipseModel.fit(arc))).toBeLessThan(1.02 * error(truth));
    }
  });
});

test("a sphere's radius is unbiased on a small noisy cap", () => {
  const random = seeded(1);
  const cap = range(5000, () => {
    const [x, y] = range(2, () => random.uniform(-2, 2));
    return [x, y, Math.sqrt(100 - x * x - y * y) + random.normal(0.1)];
  });
  expect(Math.abs(sphereModel.fit(cap).radius - 10)).toBeLessThan(0.4);
});

describe("a fundamental matrix", () => {
  const { draw } = SHAPES.find(({ model }) => model === fundamentalModel);

  test("has rank 2, unit length and a positive largest entry, from any number of matches", () => {
    const random = seeded(1);
    const counts = new Set();
    for (const rows of [...Array(30).fill(7), 8, 9, 100]) {
      const solutions = fundamentalModel.solve(range(rows, () => draw(random, 0.05)));
      counts.add(solutions.length);
      for (const { matrix } of solutions) {
        expect(determinant(range(3, (r) => matrix.slice(3 * r, 3 * r + 3)))).toBeCloseTo(0, 13);
        expect(Math.hypot(...matrix)).toBeCloseTo(1, 14);
        expect(Math.max(...matrix)).toBeGreaterThanOrEqual(-Math.min(...matrix));
      }
    }
    expect([...counts]).toEqual(expect.arrayContaining([1, 3]));
  });

  test.each([
    ["along x, as in rectified stereo", ([x, y], near) => [x - 40 * near, y]],
    ["along y", ([x, y], near) => [x, y + 40 * near]],
    ["straight ahead", ([x, y], near) => [x * (1 + near / 4), y * (1 + near / 4)]],
  ])("is exact for a step %s, even with nearly all of the scene on a plane", (_, moved) => {
    for (const [seed, onPlane] of [0, 0, 190, 190, 190].entries()) {
      const random = seeded(seed);
      const matches = range(220, (row) => {
        const point = range(2, () => random.uniform(-300, 300));
        const other = moved(point, row < onPlane ? 0.2 : random.uniform(0.5, 2));
        return [...point, ...other.map((x) => x + (row < 200 ? 0 : random.normal(50)))];
      });
      const { outliers } = ransac(matches, fundamentalModel, { threshold: 1e-4, seed });
      expect(outliers).toEqual(range(20, (i) => 200 + i));
    }
  });

  dataTest("is as accurate as OpenCV's USAC on real pairs", () => {
    const errors = listCsv("fundamental").flatMap((file) => {
      const rows = readRows(file);
      const [matches, checks] = [0, 1].map((isCheck) =>
        rows.filter((row) => row[4] === isCheck).map((row) => row.slice(0, 4)),
      );
      return range(20, (seed) => {
        const { params } = ransac(matches, fundamentalModel, { threshold: 1, seed });
        return sum(checks.map((row) => fundamentalModel.residual(params, row))) / checks.length;
      });
    });
    expect(sum(errors) / errors.length).toBeLessThan(2.05);
    expect(median(errors)).toBeLessThan(0.5);
  });
});

test.each(SHAPES.filter(({ model }) => !/line|plane|regression|circle/.test(model.name)))(
  "multiRansac tells $title from another",
  ({ model, draw }) => {
    const random = seeded(1);
    const other = (row) => row.map((value, c) => (c < row.length / 2 ? 3 - value : 1.5 + value));
    const isMatch = draw(random, 0).length > 3;
    const second = (row) => (isMatch ? [...other(row).slice(0, 2), ...row.slice(2)] : other(row));
    const points = [
      ...range(200, () => draw(random, 0.005)),
      ...range(120, () => second(draw(random, 0.005))),
      ...range(60, () => draw(random, 4)),
    ];
    const { structures, labels } = multiRansac(points, model, { threshold: 0.03 });
    expect(structures).toHaveLength(2);
    expect(range(320).filter((row) => labels[row] !== Number(row >= 200)).length).toBeLessThan(16);
  },
);

describe("a custom model's solve", () => {
  /** Two points lie on two circles of radius 5. `fit` knows only the wrong one. */
  const centres = ([[x, y], [u, v]]) => {
    const half = Math.hypot(u - x, v - y) / 2;
    const rise = Math.sqrt(25 - half * half) / (2 * half);
    const both = [1, -1].map((side) => [
      (x + u) / 2 + side * rise * (y - v),
      (y + v) / 2 + side * rise * (u - x),
    ]);
    return rise > 0 && half > 0 ? both.sort((a, b) => b[1] - a[1]) : [];
  };
  const coin = {
    sampleSize: 2,
    fit: (points) => (points.length === 2 ? (centres(points)[0] ?? null) : null),
    solve: centres,
    residual: ([x, y], p) => Math.hypot(p[0] - x, p[1] - y) - 5,
  };
  const arc = range(30, (i) => [1 + 5 * Math.sin(i / 15 - 1), 2 + 5 * Math.cos(i / 15 - 1)]);
  const threshold = 1e-6;

  test("has every solution tried", () => {
    expectClose(ransac([...arc, [9, 9]], coin, { threshold }).params, [1, 2], 1e-6);
    expect(() => ransac(arc, { ...coin, solve: undefined }, { threshold })).toThrow("chance");
  });

  test("must be a function that returns an array", () => {
    expect(() => ransac(arc, { ...coin, solve: 1 }, { threshold })).toThrow("model.solve:");
    expect(() => ransac(arc, { ...coin, solve: () => null }, { threshold })).toThrow("an array");
  });
});
