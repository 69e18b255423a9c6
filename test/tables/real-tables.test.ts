import { expect } from "vitest";
import { findOutliers, isolationForest, mahalanobisOutliers } from "../../bindings/index.js";
import { dataTest, readRecords, readRows } from "../support/data.js";
import { range } from "../support/generate.js";

dataTest.each([findOutliers, isolationForest, mahalanobisOutliers])("%o on hbk", (detect) => {
  const X = readRows("robust/hbk.csv").map((row) => row.slice(0, 3));
  for (const seed of range(5)) expect(detect(X, { seed }).outliers).toEqual(range(14));
});

dataTest.each([findOutliers, isolationForest])("%o finds the four giant stars", (detect) => {
  const X = readRows("robust/starsCYG.csv");
  for (const seed of range(5)) expect(detect(X, { seed }).outliers).toEqual([10, 19, 29, 33]);
});

dataTest("mahalanobisOutliers finds both groups of bushfire scars", () => {
  const { outliers } = mahalanobisOutliers(
    readRows("tables/bushfire.csv").map((row) => row.slice(1)),
  );
  expect(outliers).toEqual(expect.arrayContaining([7, 8, ...range(7, (i) => 31 + i)]));
  expect(outliers.length).toBeLessThan(17);
});

dataTest("impossible diamonds are outliers, and large ones are not", () => {
  const stones = readRecords("tables/diamonds.csv.gz");
  const isImpossible = ({ x, y, z }) => [x, y, z].some((size) => size === 0 || size > 20);
  const flagged = findOutliers(stones).outliers.map((row) => stones[row]);
  expect(flagged.filter(isImpossible)).toHaveLength(23);
  expect(flagged.length - 23).toBeLessThan(0.015 * stones.length);
});

dataTest("a penguin with another species' mass is blamed for it", () => {
  const penguins = readRecords("tables/penguins.csv");
  expect(findOutliers(penguins).outliers.length).toBeLessThan(0.02 * penguins.length);
  penguins[10].body_mass_g = 6000;
  expect(findOutliers(penguins).reasons(10)[0]).toMatchObject({
    column: "body_mass_g",
    value: 6000,
  });
});

dataTest("a swapped height and weight are found", () => {
  const { outliers } = findOutliers(readRecords("tables/Davis.csv"));
  expect(outliers).toContain(11);
  expect(outliers.length).toBeLessThan(7);
});

dataTest("a pile at twelve years of schooling raises no alarm", () => {
  const workers = readRecords("tables/CPS1988.csv.gz");
  expect(findOutliers(workers).outliers.length).toBeLessThan(0.02 * workers.length);
});

dataTest("ten planets that one method finds far away keep a spread of their own", () => {
  const planets = readRecords("tables/planets.csv");
  const flagged = findOutliers(planets).outliers.map((row) => planets[row].method);
  expect(flagged).not.toContain("Microlensing");
  expect(flagged.length).toBeLessThan(10);
});
