import { expect, test } from "vitest";
import {
  InputError,
  LimitError,
  meanBaseline,
  medianBaseline,
  randomBaseline,
  rmse,
  trainTestSplit,
} from "../../bindings/index.js";
import { dataTest, readJson } from "../support/data.js";
import { range } from "../support/generate.js";

dataTest("volcano heights, with the last third as the test set", () => {
  const { values } = readJson("tutorials/volcano.json");
  const { train, test } = trainTestSplit(values, { testSize: 1 / 3, shuffle: false });
  expect([train.y.length, test.y.length]).toEqual([3538, 1769]);
  expect(rmse(test.y, meanBaseline(test.y).predict(1769))).toBeCloseTo(18.4209425076843, 11);
  expect(rmse(test.y, randomBaseline(train.y).predict(1769))).toSatisfy(
    (error) => error > 32 && error < 38,
  );
});

test("constant baselines repeat their statistic", () => {
  expect([...meanBaseline([1, 2, 9]).predict(2)]).toEqual([4, 4]);
  expect(medianBaseline([1, null, 2, 9], { missing: "drop" })).toMatchObject({
    value: 2,
    dropped: [1],
  });
});

test("the same count gives the same draws, and the seed changes them", () => {
  const { predict } = randomBaseline(range(50));
  expect(predict(500)).toEqual(predict(500));
  expect(new Set(predict(2000)).size).toBe(50);
  expect(randomBaseline(range(50), { seed: 1 }).predict(500)).not.toEqual(predict(500));
});

test("without replacement no row is drawn twice, and there are no more than the rows", () => {
  const { predict } = randomBaseline(range(50), { replace: false });
  expect([...predict(50).sort()]).toEqual(range(50));
  expect(new Set(predict(20)).size).toBe(20);
  expect(() => predict(51)).toThrow(InputError);
});

test("a count must be a whole number within the limit", () => {
  expect(() => meanBaseline([1]).predict([1, 2])).toThrow(InputError);
  expect(() => randomBaseline([1]).predict(1e12)).toThrow(LimitError);
});
