import { Table, tableFromArrays, vectorFromArray } from "apache-arrow";
import { describe, expect, test } from "vitest";
import {
  InputError,
  LimitError,
  polynomialFeatures,
  removeOutliers,
  selectColumns,
} from "../../bindings/index.js";
import { thrownBy } from "../support/expect.js";

describe("selectColumns", () => {
  const records = [
    { a: 1, b: null, word: "x" },
    { a: 2, b: 5 },
  ];

  test("one name gives a column, and several give named columns", () => {
    expect(selectColumns(records, "a")).toEqual(Float64Array.of(1, 2));
    expect(selectColumns(records, ["b", "a"])).toEqual({
      columns: [Float64Array.of(NaN, 5), Float64Array.of(1, 2)],
      names: ["b", "a"],
    });
  });

  test("reads an Arrow table's chunks, nulls and 64-bit integers", () => {
    const chunk = new Table({ a: vectorFromArray([1.5, null]), b: vectorFromArray([3n, 4n]) });
    expect(selectColumns(chunk.concat(chunk), ["a", "b"]).columns).toEqual([
      Float64Array.of(1.5, NaN, 1.5, NaN),
      Float64Array.of(3, 4, 3, 4),
    ]);
  });

  test("refuses an integer that float64 would round", () => {
    const table = tableFromArrays({ id: BigInt64Array.of(2n ** 53n + 1n) });
    expect(() => selectColumns(table, "id")).toThrow(InputError);
  });

  test("an unknown name lists the known ones", () => {
    expect(() => selectColumns(records, "c")).toThrow(/"a", "b", "word"/);
    expect(() => selectColumns(tableFromArrays({ a: [1] }), ["c"])).toThrow(/one of "a"/);
  });

  test("text is named by row and column", () => {
    expect(thrownBy(() => selectColumns(records, ["a", "word"]))).toMatchObject({
      row: 0,
      column: 1,
    });
    expect(() => selectColumns([], "a")).toThrow(InputError);
    expect(() => selectColumns([null], "a")).toThrow(InputError);
  });
});

describe("polynomialFeatures", () => {
  test("gives powers of the centred, scaled value, with no constant", () => {
    expect(polynomialFeatures([14, 4], 3, { center: 10, scale: 2 })).toEqual({
      data: Float64Array.of(2, 4, 8, -3, 9, -27),
      cols: 3,
      rows: 2,
    });
  });

  test("a dropped row stays in place, missing", () => {
    expect(() => polynomialFeatures([2, null], 2)).toThrow(InputError);
    expect([...polynomialFeatures([null, 2], 2, { missing: "drop" }).data]).toEqual([
      NaN,
      NaN,
      2,
      4,
    ]);
  });

  test("refuses a bad degree, and powers that overflow", () => {
    expect(() => polynomialFeatures([1], 0)).toThrow(InputError);
    expect(() => polynomialFeatures([1], 5000)).toThrow(LimitError);
    expect(() => polynomialFeatures([1e200], 2)).toThrow(/center and scale/);
  });
});

describe("removeOutliers", () => {
  const verdict = { inlierMask: Uint8Array.of(1, 0, 1) };

  test("keeps the kind of array", () => {
    expect(removeOutliers(["a", "b", "c"], verdict)).toEqual(["a", "c"]);
    expect(removeOutliers(Int16Array.of(1, 2, 3), verdict)).toEqual(Int16Array.of(1, 3));
  });

  test("refuses items that the verdict is not about", () => {
    expect(() => removeOutliers([1, 2], verdict)).toThrow(InputError);
    expect(() => removeOutliers([1, 2, 3], {})).toThrow(InputError);
  });
});
