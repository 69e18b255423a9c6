import { describe, expect, test } from "vitest";
import { collectiveOutliers } from "../../bindings/index.js";
import { range, seeded, UNITS } from "../support/generate.js";

describe("collectiveOutliers", () => {
  function wave(seed, ...stuck) {
    const { normal } = seeded(seed);
    const values = range(2000, (i) => Math.sin((2 * Math.PI * i) / 50) + normal(0.05));
    for (const start of stuck) values.fill(0, start, start + 40);
    return values;
  }
  const rangesOf = (values, options) =>
    collectiveOutliers(values, { window: 25, ...options }).ranges;

  test.each([[[]], [[1000]], [[500, 1000]]])("finds a sensor stuck from %j", (stuck) => {
    for (let seed = 0; seed < 5; seed++) {
      const ranges = rangesOf(wave(seed, ...stuck));
      expect(ranges).toHaveLength(stuck.length);
      ranges.forEach(({ start, end }, i) => {
        expect(start).toBeGreaterThan(stuck[i] - 25);
        expect(start).toBeLessThanOrEqual(stuck[i]);
        expect(end).toBeGreaterThanOrEqual(stuck[i] + 40);
        expect(end).toBeLessThan(stuck[i] + 65);
      });
    }
  });

  test("with no window it takes the period, and a long fault is one range", () => {
    for (const window of [undefined, 25]) {
      const found = collectiveOutliers(wave(1).fill(0.9, 600, 1000), { window });
      expect(found.window).toBe(window ?? 50);
      expect(found.ranges).toEqual([
        { start: expect.closeTo(575, -2), end: expect.closeTo(1025, -2) },
      ]);
    }
  });

  test("units change nothing", () => {
    const values = wave(1, 1000);
    for (const unit of UNITS) expect(rangesOf(values.map(unit))).toEqual(rangesOf(values));
  });

  test("a huge spike does not blur the windows after it", () => {
    expect(rangesOf(wave(1, 1000).with(100, 1e200))).toMatchObject([{ start: 76, end: 125 }, {}]);
  });

  test("a constant, a ramp and an exact wave have no ranges", () => {
    for (const make of [() => 3, (i) => 0.1 * i, (i) => Math.sin((2 * Math.PI * i) / 50)]) {
      expect(rangesOf(range(1000, make))).toEqual([]);
    }
  });

  test("a dropped row does not split a range", () => {
    const ranges = rangesOf(wave(1, 1000).with(1020, NaN), { missing: "drop" });
    expect(ranges).toHaveLength(1);
  });

  test("the window must fit", () => {
    expect(() => collectiveOutliers(range(5))).toThrow(/at least 6/);
    expect(collectiveOutliers([1, 5, 2, 4, 3, 3]).scores.every(Number.isFinite)).toBe(true);
    expect(() => rangesOf(range(74))).toThrow(/at least 75/);
  });

  test("a long series is searched too, and its progress reaches the end", () => {
    const { normal } = seeded(1);
    const values = range(120_000, (i) => Math.sin((2 * Math.PI * i) / 20) + normal(0.05));
    const steps = [];
    const onProgress = (done, total) => steps.push(done / total);
    const { ranges } = collectiveOutliers(values.fill(0, 110_000, 110_040), { onProgress });
    expect(ranges).toEqual([
      { start: expect.closeTo(109_990, -2), end: expect.closeTo(110_050, -2) },
    ]);
    expect(steps).toEqual(steps.toSorted((a, b) => a - b));
    expect(steps.at(-1)).toBe(1);
  });

  test("a long window's ranges cover the fault, up to the last row, and reach less than a window past it", () => {
    const { ranges } = collectiveOutliers([1, 2, 3].flatMap((seed) => wave(seed)).fill(0, 5700), {
      window: 301,
    });
    expect(ranges).toEqual([
      { start: expect.toSatisfy((row) => row > 5399 && row <= 5700), end: 6000 },
    ]);
  });
});
