import { describe, expect, test } from "vitest";
import {
  InputError,
  ladRegression,
  linearRegression,
  polynomialFeatures,
  residuals,
} from "../../bindings/index.js";
import { dataTest, readXy } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { dot, EDGE_SIZES, range, seeded, sum } from "../support/generate.js";

function objective(fit, X, y, { quantile = 0.5, weights } = {}) {
  const losses = residuals(y, fit.predict(X)).map((r) => r * (r > 0 ? quantile : quantile - 1));
  return weights ? dot(weights, losses) : sum(losses);
}

function* subsets(count, size, from = 0) {
  if (size === 0) return yield [];
  for (let i = from; i < count; i++) {
    for (const rest of subsets(count, size - 1, i + 1)) yield [i, ...rest];
  }
}

/** The oracle: some optimum passes through as many rows as there are independent unknowns. */
function exhaustive(X, y, options) {
  const { fitIntercept } = options;
  let least = Infinity;
  const { rank } = linearRegression(X, y, { fitIntercept });
  for (const rows of subsets(y.length, Math.max(1, rank + Number(fitIntercept)))) {
    const pick = (values) => range(X[0].length + 1, (i) => values[rows[i] ?? rows[0]]);
    const fit = linearRegression(pick(X), pick(y), { fitIntercept });
    least = Math.min(least, objective(fit, X, y, options));
  }
  return least;
}

/** At an optimum no nearby fit is better: here, none that small moves of y lead least squares to. */
function expectNoDescent(fit, X, y, options) {
  const random = seeded(1);
  const least = objective(fit, X, y, options);
  const predicted = fit.predict(X);
  for (let attempt = 0; attempt < 2 * X[0].length + 10; attempt++) {
    const direction = range(X[0].length + 1, (c) =>
      attempt < 2 * X[0].length ? (c === attempt >> 1) * (attempt % 2 ? 1 : -1) : random.normal(),
    );
    const moved = predicted.map((value, i) => value + 1e-6 * dot([...X[i], 1], direction));
    expect(objective({ predict: () => moved }, X, y, options)).toBeGreaterThan(least * (1 - 1e-12));
  }
}

test("one wild value does not move the line, and no penalty shrinks it", () => {
  const x = range(21, (i) => i / 20);
  const fit = ladRegression(
    x,
    x.map((value, i) => (i === 10 ? 40 : 3 * value + 1)),
  );
  expectClose([fit.coefficients[0], fit.intercept], [3, 1], 1e-14);
});

dataTest("stack loss", () => {
  const { X, y } = readXy("robust/stackloss.csv");
  expect(2 * objective(ladRegression(X, y), X, y)).toBeCloseTo(42.0811594, 7);
});

describe.each(["continuous", "tied"])("matches exhaustive search on %s data", (kind) => {
  test.each(range(6))("batch %i", (batch) => {
    const random = seeded(batch);
    const draw = kind === "tied" ? () => random.below(3) : () => random.normal();
    for (let problem = 0; problem < 40; problem++) {
      const cols = 1 + random.below(3);
      const X = range(cols + 1 + random.below(8), () => range(cols, draw));
      const y = X.map(draw);
      const options = {
        quantile: [0.5, 0.5, 0.1, 0.75, 0.999][random.below(5)],
        fitIntercept: random.below(4) > 0,
        weights: random.below(2) ? X.map(() => 1 + random.below(4)) : undefined,
      };
      const found = objective(ladRegression(X, y, options), X, y, options);
      expect(found).toBeCloseTo(exhaustive(X, y, options), 10);
    }
  });
});

test.each(EDGE_SIZES)("with a constant column, %i rows give their weighted median", (rows) => {
  const random = seeded(rows);
  const y = range(rows, () => random.normal());
  const weights = range(rows, () => random.uniform());
  const order = range(rows).sort((a, b) => y[a] - y[b]);
  let half = sum(weights) / 2;
  const median = y[order.find((row) => (half -= weights[row]) <= 0)];
  const fit = ladRegression(
    range(rows, () => 1),
    y,
    { weights, fitIntercept: false },
  );
  expect(fit.coefficients[0]).toBeCloseTo(median, 13);
});

describe("on many rows, which are merged", () => {
  const shapes = {
    "heavy tails": (r) => [range(4, () => r.normal() / r.uniform()), r.normal() / r.uniform()],
    "small integers": (r) => [range(3, () => r.below(3)), r.below(3)],
    "a mostly exact fit": (r) => [range(3, () => r.normal()), r.below(4) ? 0 : r.normal(9)],
    "rare one-hot categories": (r, i) => [
      range(6, (c) => Number(c === Math.min(5, i >> 2))),
      r.normal() + 9 * (i < 9),
    ],
  };

  test.each(
    Object.keys(shapes).flatMap((name) => [
      [name, 0.5],
      [name, 0.9],
    ]),
  )("%s, quantile %d", (name, quantile) => {
    const random = seeded(0);
    const rows = range(12_000, (i) => shapes[name](random, i));
    const X = rows.map(([row]) => row);
    const y = rows.map(([row, noise]) => sum(row) + noise);
    expectNoDescent(ladRegression(X, y, { quantile }), X, y, { quantile });
  });
});

test.each([0.5, 0.9])("on many columns, which get a reweighted pilot, quantile %d", (quantile) => {
  const random = seeded(0);
  const X = random.normalRows(2000, 50);
  const y = X.map((row) => sum(row) + random.normal() / random.uniform());
  expectNoDescent(ladRegression(X, y, { quantile }), X, y, { quantile });
});

test("offsets, units and huge outliers do not cost digits", () => {
  const random = seeded(4);
  const x = range(3000, () => random.below(1e5));
  const y = x.map((value) => 2 * value + random.normal(1e-3));
  const plain = ladRegression(x, y.with(5, 1e9));
  const far = ladRegression(
    x.map((value) => value + 1.7e12),
    y.with(5, 1e100).map((value) => value * 2 ** -400),
  );
  expect(far.coefficients[0] * 2 ** 400).toBeCloseTo(plain.coefficients[0], 13);
});

test("an ill-conditioned polynomial is fitted exactly", () => {
  const x = range(200, (i) => 3 + i / 40);
  const y = x.map((value) => (value - 5) ** 7);
  const X = polynomialFeatures(x, 7);
  expectClose(ladRegression(X, y.with(100, 1e4)).predict(X), y, 1e-6);
});

test.each([0, 1, -0.5, NaN])("quantile %d is refused", (quantile) => {
  expect(() => ladRegression([1, 2], [1, 2], { quantile })).toThrow(InputError);
});
