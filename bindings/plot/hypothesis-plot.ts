import {
  callback,
  checkOptions,
  plural,
  reject,
  type Circle,
  type Line,
  type MultiRansacResult,
  type Regression,
  type Transform,
} from "../internal.js";
import { axesAround } from "./axes.js";
import { PLOT_CHECKS, type PlotOptions } from "./options.js";
import { structureStyle } from "./points.js";
import { GREY, makeSpec, type Layer, type Spec } from "./spec.js";
import { thinningNote } from "./thin.js";

export interface HypothesisPlotOptions<P> extends PlotOptions {
  /** Two coordinates for a model. Lines, round shapes, transforms and one-column regressions have their own. */
  embed?: (params: P) => readonly number[];
}

const CHECKS = { ...PLOT_CHECKS, embed: callback() };
const MAX_HYPOTHESES = 2000;

/** Two coordinates of a built-in model, by name. */
function coordinatesOf(params: unknown): Record<string, number> {
  const { point, direction, center, coefficients, intercept, matrix } = Object(params) as Partial<
    Line & Circle & Regression & Transform
  >;
  if (point?.length === 2 && direction) {
    // Directions have their largest component positive, so angles run from -45° to 135°.
    return {
      "Angle (degrees)": (Math.atan2(direction[1], direction[0]) * 180) / Math.PI,
      "Signed distance from the origin": point[1] * direction[0] - point[0] * direction[1],
    };
  }
  if (center) return { "Centre x": center[0], "Centre y": center[1] };
  if (matrix) {
    const side = Math.sqrt(matrix.length);
    return {
      "Matrix row 1, last entry": matrix[side - 1],
      "Matrix row 2, last entry": matrix[2 * side - 1],
    };
  }
  if (coefficients?.length === 1 && intercept !== undefined) {
    return { Slope: coefficients[0], Intercept: intercept };
  }
  reject(
    "params",
    params,
    "a 2-D line, a center, a matrix, a one-column regression, or the option embed",
  );
}

/** The hypotheses that `"mean-shift"` clustered, and the structures at their modes. */
export function hypothesisPlot<P>(
  result: MultiRansacResult<P>,
  options: HypothesisPlotOptions<P> = {},
): Spec {
  checkOptions(options, CHECKS);
  if (!result?.hypotheses?.length) {
    reject("result", result, 'one with hypotheses, from multiRansac with method: "mean-shift"');
  }
  const { hypotheses, structures } = result;
  const names = options.embed ? [] : Object.keys(coordinatesOf(hypotheses[0].params));
  const { xLabel = names[0] ?? "Parameter 1", yLabel = names[1] ?? "Parameter 2" } = options;
  const locate = (params: P): { x: number; y: number } => {
    const place = options.embed ? options.embed(params) : Object.values(coordinatesOf(params));
    const [x, y] = [place?.[0], place?.[1]];
    if (!Number.isFinite(x) || !Number.isFinite(y)) {
      reject("embed's result", place, "an array of two finite numbers");
    }
    return { x, y };
  };

  const tried = hypotheses
    .slice(0, MAX_HYPOTHESES)
    .map(({ params, support }) => ({ ...locate(params), support }));
  const styles = structures.map((_, index) => structureStyle(index));
  const modes = structures.map(({ params }, i) => ({ ...locate(params), kind: styles[i].name }));
  const axes = axesAround([...tried, ...modes], xLabel, yLabel);
  const byKind = (key: "color" | "shape"): object => ({
    field: "kind",
    type: "nominal",
    scale: { domain: styles.map(({ name }) => name), range: styles.map((style) => style[key]) },
    legend: { title: "Modes", symbolSize: 120 },
  });
  const layers: Layer[] = [
    {
      data: { values: tried },
      mark: { type: "circle", color: GREY, opacity: 0.6 },
      encoding: {
        ...axes,
        size: {
          field: "support",
          type: "quantitative",
          scale: { range: [20, 90], zero: false },
          legend: { title: "Support (rows)", tickCount: 3 },
        },
      },
    },
    {
      data: { values: modes },
      mark: { type: "point", size: 380, strokeWidth: 2, opacity: 1 },
      encoding: { ...axes, stroke: byKind("color"), shape: byKind("shape") },
    },
  ];
  const notes = [
    `${plural(structures.length, "mode")} among ${plural(hypotheses.length, "sampled model")}`,
    thinningNote([tried.length, hypotheses.length, "models, the best supported"]),
  ];
  return makeSpec(options, "Hypotheses in parameter space", notes, layers);
}
