import { describe, expect, test } from "vitest";
import {
  clipOutliers,
  InputError,
  iqrOutliers,
  madOutliers,
  zScoreOutliers,
} from "../../bindings/index.js";
import { dataTest, readRows } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { EDGE_SIZES, range, seeded, sum } from "../support/generate.js";
import { plainMedian, plainQuantile } from "./oracles.js";

const DEFINITIONS = [
  [
    zScoreOutliers,
    (values) => {
      const mean = sum(values) / values.length;
      const deviation = Math.sqrt(sum(values.map((x) => (x - mean) ** 2)) / values.length);
      return (x) => Math.abs(x - mean) / deviation;
    },
  ],
  [
    madOutliers,
    (values) => {
      const median = plainMedian(values);
      const mad = plainMedian(values.map((x) => Math.abs(x - median)));
      return (x) => Math.abs(x - median) / (1.4826 * mad);
    },
  ],
  [
    iqrOutliers,
    (values) => {
      const [low, high] = [plainQuantile(values, 0.25), plainQuantile(values, 0.75)];
      return (x) => Math.max(low - x, x - high, 0) / (high - low);
    },
  ],
];

describe.each(DEFINITIONS)("%o", (rule, define) => {
  test("scores follow the definition, and the fences give the same verdict", () => {
    const { normal } = seeded(3);
    for (const size of EDGE_SIZES.filter((size) => size > 10)) {
      const values = range(size, () => normal() ** 3);
      const { scores, outliers, lower, upper } = rule(values);
      expectClose(scores, values.map(define(values)));
      expect(outliers).toEqual(range(size).filter((i) => values[i] < lower || values[i] > upper));
    }
  });

  test("a new value on a fence is an inlier, and the next one out is not", () => {
    const { normal } = seeded(4);
    for (let draw = 0; draw < 50; draw++) {
      const { lower, upper, detect } = rule(range(30, () => normal()));
      const nudge = 1 + Number.EPSILON;
      expect(detect([lower, upper, lower * nudge, upper * nudge]).outliers).toEqual([2, 3]);
    }
  });

  test("constant data has no outliers, but any other value is one", () => {
    const fit = rule(range(5, () => 0.1));
    expect([...fit.scores]).toEqual([0, 0, 0, 0, 0]);
    expect(fit.detect([0.1, 0.11]).outliers).toEqual([1]);
    expect(fit.scoreOne([0.11])).toBe(Number.MAX_VALUE);
  });
});

test("four heights: MAD and IQR flag the tall one, and the z-score says that it cannot", () => {
  const heights = [170, 164, 185, 400];
  expect(madOutliers(heights).outliers).toEqual([3]);
  expect(iqrOutliers(heights).outliers).toEqual([3]);
  expect(() => zScoreOutliers(heights)).toThrow(/at least 11.*madOutliers/);
  expect(zScoreOutliers(heights, { threshold: 1.5 }).outliers).toEqual([3]);
});

test.each([madOutliers, iqrOutliers])("%o has a scale when most values are equal", (rule) => {
  const { outliers, scores } = rule([...range(8, () => 5), 5.01, 500]);
  expect(outliers).toEqual([9]);
  expect(scores[9]).toBeLessThan(10);
});

test("a value exactly on a fence is an inlier in any unit", () => {
  for (const unit of range(200, (i) => 0.01 * (i + 1))) {
    expect(iqrOutliers([-1, 2, 3, 4, 7].map((x) => x * unit)).outliers).toEqual([]);
  }
});

test("a spread that overflows is refused", () => {
  expect(() => iqrOutliers([-1e308, -1e308, 1e308, 1e308])).toThrow(/overflows/);
});

dataTest("house prices: the z-score flags 47, and IQR 218", () => {
  const complete = readRows("tutorials/Dushanbe_house.csv").filter((row) => !row.includes(NaN));
  const prices = complete.map((row) => row.at(-1));
  expect(zScoreOutliers(prices).outliers).toHaveLength(47);
  expect(iqrOutliers(prices).outliers).toHaveLength(218);
});

describe("clipOutliers", () => {
  const values = [1, 2, 3, 4, 100];

  test("takes one bound, both, or a rule's result", () => {
    expect([...clipOutliers(values, { lower: 2 })]).toEqual([2, 2, 3, 4, 100]);
    expect([...clipOutliers(values, { lower: 2, upper: 3 })]).toEqual([2, 2, 3, 3, 3]);
    expect([...clipOutliers(values, iqrOutliers(values))]).toEqual([1, 2, 3, 4, 7]);
  });

  test("keeps the place of a dropped value", () => {
    expect([...clipOutliers([null, 9], { upper: 3, missing: "drop" })]).toEqual([NaN, 3]);
    const fences = iqrOutliers(values);
    expect([...clipOutliers([null, 9], fences, { missing: "drop" })]).toEqual([NaN, 7]);
  });

  test.each([
    [undefined],
    [{}],
    [{ lower: 2, upper: 1 }],
    [{ lower: NaN }],
    [{ lower: 1, max: 2 }],
  ])("refuses the bounds %o", (bounds) =>
    expect(() => clipOutliers(values, bounds)).toThrow(InputError),
  );
});
