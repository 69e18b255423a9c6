import { describe, expect, test } from "vitest";
import * as inlier from "../../bindings/index.js";
import { range, seeded } from "../support/generate.js";

const random = seeded(0);
const x = range(1000, () => Math.exp(random.normal()));
const fan = x.map((value, i) => 3 * value * (1 + random.normal(0.1)) * (i % 50 ? 1 : 2));
const even = x.map((value, i) => 3 * value + random.normal() + (i % 50 ? 0 : 30));
const near = (expected, share) => (value) => Math.abs(value / expected - 1) < share;

describe.each(["ransacRegression", "ltsRegression", "mmRegression"])("%s", (kind) => {
  const [uneven, level] = [fan, even].map((y) => inlier[kind](x, y));

  test("the band is three sigmas of the noise at each place, and past the data", () => {
    const [small, large, beyond] = uneven.band([0.5, 5, 100]);
    expect(small).toSatisfy(near(0.45, 0.25));
    expect(large).toSatisfy(near(4.5, 0.25));
    expect(beyond).toSatisfy(near(90, 0.4));
    expect(uneven.threshold).toSatisfy(near(inlier.median(uneven.band(x)), 0.3));
    expect(uneven.band([-1e308, 1e308]).every((width) => width > 0 && width < Infinity)).toBe(true);
  });

  test("in even noise it is the threshold everywhere", () => {
    expect([...level.band([-50, 1, 1e9])]).toEqual(range(3, () => level.threshold));
  });

  test.each([
    [uneven, fan],
    [level, even],
  ])("the mask is exactly |residual| <= band, and detect agrees, saved or not (%#)", (fit, y) => {
    const [residuals, band] = [inlier.residuals(y, fit.predict(x)), fit.band(x)];
    expect([...fit.inlierMask]).toEqual(y.map((_, i) => Number(Math.abs(residuals[i]) <= band[i])));
    for (const model of [fit, inlier.deserialize(inlier.serialize(fit))]) {
      expect(model.detect(x, y)).toEqual({
        kind,
        inlierMask: fit.inlierMask,
        outliers: fit.outliers,
        dropped: [],
        threshold: 1,
        scores: residuals.map((value, i) => Math.abs(value) / band[i]),
      });
    }
  });

  test("new rows are judged one at a time, and may lack values", () => {
    expect(uneven.detect([2], [5000]).outliers).toEqual([0]);
    const found = uneven.detect([2, null, 2], [6, 1, 9], { missing: "drop" });
    expect(found).toMatchObject({
      outliers: [2],
      dropped: [1],
      inlierMask: Uint8Array.of(1, 0, 0),
    });
    expect(uneven.band([null], { missing: "drop" })).toEqual(Float64Array.of(NaN));
    expect(() => uneven.detect([2, 3], [6])).toThrow(/y has 1 row/);
    expect(() => uneven.band([[1, 2]])).toThrow(inlier.InputError);
  });

  test("units change no verdict", () => {
    const scaled = inlier[kind](
      x.map((v) => v * 1e150),
      fan.map((v) => v * -1e-150),
    );
    expect(scaled.outliers).toEqual(uneven.outliers);
  });
});

test("the band stays even where the noise changes only a little, or by luck", () => {
  const { normal } = seeded(1);
  const isEven = (rows, growth) => {
    const y = range(rows, (i) => i + normal(1 + (growth * i) / rows));
    return new Set(inlier.ransacRegression(range(rows), y).band([0, rows / 2, rows])).size === 1;
  };
  expect(isEven(4000, 0.2)).toBe(true);
  expect(range(20, () => isEven(150, 0))).not.toContain(false);
});

test("a row alone at the end does not set the band there", () => {
  const { normal } = seeded(1);
  const levels = range(400, (i) => (i ? 1 + (i % 2) : 3));
  const y = levels.map((level, i) => 10 * level + (i ? normal(level * level) : 0));
  expect(inlier.ransacRegression(levels, y).band([3])[0]).toBeGreaterThan(10);
});

test("a numeric threshold is the band everywhere", () => {
  const fit = inlier.ransacRegression(x, fan, { threshold: 2 });
  expect([...fit.band([0.1, 20])]).toEqual([2, 2]);
});

test("accept holds when the band follows the noise, and rows of weight 0 are judged by it", () => {
  const accept = (fit) => fit.coefficients[0] < 2.95;
  expect(inlier.ransacRegression(x, fan, { accept }).coefficients[0]).toBeLessThan(2.95);
  const weights = [0, 0, ...x.map(() => 1)];
  const fit = inlier.ransacRegression([0.2, 20, ...x], [2, 61.4, ...fan], { weights });
  expect([...fit.inlierMask.slice(0, 2)]).toEqual([0, 1]);
});

test("a search around a pile keeps to maxTrials, and its progress only rises", () => {
  const [X, y] = [x, even].map((values) => values.map((value, i) => (i < 600 ? 0 : value)));
  expect(inlier.ransacRegression(X, y, { maxTrials: 10 }).trials).toBe(10);
  for (const kind of ["ransacRegression", "ltsRegression", "mmRegression", "huberRegression"]) {
    const calls = [];
    inlier[kind](X, y, { onProgress: (...call) => calls.push(call) });
    const done = calls.map(([count]) => count);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(calls.at(-1)).toEqual([done.at(-1), done.at(-1)]);
  }
});

test("on any mix of awkward columns, a fit ends, agrees with its band and can be saved", () => {
  for (const seed of range(60)) {
    const { below, normal, uniform } = seeded(seed);
    const pick = (choices) => choices[below(choices.length)];
    const kinds = [
      () => normal(),
      () => below(3),
      () => Math.exp(normal(4)),
      () => 1.7e12 + below(1000),
      () => (uniform() < 0.6 ? 0 : normal()),
      () => (uniform() < 0.05 ? pick([1e308, -1e308, 1e200]) : normal()),
    ];
    const [first, second, noise] = range(3, () => pick(kinds));
    const X = range(pick([5, 13, 400]), () => [first(), second()]);
    const y = X.map(([value]) => (seed % 2 ? value * (1 + normal(0.1)) : value / 2 + noise() / 2));
    const fit = pick([inlier.ransacRegression, inlier.mmRegression])(X, y);
    const loaded = inlier.deserialize(inlier.serialize(fit));
    const [band, predicted] = [loaded.band(X), loaded.predict(X)];
    const mask = y.map((value, i) => Number(Math.abs(value - predicted[i]) <= band[i]));
    expect([...fit.inlierMask], `seed ${seed}`).toEqual(mask);
  }
});
