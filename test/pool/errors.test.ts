import * as inlier from "inlier";
import { createPool } from "inlier/pool";
import { afterAll, expect, test } from "vitest";
import { thrownBy } from "../support/expect.js";
import { seeded } from "../support/generate.js";
import { columnsOf, flat, plane } from "./support.js";

const { InputError, LimitError, NoConsensusError, lineModel } = inlier;
const pool = createPool({ threads: 2 });
afterAll(pool.close);

const { X, y } = plane(50);
const noise = seeded(1).normalRows(500, 2);
const factsOf = ({ constructor, message, row, column }) => ({ constructor, message, row, column });
const rejectionOf = (promise) => promise.then(() => expect.unreachable(), factsOf);

test.each([
  ["no arguments", InputError, "linearRegression", []],
  ["a missing value", InputError, "ransacRegression", [X.with(7, [1, null]), y]],
  ["an infinity", InputError, "ladRegression", [flat(X.with(9, [1, Infinity])), y]],
  ["a string", InputError, "ltsRegression", [X, y.with(3, "3")]],
  ["a function in a cell", InputError, "meanShift", [X.with(2, [1, () => 1])]],
  ["a symbol in a cell", InputError, "madOutliers", [y.with(2, Symbol("two"))]],
  ["bigints", InputError, "madOutliers", [new BigInt64Array(9)]],
  ["records", InputError, "isolationForest", [X.map(([a, b]) => ({ a, b }))]],
  ["rows for a vector", InputError, "iqrOutliers", [X]],
  ["a ragged row", InputError, "localOutlierFactor", [X.with(4, [1])]],
  ["a named gap", InputError, "meanShift", [{ columns: [y.with(1, NaN)], names: ["y"] }]],
  ["unequal lengths", InputError, "linearRegression", [X, y.slice(1)]],
  ["no rows", InputError, "isolationForest", [[]]],
  ["an unknown option", InputError, "madOutliers", [y, { treshold: 1 }]],
  ["an option named __proto__", InputError, "madOutliers", [y, JSON.parse('{"__proto__":1}')]],
  ["options that are a number", InputError, "madOutliers", [y, 3]],
  ["options that are null", InputError, "madOutliers", [y, null]],
  ["an object for a number", InputError, "madOutliers", [y, { threshold: new Date(0) }]],
  ["two faults", InputError, "ransacRegression", [X.with(1, [1]), y, { seed: 0.5 }]],
  ["a negative weight", InputError, "linearRegression", [X, y, { weights: y }]],
  ["an object for a group", InputError, "contextualOutliers", [y, { groups: y.with(6, {}) }]],
  ["a model's name", InputError, "ransac", [X, "line", { threshold: 1 }]],
  ["no threshold", InputError, "multiRansac", [X, lineModel]],
  ["too many values", LimitError, "madOutliers", [{ length: 1e10 }]],
  ["too many trees", LimitError, "isolationForest", [X, { trees: 1e9 }]],
  ["pure noise", NoConsensusError, "ransacRegression", [...columnsOf(noise), { threshold: 0.001 }]],
])("%s: the synchronous error, as a rejection", async (_, Class, name, args) => {
  const expected = factsOf(thrownBy(() => inlier[name](...args)));
  expect(expected.constructor).toBe(Class);
  expect(await rejectionOf(pool[name](...args))).toEqual(expected);
  const [{ reason }] = await pool.batch(name, [args]);
  expect(factsOf(reason)).toEqual(expected);
});

test("detect refuses what the model refuses, and counts rows from the first", async () => {
  const forest = inlier.isolationForest({ columns: columnsOf(X), names: ["a", "b"] });
  const rows = plane(30_000).X;
  for (const args of [
    [rows.with(29_000, [1, NaN])],
    [rows.with(20_000, [Infinity, 1]), { missing: "drop" }],
    [rows.with(25_000, ["1", 1])],
    [{ columns: columnsOf(X), names: ["b", "a"] }],
    [y],
    [X, { missing: "skip" }],
  ]) {
    const expected = factsOf(thrownBy(() => forest.detect(...args)));
    expect(await rejectionOf(pool.detect(forest, ...args))).toEqual(expected);
  }
  expect(await pool.detect(forest, rows)).toEqual(forest.detect(rows));
});

const rule = inlier.madOutliers(y);

test.each([
  [/^accept: .*synchronous/, () => pool.ransacRegression(X, y, { accept: () => true })],
  [/^onProgress: .*synchronous/, () => pool.detect(rule, y, { onProgress() {} })],
  [/custom model.*synchronous/, () => pool.ransac(X, { ...lineModel }, { threshold: 1 })],
  [/^model: .*a detector/, () => pool.detect({ ...rule }, y)],
  [/^model: .*a detector/, () => pool.detect(inlier.linearRegression(X, y), X)],
  [/^model: received undefined/, () => pool.detect()],
  [/^signal: .*AbortSignal/, () => pool.madOutliers(y, { signal: new AbortController() })],
  [/^name: received "mean"/, () => pool.batch("mean", [[y]])],
  [/^jobs: /, () => pool.batch("madOutliers")],
  [/^Unknown option/, () => pool.batch("madOutliers", [[y]], { threshold: 1 })],
  [
    /^jobs\[0\]: /,
    () => pool.batch("madOutliers", [{ y }]).then(([job]) => Promise.reject(job.reason)),
  ],
])("what only a pool refuses: %s", async (message, call) => {
  expect(await rejectionOf(call())).toMatchObject({
    constructor: InputError,
    message: expect.stringMatching(message),
  });
});

test("createPool checks its options", () => {
  for (const options of [{ threads: 0 }, { threads: 1.5 }, { maxQueue: -1 }, { thread: 2 }, 2]) {
    expect(() => createPool(options)).toThrow(InputError);
  }
  expect(() => createPool({ threads: 1e6 })).toThrow(LimitError);
});
