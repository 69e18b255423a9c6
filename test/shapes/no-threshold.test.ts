import { describe, expect, test } from "vitest";
import {
  fundamentalModel,
  homographyModel,
  lineModel,
  NoConsensusError,
  planeModel,
  ransac,
} from "../../bindings/index.js";
import { dataTest, listCsv, readRows } from "../support/data.js";
import { range, seeded, sum } from "../support/generate.js";
import { SHAPES, uniformRows } from "./support.js";

const mean = (values) => sum(values) / values.length;
const NOISE = 0.008;

describe.each(SHAPES)("$title", ({ model, draw }) => {
  const random = seeded(0);
  const points = range(300, (i) => draw(random, i % 3 ? NOISE : 3));
  const fit = ransac(points, model);

  test("returns its residuals, and a mask that is exactly those within its threshold", () => {
    const residuals = points.map((point) => model.residual(fit.params, point));
    expect(residuals.filter((value, i) => Math.abs(value - fit.residuals[i]) > 1e-12)).toEqual([]);
    expect([...fit.inlierMask]).toEqual([...fit.residuals].map((r) => Number(r <= fit.threshold)));
  });

  test("measures the noise, with a threshold or without", () => {
    // A transform's residual has the noise of both points.
    for (const { scale } of [fit, ransac(points, model, { threshold: 0.08 })]) {
      expect(scale / NOISE).toSatisfy((ratio) => ratio > 0.8 && ratio < 1.7);
    }
  });

  test.each([1e-120, 1e120])("keeps its verdict when scaled by %d", (unit) => {
    const scaled = ransac(
      points.map((point) => point.map((value) => value * unit)),
      model,
    );
    expect(scaled.outliers).toEqual(fit.outliers);
    expect(scaled.threshold / unit / fit.threshold).toBeCloseTo(1, 2);
  });
});

test("a few exact points need no threshold, and a dropped row has no residual", () => {
  const points = [
    [4, 0],
    [4, 1],
    [4, null],
    [4, 2],
    [9, 20],
    [4, 3],
    [4, 4],
  ];
  const fit = ransac(points, lineModel, { threshold: "auto", missing: "drop" });
  expect(fit).toMatchObject({ outliers: [4], dropped: [2], scale: 0 });
  expect([...fit.residuals]).toEqual([0, 0, NaN, 0, 5, 0, 0]);
});

test("a custom model's residual may be in units of its own", () => {
  const ratio = {
    sampleSize: 1,
    fit: (points) => mean(points.map(([x, y]) => y / x)),
    residual: (slope, [x, y]) => y / x / slope - 1,
  };
  const { normal } = seeded(0);
  const points = range(200, (i) => [
    1000 + i,
    Math.round((1000 + i) * (i % 5 ? 7 + normal(0.02) : 9)),
  ]);
  const fit = ransac(points, ratio);
  expect(fit.params).toBeCloseTo(7, 1);
  expect(fit.outliers.filter((row) => row % 5 === 0)).toHaveLength(40);
  expect(fit.outliers.length).toBeLessThan(44);
});

test("two common rows are no structure of a custom model", () => {
  const { normal } = seeded(0);
  const points = range(10, (i) => [i, i + normal()]).flatMap((row) => range(30, () => row));
  const custom = { ...lineModel, residual: (line, point) => lineModel.residual(line, point) };
  expect(ransac(points, custom).outliers.length).toBeLessThanOrEqual(90);
});

test("accept, maxTrials and progress hold through both searches", () => {
  const random = seeded(0);
  const points = uniformRows(random, 1000, 2).map(([x, y], i) => {
    const off = 0.5 + random.normal(0.001);
    return i < 200 ? [x, off] : i < 330 ? [off, y] : [x, y];
  });
  const done = [];
  const fit = ransac(points, lineModel, {
    accept: ({ direction }) => direction[1] > 0.9,
    maxTrials: 3000,
    onProgress: (count) => done.push(count),
  });
  expect(fit.params.point[0]).toBeCloseTo(0.5, 2);
  expect(fit.trials).toBeLessThanOrEqual(3000);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(done.at(-1)).toBe(fit.trials);
});

test("copies of one point, and a cloud with no shape, have no consensus", () => {
  expect(() =>
    ransac(
      range(10, () => [1, 1]),
      lineModel,
      { maxTrials: 500 },
    ),
  ).toThrow(NoConsensusError);
  expect(() => ransac(seeded(0).normalRows(300, 2), lineModel)).toThrow(/No model stands out/);
});

test("four matches, a square's corners, are a homography", () => {
  const corners = [
    [0, 0, 10, 10],
    [1, 0, 30, 12],
    [1, 1, 28, 30],
    [0, 1, 11, 25],
  ];
  for (const threshold of [0.5, undefined]) {
    expect(ransac(corners, homographyModel, { threshold }).outliers).toEqual([]);
  }
});

dataTest.each([
  ["homography", homographyModel, 1.9],
  ["fundamental", fundamentalModel, 2.6],
])("the real pairs of %s predict their check points", (folder, model, limit) => {
  const errors = listCsv(folder).flatMap((file) => {
    const rows = readRows(file);
    const matches = rows.filter((row) => row[4] === 0).map((row) => row.slice(0, 4));
    const checks = rows.filter((row) => row[4] === 1);
    return range(4, (seed) => {
      const { params } = ransac(matches, model, { seed });
      return mean(checks.map((row) => model.residual(params, row)));
    });
  });
  expect(mean(errors)).toBeLessThan(limit);
});

dataTest("the table is found in a real scan", () => {
  const rows = readRows("pointclouds/mosd_test0.csv.gz");
  const points = rows.map((row) => row.slice(0, 3));
  for (const seed of range(3)) {
    const { inlierMask } = ransac(points, planeModel, { seed });
    expect(
      mean(rows.map((row, i) => Number(inlierMask[i] === Number(row[3] === 1)))),
    ).toBeGreaterThan(0.96);
  }
});
