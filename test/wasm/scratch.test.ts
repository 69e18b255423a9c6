import { expect, test, vi } from "vitest";
import {
  InlierError,
  LimitError,
  linearRegression,
  memoryUsage,
  ransacRegression,
} from "../../bindings/index.js";
import { withScratch } from "../../bindings/wasm/scratch.js";
import { range } from "../support/generate.js";

const MEBIBYTE = 2 ** 20;
const expectWorking = () => expect(linearRegression([0, 1], [1, 3]).coefficients[0]).toBeCloseTo(2);

test("the stack is released, also when the work throws", () => {
  const top = () => withScratch((scratch) => scratch.reserve(8));
  const before = top();
  expect(() => ransacRegression([1, 2, NaN], [1, 2, 3])).toThrow();
  expect(top()).toBe(before);
});

test("a trap becomes an InlierError, and the next call works", () => {
  expect(() => withScratch(({ kernels }) => kernels.listAllRows(2 ** 32 - 8, 1))).toThrow(
    InlierError,
  );
  expectWorking();
});

test("memory that cannot be had is a LimitError, and the next call works", () => {
  expect(() => withScratch((scratch) => scratch.reserve(2 ** 32))).toThrow(LimitError);
  const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow").mockImplementation(() => {
    throw new RangeError("Maximum memory size exceeded");
  });
  const large = new Float64Array(5e6);
  expect(() => ransacRegression(large, large)).toThrow(LimitError);
  grow.mockRestore();
  expectWorking();
});

test("a huge call's memory is given back when the outermost call ends, and not before", () => {
  withScratch(() => {
    withScratch((scratch) => scratch.reserve(100 * MEBIBYTE));
    expect(memoryUsage().wasmBytes).toBeGreaterThan(100 * MEBIBYTE);
  });
  expect(memoryUsage().wasmBytes).toBe(0);
  expectWorking();
});

test("addresses above 2 GiB work", () => {
  const x = range(700);
  const y = x.map((value) => value + Math.sin(value) + (value % 7 ? 0 : 99));
  const high = withScratch((scratch) => scratch.reserve(2100 * MEBIBYTE) && ransacRegression(x, y));
  expect(high).toEqual(ransacRegression(x, y));
});

test("a resident model stays put, and a nested call never evicts it", () => {
  const [first, second] = [1, 2].map((value) => new Float64Array(700_000).fill(value));
  const pointer = withScratch((scratch) => scratch.resident(first));
  withScratch((scratch) => {
    expect(scratch.resident(first)).toBe(pointer);
    withScratch(() => expect(scratch.getF64(scratch.resident(second))).toBe(2));
    expect(scratch.getF64(pointer)).toBe(1);
  });
  withScratch((scratch) => expect(scratch.resident(second)).toBe(pointer));
  withScratch((scratch) => expect(scratch.getF64(scratch.resident(first))).toBe(1));
});

test("fitting and predicting by least squares stream through a fixed window", () => {
  const x = new Float64Array(5e6).map((_, i) => i);
  let peak = 0;
  const onProgress = () => (peak = Math.max(peak, memoryUsage().wasmBytes));
  withScratch((scratch) => scratch.reserve(100 * MEBIBYTE));
  linearRegression(x, x, { onProgress }).predict(x, { onProgress });
  expect(peak).toSatisfy((bytes) => bytes > 0 && bytes < 10 * MEBIBYTE);
});
