import { logger, parse, View, Warn } from "vega";
import { compile } from "vega-lite";
import * as inlier from "../../bindings/index.js";
import * as plot from "../../bindings/plot/index.js";

/** The SVG of a spec that has been through JSON. A warning from Vega or Vega-Lite throws. */
export async function render(spec) {
  const complaints = [];
  const listener = logger(Warn, undefined, (_method, _level, args) => complaints.push(args.join()));
  const compiled = compile(JSON.parse(JSON.stringify(spec)), { logger: listener }).spec;
  const svg = await new View(parse(compiled), { renderer: "none", logger: listener }).toSVG();
  if (complaints.length > 0) throw new Error(complaints.join("\n"));
  return svg;
}

/** The data of a spec's layers that have this mark. */
export const marks = (spec, type) =>
  spec.layer.filter(({ mark }) => mark.type === type).flatMap(({ data }) => data.values);

export const notes = (spec) => spec.title.subtitle.join("\n");

/** Every plot of `rows` rows near a line, one in ten far off it. `name` goes wherever text can. */
export function everyPlot(rows, name = "Name", scale = 1, offset = 0) {
  const x = Float64Array.from({ length: rows }, (_, i) => offset + (scale * i) / rows);
  const y = x.map(
    (value, i) => value + scale * (i % 10 ? 0.003 * Math.sin(i * i) : 4 + Math.sin(i)),
  );
  const points = { columns: [x, y], names: [name, name] };
  const verdict = inlier.iqrOutliers(y);
  const fit = inlier.ransacRegression(x, y, { threshold: 0.01 * scale });
  const search = { threshold: 0.01 * scale, count: 1, maxTrials: 200, keep: 20 };
  const lines = inlier.multiRansac(points, inlier.lineModel, { ...search, method: "mean-shift" });
  const options = { title: name, xLabel: name, yLabel: name };
  const grouped = { ...options, groups: Array.from(x, (_, i) => (i % 3 ? name : "other")) };
  return {
    box: plot.boxPlot(y, grouped),
    violin: plot.violinPlot(y, grouped),
    rows: plot.rowPlot(y, verdict, options),
    line: plot.rowPlot(y, verdict, { ...options, mark: "line" }),
    scatter: plot.scatterPlot(points, verdict),
    scatter3d: plot.scatter3dPlot({ columns: [x, y, x], names: [name, name, name] }, lines),
    fit: plot.fitPlot(x, y, { [name]: fit, other: inlier.linearRegression(x, y) }),
    shape: plot.shapePlot(points, lines),
    hypothesis: plot.hypothesisPlot(lines, options),
    prediction: plot.predictionPlot(y, { [name]: fit.predict(x) }),
    scores: plot.scoreHistogram(verdict, options),
  };
}
