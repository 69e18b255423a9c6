import { describe, expect, test } from "vitest";
import {
  InlierError,
  InputError,
  ladRegression,
  LimitError,
  linearRegression,
  ltsRegression,
  ransacRegression,
} from "../../bindings/index.js";
import { thrownBy } from "../support/expect.js";
import { range, seeded } from "../support/generate.js";

const FORMS = {
  rows: (rows) => rows,
  "typed rows": (rows) => rows.map((row) => Float64Array.from(row)),
  flat: (rows) => ({ data: rows.flat(), cols: rows[0].length }),
  "typed flat": (rows) => ({
    data: Float32Array.from(rows.flat()),
    cols: rows[0].length,
    rows: rows.length,
  }),
  columns: (rows) => ({ columns: rows[0].map((_, c) => rows.map((row) => row[c])) }),
  "typed columns": (rows) => ({
    columns: rows[0].map((_, c) => Float64Array.from(rows, (row) => row[c])),
  }),
};

function table(rows) {
  const random = seeded(rows);
  const X = range(rows, () => range(3, () => random.below(100)));
  return { X, y: X.map(([a, b, c], i) => a - b + 2 * c + random.normal() + (i % 9 ? 0 : 80)) };
}

const withCell = (rows, row, column, value) => rows.with(row, rows[row].with(column, value));

describe.each(Object.entries(FORMS))("a matrix as %s", (_, form) => {
  test.each([7, 4095, 4096, 4097, 9000])("gives the same fit on %i rows", (rows) => {
    const { X, y } = table(rows);
    expect(linearRegression(form(X), y)).toEqual(linearRegression(X, y));
    expect(ransacRegression(form(X), y)).toEqual(ransacRegression(X, y));
  });

  test.each([NaN, Infinity, -Infinity])("names the row and column of %d", (value) => {
    const { X, y } = table(5000);
    const error = thrownBy(() => linearRegression(form(withCell(X, 4321, 2, value)), y));
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ row: 4321, column: 2 });
    expect(error.message).toContain("X, row 4321, column 2");
  });

  test("drops incomplete rows, which keep their positions", () => {
    const { X, y } = table(9000);
    const dropped = [0, 9, 4095, 4096, 8999];
    const holed = dropped.reduce((rows, row) => withCell(rows, row, row % 3, NaN), X);
    const kept = range(9000).filter((row) => !dropped.includes(row));
    const pick = (values) => kept.map((row) => values[row]);
    const fit = ransacRegression(form(holed), y, { missing: "drop" });
    const clean = ransacRegression(pick(X), pick(y));
    expect(fit.dropped).toEqual(dropped);
    expect(fit.outliers).toEqual(clean.outliers.map((i) => kept[i]));
    expect(pick(fit.inlierMask)).toEqual([...clean.inlierMask]);
    expect(dropped.map((row) => fit.inlierMask[row])).toEqual([0, 0, 0, 0, 0]);
    const predicted = fit.predict(form(holed), { missing: "drop" });
    expect(pick(predicted)).toEqual([...clean.predict(pick(X))]);
    expect(dropped.map((row) => predicted[row])).toEqual(dropped.map(() => NaN));
  });
});

describe.each([linearRegression, ransacRegression, ladRegression, ltsRegression])("%o", (fit) => {
  const { X, y } = table(20);

  test.each(["rows", "flat", "columns"])("refuses what is not a number, as %s", (name) => {
    for (const value of ["3", true, 3n, {}, new Date(0), Infinity]) {
      const error = thrownBy(() =>
        fit(FORMS[name](withCell(X, 5, 1, value)), y, { missing: "drop" }),
      );
      expect(error).toMatchObject({ name: "InputError", row: 5, column: 1 });
    }
  });

  test.each([null, undefined, NaN])("%s in y is missing", (value) => {
    expect(() => fit(X, y.with(3, value))).toThrow(/y, row 3, column 0 is missing.*"drop"/);
    expect(fit(X, y.with(3, value), { missing: "drop" }).dropped).toEqual([3]);
  });

  test.each([
    ["a ragged row", X.with(4, [1, 2]), /row 4: received 2 values; expected 3/],
    ["a null row", X.with(4, null), /row 4: received null/],
    ["a string for a row", X.with(4, "123"), /row 4: received "123"/],
    ["no rows", [], /X is empty/],
    ["no columns", X.map(() => []), /X is empty/],
    ["too few rows", X.slice(1), /y has 20 rows; expected 19/],
    ["records", X.map(([a]) => ({ a })), /selectColumns/],
    ["a string", "1,2,3", /X: received "1,2,3"/],
    ["nothing", undefined, /X: received undefined/],
    ["64-bit integers", new BigInt64Array(20), /the bigint 0/],
    ["a partial last row", { data: [1, 2, 3], cols: 2 }, /3 values; expected a multiple of 2/],
    ["a wrong row count", { data: [1, 2, 3, 4], cols: 2, rows: 3 }, /expected 3 × 2/],
    ["ragged columns", { columns: [y, [1]] }, /column 1 has 1 row; expected 20/],
    ["too few names", { columns: [y, y], names: ["a"] }, /X.names/],
  ])("refuses %s", (_, input, message) => {
    expect(() => fit(input, y)).toThrow(InputError);
    expect(() => fit(input, y)).toThrow(message);
  });

  test("refuses unknown and mistyped options, and ignores undefined ones", () => {
    expect(() => fit(X, y, { treshold: 1 })).toThrow(/Unknown option: received "treshold"/);
    expect(() => fit(X, y, { missing: "skip" })).toThrow(InputError);
    expect(() => fit(X, y, 0.5)).toThrow(InputError);
    expect(fit(X, y, { missing: undefined })).toEqual(fit(X, y));
  });

  test("refuses input past the limits before reading any of it", () => {
    const error = thrownBy(() => fit({ length: 1e8 + 1 }, { length: 1e8 + 1 }));
    expect(error).toBeInstanceOf(LimitError);
    expect(error).toBeInstanceOf(InlierError);
    expect(() => fit([{ length: 4097 }], [1])).toThrow(LimitError);
  });

  test("leaves its input as it was, and does not depend on it afterwards", () => {
    const input = { X: FORMS["typed columns"](X), y: Float64Array.from(y) };
    const before = structuredClone(input);
    const result = fit(input.X, input.y);
    expect(input).toEqual(before);
    const predicted = result.predict(X);
    input.X.columns[0].fill(0);
    result.coefficients.fill(0);
    expect(result.predict(X)).toEqual(predicted);
  });

  test("returns read-only data, with methods that work detached", () => {
    const result = fit(X, y);
    const { predict, predictOne } = result;
    expect(result.kind).toBe(fit.name);
    expect(Object.isFrozen(result)).toBe(true);
    expect(X.map(predictOne)).toEqual([...predict(X)]);
    expect(structuredClone(result)).toEqual({ ...result });
    expect(Object.keys(result)).not.toContain("predict");
  });

  test("reports progress that rises to its total", () => {
    const calls = [];
    const large = table(9000);
    fit(large.X, large.y, { onProgress: (done, total) => calls.push([done, total]) });
    expect(calls.at(-1)[0]).toBe(calls.at(-1)[1]);
    expect(
      calls.every(([done, total], i) => done <= total && done >= (calls[i - 1]?.[0] ?? 0)),
    ).toBe(true);
  });
});

test("JSON has arrays where the result has typed arrays", () => {
  const fit = ransacRegression([1, 2, 3, 4, 5], [1, 2, 3, 4, 50]);
  expect(JSON.parse(JSON.stringify(fit))).toMatchObject({
    inlierMask: [1, 1, 1, 1, 0],
    outliers: [4],
  });
  expect(fit.inlierMask.buffer.byteLength).toBe(5);
});

describe("new rows", () => {
  const { X, y } = table(20);
  const named = (names) => ({ ...FORMS.columns(X), names });
  const fit = linearRegression(named(["a", "b", "c"]), y);

  test("must have the model's names, if they have any", () => {
    expect(fit.names).toEqual(["a", "b", "c"]);
    expect(fit.predict(named(["a", "b", "c"]))).toEqual(fit.predict(X));
    expect(thrownBy(() => fit.predict(named(["a", "c", "b"])))).toMatchObject({ column: 1 });
  });

  test("a plain array is a column, and the error says how to pass a row", () => {
    expect(() => fit.predict([1, 2, 3])).toThrow(/\[row\]/);
  });

  test("one row is checked like many", () => {
    expect(() => fit.predictOne([1, 2])).toThrow(InputError);
    expect(() => fit.predictOne([1, null, 3])).toThrow(/column 1 \("b"\) is missing/);
    expect(fit.predictOne([1, null, 3], { missing: "drop" })).toBeNaN();
    expect(() => fit.predictOne([null, "2", 3], { missing: "drop" })).toThrow(InputError);
  });
});
