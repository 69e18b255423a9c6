// Long unweighted fits go by sums of products while that is safe. Weights of 1 force reflections.
import { describe, expect, test } from "vitest";
import { ladRegression, linearRegression } from "../../bindings/index.js";
import { LeastSquares } from "../../bindings/geometry/linear/least-squares.js";
import { LINEAR } from "../../bindings/wasm/generated/linear.js";
import { withScratch } from "../../bindings/wasm/scratch.js";
import { expectClose } from "../support/expect.js";
import { EDGE_SIZES, range, seeded, sum } from "../support/generate.js";
import { put } from "../support/kernels.js";

const FIRST_ROWS = 1024;

/** Whether sums took the last of the listed rows, and the fits with and without them. */
function carryOn(columns, rows = range(columns[0].length)) {
  return withScratch((scratch) => {
    const data = put(scratch, columns);
    const list = scratch.push(Int32Array.from(rows));
    const ones = scratch.push(new Float64Array(data.rows).fill(1));
    const solver = new LeastSquares(scratch, data.cols - 1, true);
    const { qrAbsorb } = scratch.use(LINEAR);
    const [[isTaken, actual], [, expected]] = [0, ones].map((weights) => {
      solver.begin();
      const last = qrAbsorb(
        solver.workspace,
        data.pointer,
        data.stride,
        weights,
        list,
        rows.length,
      );
      return [last === 1, [...solver.solve().slice(0, data.cols), solver.residualLength]];
    });
    return { isTaken, expected, actual };
  });
}

test.each([1, 2, 3, 4, 5, 6, 8, 11])(
  "on %i columns the sums give the fit of reflections",
  (cols) => {
    const { normal } = seeded(cols);
    for (const rows of [...EDGE_SIZES, 127, 128, 129]) {
      const X = range(cols, (c) => range(FIRST_ROWS + rows, () => 1000 * c + normal()));
      const y = X[0].map((_, row) => sum(X.map((column) => column[row])) + normal());
      const { isTaken, expected, actual } = carryOn([...X, y]);
      expect(isTaken).toBe(true);
      expectClose(actual, expected, 1e-12);
    }
  },
);

test.each([1, 3])("on %i columns the sums read only the listed rows, in any order", (cols) => {
  const { normal } = seeded(2);
  const columns = range(cols + 1, () => range(30_000, (row) => (row % 3 ? normal() : Infinity)));
  const rows = range(30_000, (i) => (i * 7919) % 30_000).filter((row) => row % 3);
  const { isTaken, expected, actual } = carryOn(columns, rows.slice(1));
  expect(isTaken).toBe(true);
  expectClose(actual, expected, 1e-12);
});

describe("where sums would lose digits", () => {
  const { normal } = seeded(0);
  const x = range(2 * FIRST_ROWS, () => normal());
  const noise = () => x.map(() => normal());
  test.each([
    ["nearly dependent columns", [x, x.map((value) => value + normal(1e-4)), noise()]],
    ["a row far out in X", [x.with(1500, 1e9), noise(), noise()]],
    ["a row far out in y", [x, noise(), noise().with(1500, 1e9)]],
    ["a line's row far out in x", [x.with(1500, 1e9), noise()]],
    ["a line's row far out in y", [x, noise().with(1500, 1e9)]],
    ["a constant column", [x, x.map(() => 7), noise()]],
  ])("they leave %s to reflections", (_, columns) => {
    const { isTaken, expected, actual } = carryOn(columns);
    expect(isTaken).toBe(false);
    expectClose(actual, expected, 1e-9);
  });
});

test.each([
  ["shuffled", (row, c, normal) => normal() + 1e9 * c],
  ["sorted", (row, c, normal) => (c === 0 ? row : normal())],
  ["changing in scale", (row, c, normal) => normal(1 + 1e6 * Number(row > 20_000 * (c + 1)))],
])("a long fit of %s rows has the estimates and errors of reflections", (_, cell) => {
  const { normal } = seeded(1);
  const X = range(70_000, (row) => range(3, (c) => cell(row, c, normal)));
  const y = X.map(([a, b, c]) => a - 2 * b + c + normal());
  const [quick, plain] = [undefined, y.map(() => 1)].map((weights) =>
    linearRegression(X, y, { weights })
      .summary()
      .slice(1)
      .flatMap((term) => [term.estimate, term.standardError]),
  );
  expectClose(
    quick.map((value, i) => value / plain[i]),
    plain.map(() => 1),
    1e-8,
  );
});

test("errors of LAD on many rows are in proportion to those of least squares", () => {
  const random = seeded(3);
  const X = random.normalRows(9000, 3).map(([a, b, c]) => [a + 100, 1e3 * b, a + c]);
  const y = X.map(([a]) => a + random.normal());
  const [lad, plain] = [ladRegression, linearRegression].map((fit) => fit(X, y).summary());
  const ratios = lad.map(({ standardError }, i) => standardError / plain[i].standardError);
  expectClose(
    ratios,
    ratios.map(() => ratios[0]),
    1e-9,
  );
  expect(ratios[0]).toBeCloseTo(Math.sqrt(Math.PI / 2), 0);
});
