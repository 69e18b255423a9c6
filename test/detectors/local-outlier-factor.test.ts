import { describe, expect, test } from "vitest";
import { deserialize, LimitError, localOutlierFactor, serialize } from "../../bindings/index.js";
import { expectClose } from "../support/expect.js";
import { range, seeded } from "../support/generate.js";
import { plainLof } from "./oracles.js";

const { normal, below, normalRows, shuffled } = seeded(1);
const SHAPES = {
  gaussian: () => normal(),
  "ties and copies": () => below(5),
  "far clusters": (row) => 1e6 * (row % 3) + normal(),
  "heavy tails": () => normal() / normal(),
};

describe.each(Object.entries(SHAPES))("%s", (_, make) => {
  const rowsOf = (rows, cols) => range(rows, (row) => range(cols, () => make(row)));

  test.each([
    [9, 2, 3],
    [48, 3, 20],
    [49, 2, 1],
    [97, 1, 2],
    [385, 3, 20],
    [600, 5, 70],
    [257, 33, 20],
  ])("%d × %d with %d neighbours matches the definition", (rows, cols, neighbors) => {
    const [X, fresh] = [rowsOf(rows, cols), rowsOf(40, cols)];
    const fit = localOutlierFactor(X, { neighbors });
    const expected = plainLof(X, neighbors);
    expectClose(fit.scores, X.map(expected), 1e-12);
    expectClose(fit.score(fresh), fresh.map(expected), 1e-12);
  });

  test("the order of the rows changes no bit", () => {
    const X = rowsOf(500, 4);
    const order = shuffled(range(500));
    const fit = localOutlierFactor(X);
    const again = localOutlierFactor(order.map((row) => X[row]));
    expect([...again.scores]).toEqual(order.map((row) => fit.scores[row]));
    expect(again.threshold).toBe(fit.threshold);
  });
});

test.each([
  ["gaussian", 4096, () => normal()],
  ["tied", 4507, () => below(3)],
  ["far apart", 4113, (row) => 1e6 * (row % 2) + normal()],
])("a wide, %s fit, which measures each pair once, agrees with the tree", (_, rows, make) => {
  const X = range(rows, (row) => range(17, () => make(row)));
  const fit = localOutlierFactor(X);
  // One row at a time always goes through the tree.
  expect(X.map((row) => fit.scoreOne(row))).toEqual([...fit.scores]);
});

test("ties that rounding has broken still count", () => {
  const grid = range(150, (i) => [i % 15, Math.floor(i / 15)]);
  const decimal = grid.map((row) => row.map((x) => 100 + 0.1 * x));
  expectClose(localOutlierFactor(decimal).scores, localOutlierFactor(grid).scores, 1e-10);
});

test("one-hot rows, which are all tied, all score 1", () => {
  const { scores } = localOutlierFactor(range(300, (i) => range(300, (c) => Number(c === i))));
  expectClose(
    scores,
    range(300, () => 1),
  );
});

test.each([
  ["copies beside a run", [...range(25, () => 3), ...range(10, (i) => 3.01 + 0.01 * i), 9], [35]],
  ["ten values", [...range(9), 1e6], [9]],
  ["timestamps", [...range(29), 100].map((x) => x + 1.7e12), [29]],
  ["a sentinel", [...range(29), 1e250], [29]],
])("%s: only the far value is flagged", (_, values, outliers) => {
  expect(localOutlierFactor(values).outliers).toEqual(outliers);
});

test("the largest float64 as a sentinel hides no other outlier", () => {
  expect(localOutlierFactor([...range(29), 100, Number.MAX_VALUE]).outliers).toEqual([29, 30]);
});

test("an offset changes no score", () => {
  const values = [...range(29), 100];
  const shifted = values.map((x) => x + 1.7e12);
  expect(localOutlierFactor(shifted).scores).toEqual(localOutlierFactor(values).scores);
});

test("a value that most rows share is no outlier, however far from the others", () => {
  const values = [...range(900, () => 0), ...range(100, (i) => 100 + i)];
  expect(localOutlierFactor(values).outliers).toEqual([]);
});

test("neighbors defaults to 20, or to under half the distinct rows", () => {
  const used = (rows) => localOutlierFactor([...range(rows), 0, 0, -0]).neighbors;
  expect([4, 5, 10, 40, 41, 99].map(used)).toEqual([1, 2, 4, 19, 20, 20]);
});

test("too few distinct rows, too many neighbours and too many rows are refused", () => {
  expect(() => localOutlierFactor([1, 1, 2, 2, 9])).toThrow(/3 distinct rows.*madOutliers/);
  expect(() => localOutlierFactor(range(10), { neighbors: 10 })).toThrow(/fewer than the 10/);
  expect(() => localOutlierFactor(normalRows(9, 1), { neighbors: 1001 })).toThrow(LimitError);
  const wide = { data: { length: 200_001 * 11 }, cols: 11 };
  expect(() => localOutlierFactor(wide)).toThrow(LimitError);
});

test("equal scores at the contamination cut are flagged together only if they stand apart", () => {
  const flagged = (values) => localOutlierFactor(values, { contamination: 0.05 }).outliers;
  expect(flagged([...range(30), 100, 100, 100, 100])).toEqual([30, 31, 32, 33]);
  const ring = range(60, (i) => [Math.cos((Math.PI * i) / 30), Math.sin((Math.PI * i) / 30)]);
  expect(flagged(ring)).toEqual([]);
});

describe("scale", () => {
  const { normal, uniform } = seeded(3);
  const X = range(400, () => [normal(1e4), normal(1e-3), Number(uniform() < 0.3), 7]);
  X[5][1] = 0.02;
  const fit = localOutlierFactor(X, { scale: true });

  test("finds a value that a wider column hides, whatever the units", () => {
    expect(localOutlierFactor(X).outliers).not.toContain(5);
    expect(fit.outliers).toContain(5);
    expect(fit.outliers.length).toBeLessThan(9);
    expect(fit.explain(X[5])[1]).toBeGreaterThan(0.9);
    const moved = X.map((row) => row.map((value, c) => (value + c) * 1e-20 ** (c - 1)));
    expectClose(localOutlierFactor(moved, { scale: true }).scores, fit.scores, 1e-9);
  });

  test("applies to new rows, in a loaded model too", () => {
    const loaded = deserialize(serialize(fit), "localOutlierFactor");
    expect(loaded.score(X)).toEqual(fit.scores);
    expect(X.map(loaded.scoreOne)).toEqual([...fit.scores]);
  });
});
