import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import {
  encodeColumns,
  huberRegression,
  InputError,
  linearRegression,
  mmRegression,
} from "../../bindings/index.js";
import { dataPath, dataTest } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { dot, range, seeded } from "../support/generate.js";

function plane(rows, cols, seed = 0) {
  const random = seeded(seed);
  const X = random.normalRows(rows, cols);
  const truth = range(cols, (c) => c + 1);
  return { X, truth, y: X.map((row) => dot(row, truth) + random.normal(0.1)) };
}

describe.each([mmRegression, huberRegression])("%o", (method) => {
  const { X, y, truth } = plane(200, 2);
  const spoiled = y.map((value, i) => value + (i % 10 ? 0 : 5));

  test("a whole weight acts like that many copies, and 0 like none", () => {
    const weights = range(200, (i) => i % 4);
    const copies = (items) => items.flatMap((item, i) => range(weights[i], () => item));
    const [weighted, repeated] = [
      method(X, spoiled, { weights }),
      method(copies(X), copies(spoiled)),
    ];
    expectClose(weighted.coefficients, repeated.coefficients, 1e-4);
    expect(weighted.scale / repeated.scale).toBeCloseTo(1, 1);
  });

  test("fitIntercept is honoured", () => {
    const fit = method(X, spoiled, { fitIntercept: false });
    expect(fit.intercept).toBe(0);
    expectClose(fit.coefficients, truth, 0.03);
  });

  test("a sentinel in y is just an outlier", () => {
    const fit = method(X, y.with(3, -1.7e308).with(4, 1e300));
    expectClose(fit.coefficients, truth, 0.03);
    expect(fit.summary()[1].standardError).toBeCloseTo(0.007, 2);
  });

  test("exact and constant data", () => {
    const exact = method(
      range(30),
      range(30, (i) => i / 3 + (i === 4 ? 50 : 0)),
    );
    expectClose([exact.intercept, ...exact.coefficients], [0, 1 / 3]);
    expect(
      method(
        range(9),
        range(9, () => 0),
      ).coefficients,
    ).toEqual([0]);
  });

  test("a pile of zeros does not flatten the fit", () => {
    const floored = X.map(([a, b]) => Math.max(0, a + b - 0.7));
    expect(
      method(
        X.map(([a]) => a),
        floored,
      ).coefficients[0],
    ).toBeGreaterThan(0.15);
  });
});

test.each([
  [200, 3, 0.4],
  [20_000, 3, 0.4],
  [1500, 20, 0.25],
])("MM on %i × %i resists a share of %d far out in X", (rows, cols, share) => {
  const { X, y, truth } = plane(rows, cols);
  const bad = range(share * rows);
  for (const row of bad) X[row][0] += 30;
  const fit = mmRegression(X, y);
  expectClose(fit.coefficients, truth, 0.04);
  expect(fit.outliers.slice(0, bad.length)).toEqual(bad);
  expect(fit.outliers.length - bad.length).toBeLessThan(0.02 * rows);
});

test.each([
  ["plain", (x) => x, {}],
  ["far from zero", (x) => 1e9 + x, {}],
  ["long-tailed", (x) => Math.exp(3 * x), {}],
  ["rarely set", (x) => Number(x > 3.6), {}],
  [
    "weighted, with no intercept",
    (x) => x,
    { fitIntercept: false, weights: range(30_000, (i) => 1 + (i % 9)) },
  ],
])(
  "MM on many rows with a column that is %s leaves reweighting nothing to do",
  (_, cell, options) => {
    const { normal } = seeded(4);
    const X = range(30_000, () => [cell(normal()), normal()]);
    const y = X.map(([a, b], i) => a - b + normal(i % 5 ? 0.5 + Math.abs(b) : 40));
    const fit = mmRegression(X, y, options);
    const weights = Array.from(fit.predict(X), (value, i) => {
      const u = Math.min(1, Math.abs(y[i] - value) / (4.685061 * fit.scale));
      return (1 - u * u) ** 2 * (options.weights?.[i] ?? 1);
    });
    const { coefficients } = linearRegression(X, y, { ...options, weights });
    fit
      .summary()
      .slice(-2)
      .forEach(({ estimate, standardError }, c) => {
        expect(Math.abs(coefficients[c] - estimate)).toBeLessThan(0.05 * standardError);
      });
  },
);

test.each([1e-200, 1e200])("MM on many rows takes the same steps with y in units of %d", (unit) => {
  const { normal } = seeded(5);
  const X = range(30_000, () => range(4, () => normal()));
  const y = X.map(([a, b], i) => a - b + normal() + (i % 3 ? 0 : 6));
  const scaled = mmRegression(
    X,
    y.map((value) => value * unit),
  ).coefficients;
  expectClose(
    scaled.map((value) => value / unit),
    mmRegression(X, y).coefficients,
    1e-9,
  );
});

test("MM takes sentinels in X, and one very heavy row", () => {
  const { X, y, truth } = plane(200, 2);
  const fit = mmRegression(X.with(1, [1e308, -1e308]), y, {
    weights: y.map((_, i) => (i ? 1 : 1e6)),
  });
  expect(fit.outliers).toContain(1);
  expect(fit.outliers.length).toBeLessThan(5);
  expectClose(fit.coefficients, truth, 0.2);
  expect(fit.summary().every(({ standardError }) => standardError < 1)).toBe(true);
});

test("MM needs more rows than unknowns", () => {
  expect(() => mmRegression([1, 2], [1, 2])).toThrow(InputError);
  expect(mmRegression([1, 2, 3], [1, 2, 3]).outliers).toEqual([]);
});

dataTest("MM on the price of diamonds, with two categories, equals lmrob", () => {
  const text = String(gunzipSync(readFileSync(dataPath("tables/diamonds.csv.gz"))));
  const { data } = Papa.parse(text.trim(), { header: true, dynamicTyping: true });
  const X = encodeColumns(data, ["log(carat)", "clarity", "color"]);
  const [, carat] = mmRegression(X, encodeColumns(data, ["log(price)"]).columns[0]).summary();
  expect(carat.estimate).toBeCloseTo(1.8904, 4);
  expect(carat.standardError / 0.00134915).toBeCloseTo(1, 2);
});

test("Huber ends once it has closed on a pile of zeros", () => {
  const { X, y } = plane(400, 3);
  let rounds = 0;
  const onProgress = (done) => (rounds = done);
  const fit = huberRegression(
    X,
    y.map((value, i) => (i % 50 ? 0 : value)),
    { onProgress },
  );
  expectClose(fit.coefficients, [0, 0, 0], 1e-15);
  expect(rounds).toBeLessThan(60);
});
