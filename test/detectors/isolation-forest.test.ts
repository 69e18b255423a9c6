import { expect, test } from "vitest";
import { InputError, isolationForest, LimitError } from "../../bindings/index.js";
import { expectClose } from "../support/expect.js";
import { range, seeded, sum } from "../support/generate.js";
import { averagePath, leafOf, plainForest, plainTrees } from "./oracles.js";

const { normal, below, normalRows } = seeded(1);
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

test.each([
  [2, 1, {}],
  [3, 2, { trees: 1 }],
  [255, 3, { trees: 7 }],
  [257, 1, {}],
  [1023, 8, { trees: 9 }],
  [2049, 2, { trees: 131, rowsPerTree: 5 }],
  [2305, 70, { trees: 30 }],
  [1100, 4, { trees: 5, rowsPerTree: 257 }],
])("%d × %d with %j scores as the paper does", (rows, cols, options) => {
  const X = range(rows, () => range(cols, (c) => (c % 3 === 1 ? below(4) : normal())));
  const fit = isolationForest(X, options);
  expectClose(fit.scores, X.map(plainForest(fit)), 1e-13);
  expect(X.map((row) => fit.scoreOne(row))).toEqual([...fit.scores]);
});

test("a value equal to a split goes left, in a batch and alone", () => {
  const fit = isolationForest(normalRows(300, 1), { trees: 40 });
  const splits = plainTrees(fit)
    .flatMap(nodesOf)
    .filter((node) => node.children);
  const X = splits.map(({ split }) => [split]);
  expectClose(fit.score(X), X.map(plainForest(fit)), 1e-13);
  expect(X.map((row) => fit.scoreOne(row))).toEqual([...fit.score(X)]);
});

test("trees stop at ceil(log2 rows), hold every row, and never split a constant column", () => {
  const X = range(100, () => [7, normal(), below(2)]);
  for (const tree of plainTrees(isolationForest(X, { trees: 20 }))) {
    const nodes = nodesOf(tree);
    expect(Math.max(...nodes.map(({ depth }) => depth))).toBe(7);
    expect(nodes.some(({ column }) => column === 0)).toBe(false);
    for (const leaf of nodes.filter((node) => !node.children)) {
      expect(X.filter((row) => leafOf(tree, row) === leaf)).toHaveLength(leaf.size);
    }
  }
});

test("splits are uniform: among 0, 1 and 4, the last stands alone three times in four", () => {
  const { scores } = isolationForest([0, 1, 4], { trees: 10_000 });
  const paths = [...scores].map((score) => -Math.log2(score) * averagePath(3));
  expectClose(paths, [1.75, 2, 1.25], 0.01);
});

test("beyond the training range, scores keep rising towards 1", () => {
  const fit = isolationForest(range(100));
  const scores = [...fit.score([99, 100, 200, 1e9, Number.MAX_VALUE])];
  scores.slice(1).forEach((score, i) => expect(score).toBeGreaterThan(scores[i]));
  expect(scores.at(-1)).toBe(1);
  expect(fit.detect([50, 1e9, -1e9]).outliers).toEqual([1, 2]);
});

test("a new value in a constant column takes all the blame", () => {
  const fit = isolationForest(range(100, (i) => [i, 5]));
  expect(fit.scoreOne([50, 6])).toBe(1);
  expect(fit.explain([50, 6])[1]).toBeGreaterThan(0.99);
  expect(sum(fit.explain([1e308, 6]))).toBeCloseTo(1, 12);
});

test("each column may have its own unit and offset", () => {
  const X = range(3000, (i) => range(3, () => Math.round(normal(i % 200 ? 100 : 900))));
  const moved = X.map(([a, b, c]) => [a * 1e-150, b * 1e150, c + 1.7e15]);
  const [fit, again] = [isolationForest(X), isolationForest(moved)];
  expect(again.scores).toEqual(fit.scores);
  expect(again.outliers).toEqual(fit.outliers);
});

test("a range that overflows float64 still splits", () => {
  const { scores } = isolationForest([-1.7e308, ...range(50), 1.7e308]);
  expect(Math.min(scores[0], scores[51])).toBeGreaterThan(0.8);
});

test("the seed decides the trees", () => {
  const X = normalRows(300, 2);
  expect(isolationForest(X).scores).toEqual(isolationForest(X, { seed: 0 }).scores);
  expect(isolationForest(X).scores).not.toEqual(isolationForest(X, { seed: 1 }).scores);
});

test("options past their range or limit are refused", () => {
  for (const options of [{ trees: 0 }, { rowsPerTree: 1 }, { threshold: 1.5 }, { seed: 0.5 }]) {
    expect(() => isolationForest(range(9), options)).toThrow(InputError);
  }
  for (const options of [
    { trees: 1e9 },
    { rowsPerTree: 1e9 },
    { trees: 5000, rowsPerTree: 1000 },
  ]) {
    expect(() => isolationForest(range(1000), options)).toThrow(LimitError);
  }
});
