import { describe, expect, test } from "vitest";
import { InputError, LimitError, meanShift } from "../../bindings/index.js";
import { expectClose } from "../support/expect.js";
import { range, seeded, sum } from "../support/generate.js";
import { misclassification, uniformRows } from "../shapes/support.js";

function blobs(seed, centers, sizes) {
  const random = seeded(seed);
  const truth = centers.flatMap((_, label) => range(sizes[label] ?? sizes, () => label));
  return { truth, points: truth.map((label) => centers[label].map((x) => x + random.normal())) };
}

const TRIANGLE = [
  [0, 0],
  [10, 0],
  [0, 10],
];

describe("the default bandwidth", () => {
  test.each([
    ["one blob", [[0, 0]], 200],
    ["three small blobs", TRIANGLE, 10],
    ["blobs of very unequal sizes", TRIANGLE, [600, 60, 20]],
    [
      "two near blobs and a far one",
      [
        [0, 0],
        [10, 0],
        [100, 0],
      ],
      50,
    ],
    ["sixteen blobs", range(16, (i) => [10 * (i % 4), 10 * (i >> 2)]), 40],
    ["blobs in 8 columns", [range(8, () => 0), range(8, () => 4)], 100],
    ["more rows than it samples", TRIANGLE, 3000],
  ])("finds %s", (_, centers, sizes) => {
    for (const seed of range(3)) {
      const { points, truth } = blobs(seed, centers, sizes);
      const found = meanShift(points);
      expect(found.centers).toHaveLength(centers.length);
      expect(misclassification(truth, found.labels)).toBeLessThan(0.002);
    }
  });

  test.each([
    ["one row", [3], 1],
    ["copies of one row", [3, 3, 3], 1],
    ["copies of three values", range(90, (i) => 5 * (i % 3)), 3],
    [
      "two blobs rounded to whole numbers",
      blobs(0, [[0], [15]], 300)
        .points.flat()
        .map(Math.round),
      2,
    ],
    ["uniform points", uniformRows(seeded(0), 500, 2), 1],
  ])("counts the clusters in %s", (_, points, count) => {
    expect(meanShift(points).centers).toHaveLength(count);
  });

  test.each([
    [1e-200, 0],
    [1e200, 0],
    [1, 1.7e12],
  ])("follows a scale of %d and a shift of %d", (scale, shift) => {
    const { points } = blobs(0, TRIANGLE, [50, 40, 30]);
    expect(meanShift(points.map((p) => p.map((x) => x * scale + shift))).labels).toEqual(
      meanShift(points).labels,
    );
  });
});

test("each center is the mean of its window, the largest cluster's first", () => {
  const { points, truth } = blobs(1, TRIANGLE, [90, 60, 30]);
  const { centers, labels, bandwidth, kind } = meanShift(points, { bandwidth: 2.5 });
  expect([kind, bandwidth, [...labels]]).toEqual(["meanShift", 2.5, truth]);
  for (const [x, y] of centers) {
    const window = points.filter((p) => Math.hypot(p[0] - x, p[1] - y) <= bandwidth);
    expectClose(
      [x, y],
      [0, 1].map((c) => sum(window.map((p) => p[c])) / window.length),
    );
  }
});

test("the bandwidth decides what is one cluster", () => {
  const count = (bandwidth) => meanShift([0, 1, 10, 11], { bandwidth }).centers.length;
  expect([0.5, 2, 20].map(count)).toEqual([4, 2, 1]);
});

test("a dropped row is labelled -1, and progress ends complete", () => {
  const reports = [];
  const onProgress = (...report) => reports.push(report);
  const { labels, dropped } = meanShift([0, null, 0.1, 9], {
    bandwidth: 1,
    missing: "drop",
    onProgress,
  });
  expect([[...labels], dropped, reports.at(-1)]).toEqual([[0, -1, 0, 1], [1], [3, 3]]);
});

test("bad input is refused", () => {
  expect(() => meanShift([0, null])).toThrow(InputError);
  expect(() => meanShift([0, 1], { bandwidth: 0 })).toThrow(InputError);
  expect(() => meanShift(new Float64Array(50_001))).toThrow(LimitError);
});

test("each row is labelled by its nearest center, however narrow the window", () => {
  const points = seeded(3).normalRows(600, 3);
  for (const bandwidth of [0.01, 0.4, 1]) {
    const { centers, labels } = meanShift(points, { bandwidth });
    const nearest = points.map((point) => {
      const distances = centers.map((center) => Math.hypot(...center.map((x, c) => x - point[c])));
      return distances.indexOf(Math.min(...distances));
    });
    expect([...labels]).toEqual(nearest);
  }
});

test("blobs in many columns take a climb each, though no row is near another", () => {
  const centers = range(3, (blob) => range(100, () => 8 * blob));
  let reports = 0;
  const found = meanShift(blobs(0, centers, 500).points, {
    bandwidth: 18,
    onProgress: () => reports++,
  });
  expect([found.centers.length, reports]).toEqual([3, 3 + 1]);
});

test("a window that would leave every row of a large, wide table alone is refused early", () => {
  const { normal } = seeded(0);
  const points = { data: new Float64Array(50_000 * 20).map(() => normal()), cols: 20 };
  let reached = 0;
  const onProgress = (done) => (reached = done);
  expect(() => meanShift(points, { bandwidth: 2, onProgress })).toThrow(/wider bandwidth/);
  expect(reached).toBeLessThan(2000);
});
