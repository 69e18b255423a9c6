import { describe, expect, test } from "vitest";
import { ransacRegression } from "../../bindings/index.js";
import { findConsensus } from "../../bindings/search/loop.js";
import { confidenceAfter, trialsNeeded } from "../../bindings/search/stopping.js";
import { surprise } from "../../bindings/stats/significance.js";
import { range, seeded } from "../support/generate.js";

const EFFORT = { trigger: 1, widenings: [], tolerance: 0, resamples: 0, refitRows: 100 };
const OPTIONS = { confidence: 0.999, maxTrials: 100_000, effort: EFFORT };

/** A model is its own support, and `modelAt` gives that of each trial. */
function mock(modelAt, overrides = {}) {
  let trial = 0;
  return {
    rows: 1_000_000,
    sampleSize: 2,
    hypothesise: () => [modelAt(trial++) ?? []].flat(),
    score: (model) => ({ gain: model, support: model }),
    refine: () => null,
    ...overrides,
  };
}

const textbookTrials = (support, size = 2) =>
  Math.ceil(Math.log(0.001) / Math.log(1 - support ** size));

describe("the stopping rule", () => {
  test.each([
    [0.5, 2],
    [0.2, 2],
    [0.5, 4],
    [0.9, 8],
  ])("support %f, samples of %i: the textbook count", (support, sampleSize) => {
    const outcome = findConsensus(
      mock(() => support, { sampleSize }),
      OPTIONS,
    );
    expect(outcome.trials).toBe(textbookTrials(support, sampleSize));
    expect(outcome.confidenceReached).toBeGreaterThanOrEqual(0.999);
  });

  test("a better model ends the search sooner", () => {
    const outcome = findConsensus(
      mock((trial) => (trial === 99 ? 0.9 : 0.1)),
      OPTIONS,
    );
    expect(outcome).toMatchObject({ trials: 100, best: { model: 0.9 } });
  });

  test("the support that counts is the optimised model's", () => {
    const outcome = findConsensus(
      mock(() => 0.1, { refine: () => 0.5 }),
      OPTIONS,
    );
    expect(outcome).toMatchObject({ trials: textbookTrials(0.5), best: { model: 0.5 } });
  });

  test("a refit that is worse is discarded", () => {
    expect(
      findConsensus(
        mock(() => 0.5, { refine: () => 0.1 }),
        OPTIONS,
      ).best.model,
    ).toBe(0.5);
  });

  test("one trial is enough when every row agrees, unless minTrials asks for more", () => {
    expect(
      findConsensus(
        mock(() => 1),
        OPTIONS,
      ),
    ).toMatchObject({ trials: 1, confidenceReached: 1 });
    expect(
      findConsensus(
        mock(() => 1),
        { ...OPTIONS, minTrials: 7 },
      ).trials,
    ).toBe(7);
  });

  test("maxTrials ends it with the confidence that was reached", () => {
    const outcome = findConsensus(
      mock(() => 0.1),
      { ...OPTIONS, maxTrials: 50 },
    );
    expect(outcome.trials).toBe(50);
    expect(outcome.confidenceReached).toBeCloseTo(1 - 0.99 ** 50, 4);
  });

  test("patience ends a search that has a majority and cannot confirm it", () => {
    const estimator = mock(() => 0.6, { sampleSize: 50 });
    expect(findConsensus(estimator, { ...OPTIONS, patience: 30 }).trials).toBe(30);
  });

  test("samples that give no model add confidence only if clean ones would have", () => {
    const trialsWith = (cleanYield) =>
      findConsensus(
        mock((trial) => (trial % 4 === 3 ? 0.2 : null), { cleanYield }),
        OPTIONS,
      ).trials;
    expect(trialsWith(undefined)).toBe(4 * textbookTrials(0.2));
    expect(trialsWith(() => 0.5)).toBe(2 * textbookTrials(0.2));
    expect(trialsWith(() => 1)).toBe(textbookTrials(0.2));
  });

  test("with no model at all, there is no best and no confidence", () => {
    const outcome = findConsensus(
      mock(() => null),
      { ...OPTIONS, maxTrials: 20 },
    );
    expect(outcome).toEqual({ best: null, trials: 20, confidenceReached: 0 });
  });

  test("rows are drawn without replacement", () => {
    const sampling = { rows: 6, sampleSize: 3 };
    expect(confidenceAfter(1, 0.5, sampling)).toBeCloseTo(1 / 20, 12);
    expect(trialsNeeded(0.999, 2 / 6, sampling)).toBe(Infinity);
  });
});

test("a last resample that trades inliers for gain leaves the search converged", () => {
  let isResampled = false;
  const estimator = mock(() => 0.5, {
    rows: 100,
    refine(_, __, limit) {
      isResampled ||= limit < EFFORT.refitRows;
      return isResampled ? 0.6 : null;
    },
    score: (model) => ({ gain: model, support: 1 - model }),
  });
  const outcome = findConsensus(estimator, { ...OPTIONS, effort: { ...EFFORT, resamples: 1 } });
  expect(outcome.best.model).toBe(0.6);
  expect(outcome.confidenceReached).toBeGreaterThanOrEqual(0.999);
});

test("no more runners-up are optimised than the effort allows", () => {
  let refits = 0;
  const estimator = mock((trial) => (trial ? 0.09 : 0.1), { refine: () => (refits++, null) });
  findConsensus(estimator, { ...OPTIONS, effort: { ...EFFORT, trigger: 0.7, runnersUp: 3 } });
  expect(refits).toBe(1 + 3);
});

describe("surprise", () => {
  /** -log P(at least `hits`), in integers, for a chance of 1 in `odds`. */
  function exactSurprise(hits, draws, odds) {
    let ways = 1n;
    let tail = 0n;
    for (const k of range(draws + 1)) {
      if (k >= hits) tail += ways * BigInt(odds - 1) ** BigInt(draws - k);
      ways = (ways * BigInt(draws - k)) / BigInt(k + 1);
    }
    const digits = String(tail);
    return draws * Math.log(odds) - Math.log(Number(`0.${digits}`)) - digits.length * Math.LN10;
  }

  test.each([
    [1, 1, 6],
    [4, 4, 6],
    [3, 10, 6],
    [48, 101, 6],
    [201, 400, 2],
    [900, 1000, 100],
    [40, 1500, 50],
  ])("of %i in %i at 1 in %i is the exact binomial tail", (hits, draws, odds) => {
    expect(surprise(hits, draws, 1 / odds)).toBeCloseTo(exactSurprise(hits, draws, odds), 4);
  });

  test("is 0 up to the expected count, and infinite for the impossible", () => {
    expect([surprise(10, 60, 1 / 6), surprise(0, 5, 0), surprise(1, 5, 0)]).toEqual([
      0,
      0,
      Infinity,
    ]);
  });
});

test("a search in wide noise gives up after few trials, unless more are asked for", () => {
  const { normal, normalRows } = seeded(1);
  const [X, y] = [normalRows(500, 119), range(500, () => normal())];
  const trialsPlanned = (options) => {
    let planned;
    const onProgress = (_, total) => {
      planned = total;
      throw new RangeError("Seen enough.");
    };
    expect(() => ransacRegression(X, y, { threshold: 0.01, onProgress, ...options })).toThrow(
      RangeError,
    );
    return planned;
  };
  expect(trialsPlanned({})).toBeLessThan(2000);
  expect(trialsPlanned({ maxTrials: 50_000 })).toBe(50_000);
});
