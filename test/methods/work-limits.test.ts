// Input inside the limits on size gets an answer in seconds, or a refusal before the long part.
import { expect, test } from "vitest";
import * as inlier from "../../bindings/index.js";
import { planSearch } from "../../bindings/search/options.js";
import { runProgram } from "../pool/support.js";
import { seeded } from "../support/generate.js";

const { LimitError, NoConsensusError, planeModel, ransac, regressionModel } = inlier;
const { normal } = seeded(1);
const noise = (rows, cols) => ({ data: new Float64Array(rows * cols).map(() => normal()), cols });
/** A value that is refused if it is ever read. */
const unread = (rows, cols) => ({ data: new Float32Array(rows * cols).fill(NaN, 0, 1), cols });

test.each([
  ["ransacRegression", 11_500],
  ["ltsRegression", 11_500],
  ["ladRegression", 11_500],
  ["huberRegression", 11_500],
  ["mmRegression", 3900],
])("%s refuses %d rows of 1,000 columns without reading them", (name, rows) => {
  const fit = () => inlier[name](unread(rows, 1000), new Float64Array(rows));
  expect(fit).toThrow(LimitError);
  expect(fit).toThrow(`1001 unknowns to ${rows} rows could take minutes`);
});

test("a little under that limit, the rows are read", () => {
  expect(() => inlier.ladRegression(unread(11_400, 1000), new Float64Array(11_400))).toThrow(
    "missing",
  );
  expect(() => ransac(unread(243_000, 256), planeModel)).toThrow("missing");
});

test("wide shapes have the same limit", () => {
  expect(() => ransac(unread(11_500, 1001), regressionModel)).toThrow(LimitError);
  expect(() => inlier.multiRansac(unread(244_000, 256), planeModel, { threshold: 1 })).toThrow(
    LimitError,
  );
});

test("a search in wide noise draws few samples, in its second search too", () => {
  let samples = 0;
  const accept = () => ++samples > 0;
  expect(() => ransac(noise(2000, 100), planeModel, { threshold: 0.1, accept })).toThrow(
    NoConsensusError,
  );
  expect(samples).toBeLessThan(4000);
});

test("the default trials fall with the cube of the unknowns, and never to none", () => {
  const trials = [30, 60, 400, 1000, 4096].map((size) => planSearch({}, size, 1e4).maxTrials);
  expect(trials).toEqual([100_000, 12_500, 200, 21, 1]);
});

test.each(["auto", "mean-shift"])(
  "multiRansac's %s makes many trials in a small heap",
  async (method) => {
    const program = `
    import { lineModel, multiRansac } from "inlier";
    const points = Array.from({ length: 90 }, (_, i) => [i / 90, (i % 3) + Math.sin(i * i) / 300]);
    const options = { threshold: 0.01, maxTrials: 400_000, method: "${method}" };
    const { structures } = multiRansac(points, lineModel, options);
    console.log(JSON.stringify(structures.map(({ inliers }) => inliers.length)));`;
    expect(await runProgram(program, "--max-old-space-size=32")).toEqual([30, 30, 30]);
  },
);

test("LOF refuses before it searches", () => {
  let calls = 0;
  const options = { neighbors: 1000, onProgress: () => calls++ };
  expect(() => inlier.localOutlierFactor(noise(60_000, 150), options)).toThrow(
    "would take minutes",
  );
  expect(calls).toBe(0);
}, 30_000);

test("multiRansac refuses a grid of a thousand lines once it has seen their size", () => {
  const data = new Float64Array(2e6).map((_, i) =>
    i & 1 ? (i >> 1) % 1000 : Math.floor(i / 2000),
  );
  const search = () => inlier.multiRansac({ data, cols: 2 }, inlier.lineModel, { threshold: 0.1 });
  expect(search).toThrow(/^128 structures hold only \d+ of the 1000000 rows/);
}, 60_000);
