import { describe, expect, test } from "vitest";
import {
  affineModel,
  fundamentalModel,
  homographyModel,
  InputError,
  invertTransform,
  isolationForest,
  lineModel,
  multiRansac,
  pairPoints,
  planeModel,
  ransac,
  rigidModel,
  similarityModel,
  transformPoints,
} from "../../bindings/index.js";
import { scatter3dPlot } from "../../bindings/plot/index.js";
import { SHAPES } from "../shapes/support.js";
import { expectClose } from "../support/expect.js";
import { range, seeded } from "../support/generate.js";

const threshold = 0.1;
const rows = range(40, (i) => [i % 8, i >> 3, i === 7 ? 3 : 1]);
const interleaved = rows.flatMap((point) => [NaN, ...point, Infinity]);

describe.each([
  ["objects", rows.map(([x, y, z]) => ({ z, y, x, colour: "red" }))],
  ["a typed buffer", { data: Float32Array.from(interleaved), cols: 3, stride: 5, offset: 1 }],
  ["a buffer with no last padding", { data: interleaved.slice(1, -1), cols: 3, stride: 5 }],
  ["part of a buffer", { data: [...interleaved, 1], cols: 3, stride: 5, offset: 1, rows: 40 }],
])("points as %s", (_, points) => {
  test("give what rows give", () => {
    expect(ransac(points, planeModel, { threshold })).toEqual(
      ransac(rows, planeModel, { threshold }),
    );
    expect(multiRansac(points, planeModel, { threshold })).toEqual(
      multiRansac(rows, planeModel, { threshold }),
    );
    expect(pairPoints(points, rows).data).toEqual(
      Float64Array.from(rows.flatMap((p) => [...p, ...p])),
    );
    expect(scatter3dPlot(points)).toEqual(scatter3dPlot(rows));
  });

  test("are refused where columns are not coordinates", () => {
    expect(() => isolationForest(points)).toThrow(InputError);
  });
});

test("objects have a z if any has, and one that lacks it is missing a value", () => {
  const flat = range(9, (i) => ({ x: i, y: 2 * i }));
  expect(ransac(flat, lineModel, { threshold }).params.point).toEqual([4, 8]);
  const mixed = flat.map((point, i) => (i ? { ...point, z: 1 } : point));
  expect(ransac(mixed, lineModel, { threshold, missing: "drop" }).dropped).toEqual([0]);
});

test.each([
  [[{ x: 1, y: 2 }, [3, 4]], "row 1"],
  [[{ x: 1, y: "2" }], 'column 1 ("y")'],
  [{ data: [1, 2, 3, 4], cols: 2, stride: 1 }, "stride"],
  [{ data: [1, 2, 3, 4], cols: 2, stride: 3, offset: 2 }, "stride"],
  [{ data: [1, 2, 3, 4], cols: 2, stride: 3 }, "expected 5 for 2 points"],
  [{ data: [1, "2", 3], cols: 2, stride: 3 }, "row 0, column 1"],
  [{ data: [], cols: 2, stride: 3 }, "empty"],
])("the points %j are refused", (points, message) => {
  expect(() => ransac(points, lineModel, { threshold })).toThrow(message);
});

test("pairs keep their gaps for the fit to judge, and their two sides must be alike", () => {
  expect([...pairPoints([[1, null]], [{ x: 3, y: 4 }]).data]).toEqual([1, NaN, 3, 4]);
  expect(() => pairPoints(rows, rows.slice(1))).toThrow("to has 39 points");
  expect(() => pairPoints([[1, 2]], [[1, 2, 3]])).toThrow("of 2 coordinates, like from");
  expect(() => pairPoints([[1, 2]], [[1, Infinity]])).toThrow("to, row 0, column 1");
});

const MAPS = [rigidModel, similarityModel, affineModel, homographyModel];

describe.each(SHAPES.filter(({ model }) => MAPS.includes(model)))("$title", ({ model, draw }) => {
  test.each([
    [1, 0, 1e-9],
    [100, 5e6, 1e-5],
  ])("maps points there and back, scaled by %d and shifted by %d", (scale, shift, tolerance) => {
    const random = seeded(1);
    const pairs = range(20, () => draw(random, 0).map((value) => scale * value + shift));
    const axes = pairs[0].length / 2;
    const [from, to] = [0, axes].map((start) =>
      pairs.map((pair) => pair.slice(start, start + axes)),
    );
    const params = model.fit(pairs);
    const inverse = invertTransform(params);
    const misses = (found, truth) =>
      truth.flat().map((value, i) => Math.abs(value - found.data[i]));
    expect(Math.max(...misses(transformPoints(params, from), to))).toBeLessThan(tolerance);
    expect(Math.max(...misses(transformPoints(inverse, to), from))).toBeLessThan(tolerance);
    expect(inverse.matrix.at(-1)).toBe(1);
  });
});

test("a transform takes columns, and passes a gap on", () => {
  const params = { matrix: [0, -2, 10, 2, 0, 20, 0, 0, 1] };
  const moved = transformPoints(params, [
    { x: 1, y: 0 },
    { x: null, y: 1 },
  ]);
  expect(moved).toEqual({ data: Float64Array.of(10, 22, NaN, NaN), cols: 2, rows: 2 });
  expect(invertTransform(params).matrix).toEqual([0, 0.5, -10, -0.5, 0, 5, 0, 0, 1]);
  expectClose(
    invertTransform({ matrix: [0, 0, 2, 0, 1, 0, 1, 0, 1] }).matrix,
    [-0.5, 0, 1, 0, 1, 0, 0.5, 0, 0],
  );
});

test("what is no transform is refused", () => {
  const { draw } = SHAPES.find(({ model }) => model === fundamentalModel);
  const random = seeded(2);
  const epipolar = fundamentalModel.fit(range(20, () => draw(random, 0.01)));
  expect(() => invertTransform(epipolar)).toThrow("singular");
  for (const params of [
    null,
    { params: epipolar },
    { matrix: [1, 0, 0, 1] },
    { matrix: Array(9) },
  ]) {
    expect(() => transformPoints(params, rows)).toThrow("params: received");
  }
  expect(() => transformPoints(epipolar, rows)).toThrow("expected 2 for a 3 × 3 matrix");
  expect(() => ransac([[1, 2, 3, 4, 5]], rigidModel, { threshold })).toThrow("expected 4 or 6");
});
