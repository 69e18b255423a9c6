import {
  checkOptions,
  reject,
  type Circle,
  type Ellipse,
  type Line,
  type MultiRansacResult,
  type Points,
  type RansacResult,
} from "../internal.js";
import { axesAround, withEqualUnits, type Axes } from "./axes.js";
import { readPoints } from "./input.js";
import { POINT_CHECKS, type PointOptions } from "./options.js";
import { makeCloud, pointLayer, structureStyle, type Judgement } from "./points.js";
import { INK, makeSpec, type Layer, type Spec } from "./spec.js";

const SQUARE_SIDE = 420;
const SEGMENTS = 96;

type FlatShape = Line | Circle | Ellipse;

/** Two columns, coloured by a verdict or by structure. */
export function scatterPlot(points: Points, result?: Judgement, options: PointOptions = {}): Spec {
  checkOptions(options, POINT_CHECKS);
  const { columns, names } = readPoints(points, 2);
  const { xLabel = names[0] ?? "x", yLabel = names[1] ?? "y" } = options;
  const cloud = makeCloud(columns, result, options);
  const layer = pointLayer(cloud.points, cloud.styles, axesAround(cloud.points, xLabel, yLabel));
  return makeSpec(options, `${yLabel} against ${xLabel}`, cloud.notes, [layer]);
}

/** The vertices of as much of a shape as can be in view. */
function outlineOf(shape: FlatShape, { x, y }: Axes): number[][] {
  const [[left, right], [bottom, top]] = [x.scale.domain, y.scale.domain];
  const middle = [(left + right) / 2, (bottom + top) / 2];
  const reach = Math.hypot(right - left, top - bottom) / 2;
  const {
    point,
    direction,
    center,
    radius,
    radii,
    angle = 0,
  } = Object(shape) as Partial<Line & Circle & Ellipse>;
  if (point?.length === 2 && direction) {
    const along = (middle[0] - point[0]) * direction[0] + (middle[1] - point[1]) * direction[1];
    return [along - reach, along + reach].map((t) => point.map((p, c) => p + t * direction[c]));
  }
  const [major, minor] = radii ?? [radius, radius];
  if (center?.length !== 2 || major === undefined || minor === undefined) {
    reject("params", shape, "a 2-D line, a circle or an ellipse");
  }
  // Spending the segments on the arc in view keeps a huge curve smooth. That arc is found where the
  // ellipse is the unit circle.
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [dx, dy] = [middle[0] - center[0], middle[1] - center[1]];
  const [along, across] = [(dx * cos + dy * sin) / major, (dy * cos - dx * sin) / minor];
  const share = reach / (minor * Math.hypot(along, across));
  const halfArc = share < 1 ? Math.asin(share) : Math.PI;
  return Array.from({ length: SEGMENTS + 1 }, (_, i) => {
    const turn = Math.atan2(across, along) + halfArc * ((2 * i) / SEGMENTS - 1);
    const [u, v] = [major * Math.cos(turn), minor * Math.sin(turn)];
    return [center[0] + u * cos - v * sin, center[1] + u * sin + v * cos];
  });
}

/** The lines, circles or ellipses that `ransac` or `multiRansac` found, over their points. */
export function shapePlot(
  points: Points,
  result: RansacResult<FlatShape> | MultiRansacResult<FlatShape>,
  options: PointOptions = {},
): Spec {
  checkOptions(options, POINT_CHECKS);
  const { columns, names } = readPoints(points, 2);
  const { xLabel = names[0] ?? "x", yLabel = names[1] ?? "y" } = options;
  const { width = SQUARE_SIDE, height = SQUARE_SIDE } = options;
  const cloud = makeCloud(columns, result ?? null, options);
  const axes = withEqualUnits(axesAround(cloud.points, xLabel, yLabel), width, height);

  const isSeveral = "structures" in result;
  const outlines = (isSeveral ? result.structures : [result]).map(({ params }, index): Layer => {
    const color = isSeveral ? structureStyle(index).color : INK;
    return {
      data: { values: outlineOf(params, axes).map(([x, y], order) => ({ x, y, order })) },
      mark: { type: "line", color, strokeWidth: 1.5, clip: true },
      encoding: { ...axes, order: { field: "order", type: "quantitative" } },
    };
  });
  const layers = [pointLayer(cloud.points, cloud.styles, axes), ...outlines];
  return makeSpec({ ...options, width, height }, "Shapes found", cloud.notes, layers);
}
