import { expect, test } from "vitest";
import { iqrOutliers, lineModel, multiRansac } from "../../bindings/index.js";
import * as plot from "../../bindings/plot/index.js";
import { everyPlot, notes, render } from "./support.js";

test("every exported plot is listed for the checks below", () => {
  expect(Object.keys(everyPlot(60))).toEqual(expect.arrayContaining(Object.keys(plot)));
});

test("the schema refuses what the compiler lets by", async () => {
  const spec = plot.boxPlot([1, 2, 3, 4, 50]);
  spec.layer.at(-1).encoding.fill = { datum: "Outlier", scale: { range: ["red"] } };
  await expect(render(spec)).rejects.toThrow(/encoding\/fill/);
});

test.each([
  ["a.b[0]", "a.b[0]"],
  ['\\"+x()+"\'', '\\"+x()+"\''],
  ["<b>&\0", "&lt;b&gt;&amp;"],
  ["constructor", "constructor"],
])(
  "every plot fits the schema, renders without a warning, and shows %j as text",
  async (name, shown) => {
    for (const [kind, spec] of Object.entries(everyPlot(60, name))) {
      const svg = await render(spec);
      expect(svg, kind).toContain(`>${shown}`);
      expect(svg, kind).not.toMatch(/NaN|undefined|\0|<b>/);
    }
  },
);

test.each([
  [1e-30, 0],
  [1e30, 0],
  [1000, 1.7e12],
])("every plot renders at scale %d and offset %d", async (scale, offset) => {
  for (const [kind, spec] of Object.entries(everyPlot(60, "Name", scale, offset))) {
    expect(await render(spec), kind).not.toMatch(/NaN|Infinity|0{18}</);
  }
});

test.each([[[7]], [[0, 0, 0]]])("the constant data %j renders", async (values) => {
  const verdict = iqrOutliers(values);
  const specs = [
    plot.boxPlot(values),
    plot.violinPlot(values),
    plot.rowPlot(values, verdict, { mark: "line" }),
    plot.seriesPlot(values, verdict, { times: values }),
    plot.scatterPlot({ columns: [values, values] }),
    plot.scatter3dPlot({ columns: [values, values, values] }, verdict, {
      azimuth: 0,
      elevation: 90,
    }),
    plot.matchPlot({ columns: Array(6).fill(values) }),
    plot.predictionPlot(values, values),
    plot.scoreHistogram(verdict),
  ];
  for (const spec of specs) expect(await render(spec)).not.toMatch(/NaN|Infinity/);
});

test("finding no structure is a picture too", async () => {
  const points = Array.from({ length: 50 }, (_, i) => [Math.sin(i * i), Math.sin(i * i * i)]);
  const none = multiRansac(points, lineModel, { threshold: 1e-6 });
  expect(await render(plot.shapePlot(points, none))).toContain("0 structures and 50 outliers");
});

test("a million rows give small specs, which say what they left out", () => {
  for (const [kind, spec] of Object.entries(everyPlot(1_000_000))) {
    expect(JSON.stringify(spec).length, kind).toBeLessThan(400_000);
    if (kind !== "scoreHistogram" && kind !== "hypothesisPlot")
      expect(notes(spec), kind).toContain("Showing");
  }
});
