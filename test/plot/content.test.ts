import { expect, test } from "vitest";
import * as inlier from "../../bindings/index.js";
import * as plot from "../../bindings/plot/index.js";
import { marks, notes } from "./support.js";

const range = (length) => Array.from({ length }, (_, i) => i);
const outlierRows = (spec) =>
  marks(spec, "point").flatMap(({ kind, row }) => (kind === "Outlier" ? row : []));

test("a box has the quartiles, and whiskers that end on the furthest inliers", () => {
  const spec = plot.boxPlot([1, 2, 3, 4, 5, 6, 7, 8, 100]);
  expect(marks(spec, "bar")).toMatchObject([{ x: 1, q1: 3, median: 5, q3: 7, high: 8 }]);
  expect(marks(spec, "point")).toMatchObject([{ row: 8, x: 100 }]);
});

test("a violin follows a direct kernel density, whatever lies far outside it", () => {
  const values = range(400).map((i) => Math.sin(i * i) + 3 * (i % 2));
  const outline = marks(plot.violinPlot([...values, 1e9]), "line").filter((v) => v.density > 0);
  const bandwidth = 0.9 * inlier.standardDeviation(values) * values.length ** -0.2;
  const direct = outline.map(({ x }) =>
    values.reduce((sum, value) => sum + Math.exp(-0.5 * ((x - value) / bandwidth) ** 2), 0),
  );
  const errors = outline.map(({ density }, i) =>
    Math.abs(density - direct[i] / Math.max(...direct)),
  );
  expect(outline.length).toBeGreaterThan(50);
  expect(Math.max(...errors)).toBeLessThan(0.01);
});

test("thinning keeps every outlier under the cap, and the extremes above it", () => {
  const values = range(10_000).map((i) => (i % 100 === 7 ? 1000 + ((i * 37) % 1013) : i % 10));
  const verdict = inlier.madOutliers(values);
  const all = plot.rowPlot(values, verdict, { maxInliers: 100 });
  expect(outlierRows(all)).toEqual(verdict.outliers);
  expect(marks(all, "rule")).toEqual([{ y: verdict.lower }, { y: verdict.upper }]);
  expect(notes(all)).toContain("Showing 100 of 9,900 inliers and all 100 outliers");
  // Every hundredth row would show one phase of the cycle alone.
  expect(new Set(marks(all, "point").flatMap(({ y }) => (y < 10 ? y : []))).size).toBe(10);

  const capped = plot.rowPlot(values, verdict, { maxOutliers: 10 });
  expect(outlierRows(capped)).toHaveLength(10);
  expect(outlierRows(capped)).toContain(values.indexOf(Math.max(...values)));
  expect(notes(capped)).toContain("10 of 100 outliers");
});

test("a thinned line keeps a spike of one row", () => {
  const values = range(50_000).map((i) => (i === 31_415 ? -9 : Math.sin(i)));
  for (const spec of [
    plot.rowPlot(values, undefined, { mark: "line" }),
    plot.predictionPlot(values, values),
  ]) {
    expect(marks(spec, "line").some(({ x, y }) => x === 31_415 && y === -9)).toBe(true);
  }
});

test("a fit's band is its threshold wide, and judges as the fit did, curved or not", () => {
  const x = range(60);
  const y = x.map((i) => i * i + Math.sin(i * i) + (i % 9 ? 0 : 300));
  const features = (values) => inlier.polynomialFeatures(values, 2, { center: 30, scale: 30 });
  const fit = inlier.ransacRegression(features(x), y);
  const spec = plot.fitPlot(x, y, { fit }, { features });
  expect(outlierRows(spec)).toEqual(fit.outliers);
  for (const { y, y2 } of marks(spec, "area")) expect(y2 - y).toBeCloseTo(2 * fit.threshold);
  for (const { x, y } of marks(spec, "line")) expect(Math.abs(y - x * x)).toBeLessThan(1);
});

test("a band that follows the noise is drawn, and judges, as the fit has it", () => {
  const x = range(400).map((i) => 1 + i / 10);
  const y = x.map((value, i) => 3 * value * (1 + 0.1 * Math.sin(i * i)) * (i % 50 ? 1 : 2));
  const fit = inlier.ransacRegression(x, y);
  const [overX, overFit] = [plot.fitPlot(x, y, { fit }), plot.residualPlot(x, y, fit)];
  for (const spec of [overX, overFit]) {
    expect(outlierRows(spec).sort((a, b) => a - b)).toEqual(fit.outliers);
    const widths = marks(spec, "area").map(({ y, y2 }) => (y2 - y) / 2);
    expect([widths[0], widths.at(-1)]).toEqual(
      [...fit.band([1, 40.9])].map((w) => expect.closeTo(w)),
    );
    expect(widths.at(-1)).toBeGreaterThan(5 * widths[0]);
    expect(notes(spec)).toContain("typically within");
  }
});

test("residuals of a fit with no band, on several columns and with a missing row", () => {
  const X = range(20).map((i) => [i, i === 3 ? null : i % 4]);
  const y = range(20).map((i) => i * i);
  const fit = inlier.linearRegression(X, y, { missing: "drop" });
  const spec = plot.residualPlot(X, y, fit);
  expect(marks(spec, "area")).toEqual([]);
  expect(marks(spec, "point")).toHaveLength(19);
  for (const { row, x, y: residual } of marks(spec, "point")) {
    expect([x, x + residual]).toEqual([fit.predictOne(X[row]), expect.closeTo(y[row])]);
  }
});

test("outlines lie on their shapes, between axes with equal units", () => {
  const arc = range(40).map((i) => [1000 * Math.cos(i / 400), 1000 * Math.sin(i / 400)]);
  const oval = range(40).map((i) => [5 * Math.cos(i), 3 * Math.cos(i + 1)]);
  const upright = range(40).map((i) => [4, i]);
  for (const [points, model] of [
    [arc, inlier.circleModel],
    [upright, inlier.lineModel],
    [oval, inlier.ellipseModel],
  ]) {
    const found = inlier.ransac(points, model, { threshold: 0.01 });
    const spec = plot.shapePlot(points, found, { width: 600, height: 300 });
    const distances = marks(spec, "line").map(({ x, y }) => model.residual(found.params, [x, y]));
    expect(Math.max(...distances)).toBeCloseTo(0);
    const { x, y } = spec.layer[0].encoding;
    const [wide, high] = [x, y].map(({ scale: { domain } }) => domain[1] - domain[0]);
    expect(wide / high).toBeCloseTo(2);
  }
});

test("a match is a line between two frames, each at its own scale, with y downward", () => {
  const matches = range(30).map((i) => [i, (i * i) % 17, 5e6 + 100 * i, 100 * ((i * i) % 17)]);
  const inlierMask = matches.map((_, row) => Number(row !== 4));
  const spec = plot.matchPlot(matches, { inlierMask }, { width: 800 });
  const [wrong, ...right] = marks(spec, "rule");
  expect(right).toHaveLength(29);
  for (const { x, y, x2, y2 } of [wrong, ...right]) {
    expect([x2 - x, y2 - y]).toEqual([expect.closeTo(400), expect.closeTo(0)]);
  }
  const unit = (wrong.x - right[0].x) / 4;
  expect((wrong.y - right[0].y) / unit).toBeCloseTo(-16);
  expect(() => plot.matchPlot([[1, 2, 3]])).toThrow("expected 4 or 6");
});

test("a line's mode is at its angle and its distance from the origin", () => {
  const points = range(50).map((i) => [i, i + 2]);
  const found = inlier.multiRansac(points, inlier.lineModel, {
    threshold: 0.1,
    method: "mean-shift",
  });
  const [mode] = marks(plot.hypothesisPlot(found), "point");
  expect([mode.x, mode.y]).toEqual([expect.closeTo(45), expect.closeTo(Math.SQRT2)]);
});

test.each([7, undefined, null, "12", [1], [1, NaN], [1n, 2n], ["1", "2"]].map((value) => [value]))(
  "an embed that returns %o is refused",
  (value) => {
    const points = range(50).map((i) => [i, i + 2]);
    const options = { threshold: 0.1, method: "mean-shift" };
    const found = inlier.multiRansac(points, inlier.lineModel, options);
    const call = () => plot.hypothesisPlot(found, { embed: () => value });
    expect(call).toThrow(inlier.InputError);
    expect(call).toThrow(/embed's result: received .*; expected an array of two finite numbers/);
  },
);

test("the view angle turns the cloud, and nearer points are drawn last", () => {
  const points = [
    [0, 0, 0],
    [1, 1, 1],
  ];
  const view = (azimuth) =>
    marks(plot.scatter3dPlot(points, undefined, { azimuth, elevation: 0 }), "point");
  expect(view(0).map(({ row, x }) => [row, Math.sign(x)])).toEqual([
    [1, 1],
    [0, -1],
  ]);
  expect(view(180).map(({ row, x }) => [row, Math.sign(x)])).toEqual([
    [0, 1],
    [1, -1],
  ]);
});

test("no bar of scores straddles the cut, and a score on it is an inlier", () => {
  const spec = plot.scoreHistogram({ scores: [0, 1, 2, 2, 2.001, 9], threshold: 2 });
  const count = (kind) =>
    marks(spec, "rect").reduce((n, bar) => n + (bar.kind === kind ? bar.y : 0), 0);
  expect([count("Inlier"), count("Outlier")]).toEqual([4, 2]);
  expect(marks(spec, "rect").filter(({ x, x2 }) => x < 2 && x2 > 2)).toEqual([]);
});

test("every form of matrix gives the same spec", () => {
  const spec = plot.scatterPlot([
    [1, 2],
    [3, 4],
  ]);
  expect(plot.scatterPlot({ data: [1, 2, 3, 4], cols: 2 })).toEqual(spec);
  expect(plot.scatterPlot({ columns: [[1, 3], new Int8Array([2, 4])] })).toEqual(spec);
});

test("missing values throw, unless they are to be dropped or already were", () => {
  const values = [1, null, 2, 3, 50];
  expect(() => plot.boxPlot(values)).toThrow(/row 1, column 0 is missing/);
  expect(notes(plot.boxPlot(values, { missing: "drop" }))).toContain("Left out: 1 row");
  expect(
    outlierRows(plot.rowPlot(values, inlier.madOutliers(values, { missing: "drop" }))),
  ).toEqual([4]);
});

test.each([
  [() => plot.boxPlot([]), /empty/],
  [() => plot.boxPlot([1, "2"]), /row 1, column 0: received "2"/],
  [() => plot.boxPlot([1, Infinity]), /received Infinity/],
  [() => plot.boxPlot([1], { colour: "red" }), /Unknown option/],
  [() => plot.boxPlot([1], { title: { expr: "1" } }), /title: received an object/],
  [() => plot.boxPlot(range(51), { groups: range(51) }), /limit is 50/],
  [() => plot.scatterPlot([[1, 2], [3]]), /row 1: received 1 value/],
  [() => plot.scatterPlot([[1, 2]], inlier.madOutliers([1, 2])), /has 2 rows; expected 1/],
  [() => plot.scatterPlot([[1, 2]], undefined, { maxOutliers: 1e9 }), /the limit is/],
  [() => plot.shapePlot([[1, 2]]), /result: received/],
  [() => plot.fitPlot([1], [1], inlier.linearRegression([1, 2], [1, 2])), /fits by name/],
  [() => plot.hypothesisPlot({ structures: [] }), /mean-shift/],
])("bad input is refused: %s", (call, message) => {
  expect(call).toThrow(message);
  expect(call).toThrow(inlier.InlierError);
});

test("a table's gaps need no option beside findOutliers' result", () => {
  const rows = range(200).map((i) => ({ x: i, y: i % 50 === 3 ? null : i + Math.sin(i) }));
  rows[20].y = 150;
  const spec = plot.scatterPlot(inlier.selectColumns(rows, ["x", "y"]), inlier.findOutliers(rows));
  expect(outlierRows(spec)).toEqual([20]);
  expect(notes(spec)).toContain("Left out: 4 rows");
});
