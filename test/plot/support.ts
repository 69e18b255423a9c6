import Ajv from "ajv";
import { logger, parse, View, Warn } from "vega";
import { compile } from "vega-lite";
import schema from "vega-lite/vega-lite-schema.json";
import * as inlier from "../../bindings/index.js";
import * as plot from "../../bindings/plot/index.js";

let validate;

/** Throws unless Vega-Lite's own JSON schema allows the spec. */
function checkSchema(spec) {
  const quick = { inlineRefs: false, code: { optimize: false } };
  validate ??= new Ajv({ strict: false, validateFormats: false, ...quick }).compile(schema);
  if (validate(spec)) return;
  // Each branch of a union complains. The deepest complaint is the telling one.
  const [error] = validate.errors.sort((a, b) => b.instancePath.length - a.instancePath.length);
  throw new Error(`${error.instancePath} ${error.message}: ${JSON.stringify(error.params)}`);
}

/** The SVG of a spec that has been through JSON. A breach of the schema, or a warning, throws. */
export async function render(spec) {
  const json = JSON.parse(JSON.stringify(spec));
  checkSchema(json);
  const complaints = [];
  const listener = logger(Warn, undefined, (_method, _level, args) => complaints.push(args.join()));
  const compiled = compile(json, { logger: listener }).spec;
  const svg = await new View(parse(compiled), { renderer: "none", logger: listener }).toSVG();
  if (complaints.length > 0) throw new Error(complaints.join("\n"));
  return svg;
}

/** The data of a spec's layers that have this mark. */
export const marks = (spec, type) =>
  spec.layer.filter(({ mark }) => mark.type === type).flatMap(({ data }) => data.values);

export const notes = (spec) => spec.title.subtitle.join("\n");

/**
 * Every plot of `rows` rows near a line, one in ten far off it. `name` goes wherever text can.
 * A new plot gets the common checks by being listed here, under its function's name.
 */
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
    boxPlot: plot.boxPlot(y, grouped),
    violinPlot: plot.violinPlot(y, grouped),
    rowPlot: plot.rowPlot(y, verdict, options),
    "rowPlot, as a line": plot.rowPlot(y, verdict, { ...options, mark: "line" }),
    seriesPlot: plot.seriesPlot(y, inlier.contextualOutliers(y, { window: 9 }), {
      ...options,
      maxOutliers: 500,
    }),
    scatterPlot: plot.scatterPlot(points, verdict),
    scatter3dPlot: plot.scatter3dPlot({ columns: [x, y, x], names: [name, name, name] }, lines),
    fitPlot: plot.fitPlot(x, y, { [name]: fit, other: inlier.linearRegression(x, y) }),
    residualPlot: plot.residualPlot(x, y, fit, options),
    shapePlot: plot.shapePlot(points, lines),
    matchPlot: plot.matchPlot(inlier.pairPoints(points, { columns: [y, x] }), verdict, options),
    hypothesisPlot: plot.hypothesisPlot(lines, options),
    predictionPlot: plot.predictionPlot(y, { [name]: fit.predict(x) }),
    scoreHistogram: plot.scoreHistogram(verdict, options),
  };
}
