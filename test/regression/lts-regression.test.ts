import { expect, test } from "vitest";
import { InputError, ltsRegression, residuals } from "../../bindings/index.js";
import { dataTest, readJson, readXy } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { dot, range, seeded, sum } from "../support/generate.js";

dataTest.each(["starsCYG", "stackloss", "coleman", "aircraft", "wood", "hbk"])(
  "reproduces the published result on %s, for any seed",
  (name) => {
    const { X, y } = readXy(`robust/${name}.csv`);
    const published = readJson("robust/lts_reference.json")[name];
    for (const seed of range(8)) {
      const fit = ltsRegression(X, y, { seed });
      expect(fit.outliers.map((row) => row + 1)).toEqual(published.outliers);
      const found = [fit.intercept, ...fit.coefficients];
      Object.values(published.reweighted_coef).forEach((value, i) => {
        const decimals = String(value).split(".")[1].length;
        expect(found[i]).toBeCloseTo(value, decimals);
      });
    }
  },
);

test.each([
  [15, 1],
  [30, 5],
  [120, 2],
])("the scale is unbiased on %i × %i normal data", (rows, cols) => {
  const random = seeded(rows);
  const scales = range(
    Math.round(1500 / rows),
    () =>
      ltsRegression(
        random.normalRows(rows, cols),
        range(rows, () => random.normal(2)),
      ).scale,
  );
  expect(Math.abs(sum(scales) / scales.length / 2 - 1)).toBeLessThan(0.1);
});

test.each([200, 20_000])("resists two fifths of %i rows far out in X", (rows) => {
  const random = seeded(1);
  const X = random.normalRows(rows, 3);
  const y = X.map((row) => dot(row, [1, 2, 3]) + random.normal(0.1));
  const bad = range(0.4 * rows);
  for (const row of bad) X[row][0] += 30;
  const fit = ltsRegression(X, y);
  expectClose(fit.coefficients, [1, 2, 3], 0.04);
  expect(fit.outliers.slice(0, bad.length)).toEqual(bad);
  expect(fit.scale).toSatisfy((scale) => scale > 0.08 && scale < 0.13);
  const mask = residuals(y, fit.predict(X)).map((r) => Math.abs(r) <= fit.threshold);
  expect([...fit.inlierMask]).toEqual([...mask]);
});

test("an exact fit flags its outliers, and not its rounding", () => {
  const x = range(40, (i) => 0.1 * i);
  const fit = ltsRegression(
    x,
    x.map((value, i) => value / 3 + 0.7 + (i % 9 ? 0 : 1e-6)),
  );
  expect(fit.outliers).toEqual([0, 9, 18, 27, 36]);
});

test("needs more than twice as many rows as unknowns", () => {
  expect(() => ltsRegression([1, 2, 3, 4], [1, 2, 3, 9])).toThrow(InputError);
  expect(ltsRegression([1, 2, 3, 4, 5], [1, 2, 3, 4, 90]).outliers).toEqual([4]);
});
