// Shapes of data that real tables have, and that tempt an automatic threshold into a wrong answer.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ltsRegression, ransacRegression, selectColumns } from "../../bindings/index.js";
import { range, seeded } from "../support/generate.js";

function flaggedShare(X, y, options) {
  const { outliers, dropped } = ransacRegression(X, y, options);
  return outliers.length / (y.length - dropped.length);
}

describe.each(range(10))("seed %i", (seed) => {
  test.each([
    ["movies", "IMDB Votes", "US Gross"],
    ["movies", "Production Budget", "US Gross"],
    ["cars", "Displacement", "Cylinders"],
  ])("most %s are inliers, for %s against %s", (name, x, y) => {
    const records = JSON.parse(
      readFileSync(`node_modules/vega-datasets/data/${name}.json`, "utf8"),
    );
    const [X, Y] = [x, y].map((column) => selectColumns(records, column));
    expect(flaggedShare(X, Y, { seed, missing: "drop" })).toBeLessThan(0.25);
  });

  test("the floor of one-sided noise is no structure", () => {
    const random = seeded(seed);
    const x = range(200, () => random.uniform(0, 10));
    expect(
      flaggedShare(
        x,
        x.map((value) => 2 * value + random.normal() ** 2),
      ),
    ).toBeLessThan(0.35);
  });

  test("nor is the narrow end of a fan", () => {
    const random = seeded(seed);
    const x = range(2000, () => random.uniform());
    expect(
      flaggedShare(
        x,
        x.map((value) => 10 * value + random.normal(value ** 1.5)),
      ),
    ).toBeLessThan(0.15);
    const even = range(300, (i) => i / 300);
    const y = even.map((value, i) => 10 * value + value * value * Math.sin(i * i));
    expect(flaggedShare(even, y, { seed })).toBeLessThan(0.25);
  });

  test("one wild row among six noisy ones", () => {
    const y = [2.3, 3.6, 6.4, 8.1, 9.5, 30];
    expect(ransacRegression([1, 2, 3, 4, 5, 6], y, { seed }).outliers).toEqual([5]);
  });
});

test("a weighted subsample is in tune with no period", () => {
  const x = range(5120);
  const y = x.map((i) => 2 * i + Math.sin(i * i) + (i % 5 === 2 ? 100 : 0));
  const { outliers } = ransacRegression(x, y, { weights: x.map(() => 1) });
  expect(outliers).toEqual(range(1024, (i) => 5 * i + 2));
});

test.each([
  [2000, 32, 0.2],
  [1000, 20, 0.3],
])("%i × %i with a share of %d far out in one column of X", (rows, cols, share) => {
  const random = seeded(cols);
  const X = random.normalRows(rows, cols);
  const y = X.map(([x]) => 3 * x + random.normal(0.1));
  for (const row of X.slice(0, share * rows)) row[0] += 10;
  for (const fit of [ransacRegression, ltsRegression])
    expect(fit(X, y).coefficients[0]).toBeCloseTo(3, 1);
});
