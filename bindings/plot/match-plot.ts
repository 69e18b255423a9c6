// Two frames side by side, each at its own scale, with a line from every point to its match.
import { checkOptions, oneOf, type Points } from "../internal.js";
import { extentOf, padded, position, ticksOf, type Extent } from "./axes.js";
import { readPoints } from "./input.js";
import { POINT_CHECKS, type PointOptions } from "./options.js";
import { makeCloud, OUTLIER, pointLayer, type Judgement } from "./points.js";
import { GREY, HEIGHT, INK, makeSpec, plainText, type Layer, type Spec } from "./spec.js";

/** `xLabel` and `yLabel` name the first frame and the second. */
export interface MatchPlotOptions extends PointOptions {
  /** Which way y grows. By default down for four columns, as in images, and up for six. */
  yAxis?: "down" | "up";
}

const CHECKS = { ...POINT_CHECKS, yAxis: oneOf("down", "up") };
const WIDTH = 760;
/** In pixels, for the labels to the left of each frame and under it. */
const GUTTER = 56;
const FOOTER = 36;
const TICKS = 4;
/** Lines crowd a picture sooner than points do. */
const MAX_LINES = { inliers: 400, outliers: 100 };

interface Place {
  x: number;
  y: number;
}

interface Frame {
  /** In pixels from the plot's bottom left. */
  place(row: number): Place;
  readonly box: Place & { x2: number; y2: number };
  readonly below: (Place & { text: string })[];
  readonly beside: Frame["below"];
}

/** Fits the points into `room`, with a unit as long on both axes. */
function frameOf(
  columns: Float64Array[],
  rows: number[],
  room: Extent[],
  isDown: boolean,
  title: string,
): Frame {
  const extents = columns.map((column) => padded(extentOf(rows.map((row) => column[row]))));
  const span = ([least, most]: Extent): number => most - least;
  const middle = ([least, most]: Extent): number => least / 2 + most / 2;
  const zoom = Math.min(...extents.map((extent, axis) => span(room[axis]) / span(extent)));
  const [toX, toY] = [zoom, isDown ? -zoom : zoom].map(
    (factor, axis) => (value: number) =>
      middle(room[axis]) + factor * (value - middle(extents[axis])),
  );
  const [left, right] = extents[0].map(toX);
  const [bottom, top] = extentOf(extents[1].map(toY));
  const [xTicks, yTicks] = extents.map((extent) => ticksOf(extent, TICKS));
  return {
    place: (row) => ({ x: toX(columns[0][row]), y: toY(columns[1][row]) }),
    box: { x: left, y: bottom, x2: right, y2: top },
    below: [
      ...xTicks.map((tick) => ({ x: toX(tick), y: bottom - 10, text: `${tick}` })),
      { x: middle(room[0]), y: bottom - 28, text: plainText(title) },
    ],
    beside: yTicks.map((tick) => ({ x: left - 4, y: toY(tick), text: `${tick}` })),
  };
}

/** Matches between two images, or between two scans as seen along z, coloured by a verdict or by structure. */
export function matchPlot(
  matches: Points,
  result?: Judgement,
  options: MatchPlotOptions = {},
): Spec {
  checkOptions(options, CHECKS);
  const { columns } = readPoints(matches, 4, 6);
  const isFlat = columns.length === 4;
  const { xLabel = "From", yLabel = "To", yAxis = isFlat ? "down" : "up" } = options;
  const {
    width = WIDTH,
    height = HEIGHT,
    maxInliers = MAX_LINES.inliers,
    maxOutliers = MAX_LINES.outliers,
  } = options;
  const { rows, points, styles, notes } = makeCloud(columns, result, {
    ...options,
    maxInliers,
    maxOutliers,
  });

  const frames = [xLabel, yLabel].map((title, side) => {
    const first = (side * columns.length) / 2;
    const room: Extent[] = [
      [(side * width) / 2 + Math.min(GUTTER, width / 4), ((side + 1) * width) / 2],
      [Math.min(FOOTER, height / 2), height],
    ];
    return frameOf(columns.slice(first, first + 2), rows, room, yAxis === "down", title);
  });
  const axes = { x: position("x", [0, width]), y: position("y", [0, height]) };
  const spanning = { ...axes, x2: { field: "x2" }, y2: { field: "y2" } };
  const labels = (key: "below" | "beside", align: "center" | "right"): Layer => ({
    data: { values: frames.flatMap((frame) => frame[key]) },
    mark: { type: "text", color: INK, align },
    encoding: { ...axes, text: { field: "text" } },
  });
  // Wrong matches cross the whole picture, so they are faint, and lie under the rest.
  const links = styles.toReversed().flatMap(({ name, color }): Layer[] => {
    const values = points
      .filter(({ kind }) => kind === name)
      .map(({ row }) => {
        const [from, to] = frames.map((frame) => frame.place(row));
        return { ...from, x2: to.x, y2: to.y };
      });
    const opacity = name === OUTLIER.name ? 0.2 : 0.6;
    return values.length > 0
      ? [{ data: { values }, mark: { type: "rule", color, opacity }, encoding: spanning }]
      : [];
  });
  const ends = frames.flatMap((frame) =>
    points.map((point) => ({ ...point, ...frame.place(point.row) })),
  );
  const layers: Layer[] = [
    {
      data: { values: frames.map(({ box }) => box) },
      mark: { type: "rect", filled: false, color: GREY, strokeWidth: 1 },
      encoding: spanning,
    },
    ...links,
    labels("below", "center"),
    labels("beside", "right"),
    pointLayer(ends, styles, axes),
  ];
  return {
    ...makeSpec({ ...options, width, height }, "Matches", notes, layers),
    view: { stroke: null },
  };
}
