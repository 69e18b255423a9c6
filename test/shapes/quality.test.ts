import { expect, test } from "vitest";
import { homographyModel, lineModel, NoConsensusError, ransac } from "../../bindings/index.js";
import { range, seeded } from "../support/generate.js";
import { SHAPES } from "./support.js";

const threshold = 0.03;
const { draw } = SHAPES.find(({ model }) => model === homographyModel);

/** The true matches come first. Their scores are `lead` standard deviations above the others'. */
function matches(seed, inliers, rows, lead) {
  const random = seeded(seed);
  const stray = () => range(4, () => random.uniform(-5, 5));
  return {
    points: range(rows, (row) => (row < inliers ? draw(random, 0.004) : stray())),
    quality: range(rows, (row) => (row < inliers ? lead : 0) + random.normal()),
  };
}

const inliersOf = ({ inlierMask }) => range(inlierMask.length).filter((row) => inlierMask[row]);

test("good scores find 60 matches in 2,000, and end the search early", () => {
  for (let seed = 0; seed < 5; seed++) {
    const { points, quality } = matches(seed, 60, 2000, 2);
    const fit = ransac(points, homographyModel, { threshold, quality, seed });
    expect(inliersOf(fit).slice(0, 60)).toEqual(range(60));
    expect(fit.converged).toBe(true);
    expect(fit.trials).toBeLessThan(5000);
  }
});

test("scores that mean nothing change nothing but the number of trials", () => {
  let [spent, needed] = [0, 0];
  for (let seed = 0; seed < 12; seed++) {
    const { points, quality } = matches(seed, 100 + 20 * seed, 500, 0);
    const { trials, ...plain } = ransac(points, homographyModel, { threshold, seed });
    const scores = seed % 3 ? quality : quality.map(() => 7);
    const fit = ransac(points, homographyModel, { threshold, seed, quality: scores });
    expect(fit).toEqual({ ...plain, trials: fit.trials });
    [spent, needed] = [spent + fit.trials, needed + trials];
  }
  expect(spent / needed).toBeLessThan(1.5);
});

test("the first sample is of the best rows, and only the scores' order counts", () => {
  const points = range(100, (i) => [i, i % 3 ? i : -i]);
  const samples = [];
  const spy = { ...lineModel, fit: (rows) => (samples.push(rows), lineModel.fit(rows)) };
  const fit = ransac(points, spy, { threshold, quality: range(100) });
  expect(samples[0].map(([x]) => x >= 96)).toEqual([true, true]);
  expect(ransac(points, spy, { threshold, quality: range(100, (i) => -1e9 / (i + 1)) })).toEqual(
    fit,
  );
});

test("scores make no consensus out of noise, and maxTrials and progress still hold", () => {
  const { points, quality } = matches(0, 0, 300, 0);
  const done = [];
  const options = { threshold, quality, maxTrials: 3000, onProgress: (count) => done.push(count) };
  expect(() => ransac(points, homographyModel, options)).toThrow(NoConsensusError);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(done.at(-1)).toBeLessThanOrEqual(3000);
  const clean = matches(0, 50, 50, 0);
  expect(
    ransac(clean.points, homographyModel, { threshold, quality: clean.quality, maxTrials: 1 })
      .trials,
  ).toBe(1);
});

test("a score belongs to its row, and is checked like a coordinate", () => {
  const { points, quality } = matches(1, 40, 1000, 4);
  const run = (options, rows = points) => ransac(rows, homographyModel, { threshold, ...options });
  const gaps = range(500, () => [0, 0, 0, null]);
  const fit = run({ quality: [...gaps.map(() => 9), ...quality.with(999, NaN)], missing: "drop" }, [
    ...gaps,
    ...points,
  ]);
  expect(fit.dropped).toEqual([...range(500), 1499]);
  expect(inliersOf(fit).slice(0, 40)).toEqual(range(40, (i) => 500 + i));
  expect(() => run({ quality: quality.slice(1) })).toThrow("quality has 999 rows");
  expect(() => run({ quality: quality.with(3, NaN) })).toThrow("quality, row 3");
  expect(() => run({ quality: 1 })).toThrow("quality: received 1");
});
