import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  InputError,
  LimitError,
  linearRegression,
  memoryUsage,
  NoConsensusError,
  ransacRegression,
  removeOutliers,
  residuals,
} from "../../bindings/index.js";
import { expectClose } from "../support/expect.js";
import { range, seeded, sum } from "../support/generate.js";

/** Values on a fine binary grid, so that large shifts are exact. */
function problem({ seed, rows, cols }) {
  const random = seeded(seed);
  const onGrid = (value) => Math.round(value * 4096) / 4096;
  const X = random.normalRows(rows, cols).map((row) => row.map(onGrid));
  const y = X.map((row, i) =>
    onGrid(sum(row) + random.normal(0.1) + (i % 4 ? 0 : random.uniform(-9, 9))),
  );
  return { X, y };
}

const problems = fc
  .record({
    seed: fc.nat(),
    rows: fc.constantFrom(30, 200, 700, 5000),
    cols: fc.integer({ min: 1, max: 5 }),
  })
  .map(problem);
const thresholds = fc.constantFrom(undefined, 0.3);
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 30 });

test("the mask is exactly |residual| <= threshold for the returned fit", () => {
  check(problems, fc.constantFrom("auto", "mad", 0.3), ({ X, y }, threshold) => {
    const fit = ransacRegression(X, y, { threshold });
    const mask = [...residuals(y, fit.predict(X))].map((r) => Number(Math.abs(r) <= fit.threshold));
    expect(mask).toEqual([...fit.inlierMask]);
    expect(fit.outliers).toEqual(range(y.length).filter((row) => !mask[row]));
  });
});

test("rescaling each column changes no verdict", () => {
  const units = fc.array(fc.constantFrom(1e-120, 1e-9, 0.3048, -1, 1e9, 1e120), {
    minLength: 6,
    maxLength: 6,
  });
  check(problems, thresholds, units, ({ X, y }, threshold, [yUnit, ...xUnits]) => {
    const scaled = ransacRegression(
      X.map((row) => row.map((value, c) => value * xUnits[c])),
      y.map((value) => value * yUnit),
      { threshold: threshold && threshold * Math.abs(yUnit) },
    );
    expect(scaled.outliers).toEqual(ransacRegression(X, y, { threshold }).outliers);
  });
});

test("shifting each column changes no verdict", () => {
  check(problems, thresholds, ({ X, y }, threshold) => {
    const shifted = X.map((row) => row.map((value, c) => value + (c % 2 ? -5e6 : 1.7e12)));
    const fit = ransacRegression(
      shifted,
      y.map((value) => value + 1e6),
      { threshold },
    );
    expect(fit.outliers).toEqual(ransacRegression(X, y, { threshold }).outliers);
  });
});

test("rows of weight 0 have no influence, but are judged", () => {
  check(problems, thresholds, ({ X, y }, threshold) => {
    const weights = y.map((_, i) => 1 + (i % 3));
    const plain = ransacRegression(X, y, { threshold, weights });
    const extra = [plain.predictOne(X[0]), 1e30];
    const fit = ransacRegression([X[0], X[0], ...X], [...extra, ...y], {
      threshold,
      weights: [0, 0, ...weights],
    });
    expect(fit.coefficients).toEqual(plain.coefficients);
    expect([...fit.inlierMask]).toEqual([1, 0, ...plain.inlierMask]);
  });
});

describe.each([undefined, 0.3])("threshold %s", (threshold) => {
  const { X, y } = problem({ seed: 0, rows: 400, cols: 2 });

  test("the fit is least squares on its inliers, and scale is their noise", () => {
    const fit = ransacRegression(X, y, { threshold });
    expectClose(
      fit.coefficients,
      linearRegression(removeOutliers(X, fit), removeOutliers(y, fit)).coefficients,
    );
    expect(fit.scale).toSatisfy((scale) => scale > 0.085 && scale < 0.115);
    expect(fit).toMatchObject({ converged: true, confidenceReached: expect.closeTo(1, 2) });
  });

  test("weights decide the consensus", () => {
    const random = seeded(1);
    const isHeavy = (i) => i % 4 === 0;
    const lines = range(80, (i) => (isHeavy(i) ? 500 - i : i) + random.normal(0.1));
    const slope = (weights) =>
      ransacRegression(range(80), lines, { threshold, weights }).coefficients[0];
    expect(slope()).toBeCloseTo(1, 1);
    expect(slope(range(80, (i) => (isHeavy(i) ? 100 : 1)))).toBeCloseTo(-1, 1);
  });

  test("one very heavy row pins the fit, and does not make outliers of the rest", () => {
    const fit = ransacRegression(X, y, {
      threshold,
      weights: y.map((_, i) => (i === 1 ? 1e9 : 1)),
    });
    expect(fit.predictOne(X[1])).toBeCloseTo(y[1], 5);
    expect(sum(fit.inlierMask)).toBeGreaterThan(280);
  });

  test("sentinels in X and y are just outliers", () => {
    const fit = ransacRegression(
      X.with(1, [1e308, -1e308]).with(2, [1e308, 1e308]),
      y.with(3, -1.7e308),
      { threshold },
    );
    expect(fit.outliers).toEqual(expect.arrayContaining([1, 2, 3]));
    expectClose(fit.coefficients, [1, 1], 0.03);
  });

  test("fitIntercept, sampleSize and maxTrials are honoured", () => {
    expect(ransacRegression(X, y, { threshold, fitIntercept: false }).intercept).toBe(0);
    expectClose(ransacRegression(X, y, { threshold, sampleSize: 6 }).coefficients, [1, 1], 0.03);
    expect(ransacRegression(X, y, { threshold, maxTrials: 4 })).toMatchObject({
      trials: 4,
      converged: false,
    });
  });

  test("constant data and as few rows as unknowns have no outliers", () => {
    expect(ransacRegression([7, 7, 7], [0, 0, 0], { threshold }).outliers).toEqual([]);
    expect(ransacRegression([0.1, 0.7], [0.3, 1.9], { threshold }).outliers).toEqual([]);
  });

  test("with no acceptable model there is no consensus", () => {
    const options = { threshold, accept: () => false, maxTrials: 50 };
    expect(() => ransacRegression(X, y, options)).toThrow(NoConsensusError);
  });

  test("a callback that grows Wasm memory changes nothing", () => {
    const large = new Float64Array(3e6).map((_, i) => i);
    let grown = 0;
    const accept = () => {
      grown ||= ransacRegression(large, large, { threshold: 1 }) && memoryUsage().wasmBytes;
      return true;
    };
    expect(ransacRegression(X, y, { threshold, accept })).toEqual(
      ransacRegression(X, y, { threshold }),
    );
    expect(grown).toBeGreaterThan(48e6);
    expect(memoryUsage().wasmBytes).toBeLessThan(32e6);
  });

  test("a callback's error reaches the caller, and the next call works", () => {
    const before = ransacRegression(X, y, { threshold });
    const failure = new TypeError("mine");
    const accept = () => {
      throw failure;
    };
    expect(() => ransacRegression(X, y, { threshold, accept })).toThrow(failure);
    expect(ransacRegression(X, y, { threshold })).toEqual(before);
  });
});

test('"mad" is the median absolute deviation of y', () => {
  const fit = ransacRegression([1, 2, 3, 4, 5, 6], [1, 2, 4, 7, 11, 16], {
    threshold: "mad",
    maxTrials: 100,
  });
  expect(fit.threshold).toBe(4);
});

test.each([
  { threshold: 0 },
  { threshold: "median" },
  { threshold: Infinity },
  { confidence: 1 },
  { maxTrials: 0.5 },
  { sampleSize: 1 },
  { sampleSize: 4 },
  { seed: 0.5 },
  { accept: true },
  { accept: async () => false },
  { fitIntercept: 1 },
  { weights: [1, -1, 1] },
  { weights: [0, 0, 0] },
  { weights: [1, 1] },
  { weights: [1, Infinity, 1] },
])("refuses %o", (options) => {
  expect(() => ransacRegression([1, 2, 3], [1, 2, 3], options)).toThrow(InputError);
});

test("maxTrials has a cap", () => {
  expect(() => ransacRegression([1, 2], [1, 2], { maxTrials: 1e12 })).toThrow(LimitError);
});
