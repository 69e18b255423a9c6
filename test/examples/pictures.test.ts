import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

function runExample(name) {
  const folder = mkdtempSync(join(tmpdir(), "inlier-example-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const args = ["--import", "tsx", `examples/${name}.ts`, folder];
  const printed = execFileSync(process.execPath, args, { encoding: "utf8" });
  return {
    svg: readFileSync(join(folder, `${name}.svg`), "utf8"),
    numbers: (pattern) => [...printed.matchAll(pattern)].map(([, number]) => Number(number)),
  };
}

test("RANSAC predicts the typical test row better than least squares", () => {
  const { svg, numbers } = runExample("ransac-vs-least-squares");
  const [ransac, leastSquares] = numbers(/median error (\S+)/g);
  expect(ransac).toBeLessThan(leastSquares / 3);
  expect(svg).toContain(">Least squares<");
});

test("five lines come out of the clutter", () => {
  const { svg, numbers } = runExample("five-lines");
  const slopes = numbers(/slope (\S+)/g).sort((a, b) => a - b);
  expect(slopes).toEqual([-0.65, -0.48, 0.1, 0.35, 0.8].map((slope) => expect.closeTo(slope, 1)));
  expect(svg).toContain(">Structure 5<");
});

test("two images are aligned", () => {
  const { svg, numbers } = runExample("align-images");
  expect(numbers(/(\d+) of 400/g)).toEqual([40]);
  expect(numbers(/Turned by (\S+)/g)).toEqual([expect.closeTo(20, 0)]);
  expect(svg).toContain(">Second<");
});

test("the floor and both walls come out of a scan, and the furniture stays", () => {
  const { svg, numbers } = runExample("floor-and-walls");
  expect(numbers(/floor, (\S+) m/g)).toEqual([0]);
  expect(numbers(/wall, (\S+) m/g)).toEqual([4, 0]);
  expect(Math.abs(numbers(/(\d+) points are left/g)[0] - 1500)).toBeLessThan(50);
  expect(svg).toContain(">Structure 3<");
});

test("the rules remove the long tail of delays, and the forest keeps it", () => {
  const { svg, numbers } = runExample("remove-outliers");
  const [before, ...after] = numbers(/mean delay (\S+)/g);
  expect(after.map((delay) => delay < before)).toEqual([true, true, true, false, true]);
  expect(svg).toContain("the fences at -38 and 42");
});

test("the mean beats random draws on the volcano", () => {
  const { svg, numbers } = runExample("baselines");
  const [random, mean] = numbers(/RMSE (\S+)/g);
  expect(Math.abs(random - 35)).toBeLessThan(3);
  expect(mean).toBeCloseTo(20.2);
  expect(svg).toContain(">Random baseline<");
});
