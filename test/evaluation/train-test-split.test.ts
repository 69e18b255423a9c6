import { expect, test } from "vitest";
import { InputError, trainTestSplit } from "../../bindings/index.js";
import { range } from "../support/generate.js";

const y = range(90);
const X = y.map((i) => [i, -i]);

test("the parts are disjoint, cover all rows, and keep X with its y", () => {
  const { train, test } = trainTestSplit(X, y, { testSize: 0.3 });
  expect([train.y.length, test.y.length]).toEqual([63, 27]);
  expect([...train.indices, ...test.indices].sort((a, b) => a - b)).toEqual(y);
  expect([...test.y]).toEqual(test.indices);
  expect(train.X).toEqual(train.indices.map((row) => X[row]));
  expect(train.X[0]).not.toBe(X[train.indices[0]]);
});

test("the seed decides the shuffle, with X or without", () => {
  const indices = (options) => trainTestSplit(y, options).test.indices;
  expect(indices()).toEqual(trainTestSplit(X, y, { seed: 0 }).test.indices);
  expect(indices({ seed: 1 })).not.toEqual(indices());
  expect(trainTestSplit(y).train).not.toHaveProperty("X");
});

test("unshuffled, the test rows are the last", () => {
  expect(trainTestSplit(range(10), { shuffle: false }).test.indices).toEqual([7, 8, 9]);
});

test("X comes back in the form that it went in", () => {
  const testX = (input) => trainTestSplit(input, [0, 0], { shuffle: false, testSize: 0.5 }).test.X;
  expect(testX([1, 2])).toEqual(Float64Array.of(2));
  expect(testX({ data: [1, 2, 3, 4], cols: 2 })).toEqual({
    data: Float64Array.of(3, 4),
    cols: 2,
    rows: 1,
  });
  expect(testX({ columns: [[1, 2]], names: ["a"] })).toEqual({
    columns: [Float64Array.of(2)],
    names: ["a"],
  });
});

test("dropped rows are in neither part, and indices are the input's", () => {
  const split = trainTestSplit([1, null, 3, 4, NaN, 6], { missing: "drop", shuffle: false });
  expect(JSON.parse(JSON.stringify(split))).toEqual({
    kind: "trainTestSplit",
    train: { y: [1, 3, 4], indices: [0, 2, 3] },
    test: { y: [6], indices: [5] },
    dropped: [1, 4],
  });
});

test.each([0, 1, 0.001, 0.999, 30])("testSize %d is refused", (testSize) => {
  expect(() => trainTestSplit(y, { testSize })).toThrow(InputError);
});
