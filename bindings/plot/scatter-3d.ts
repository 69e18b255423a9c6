// Each column is scaled to the cube [-1, 1]³, which is turned and projected orthographically.
import { checkOptions, finiteNumber, text, type Points } from "../internal.js";
import { padded, axesAround, position, extentOf, ticksOf, withEqualUnits } from "./axes.js";
import type { Axes, Extent } from "./axes.js";
import { readPoints } from "./input.js";
import { POINT_CHECKS, type PointOptions } from "./options.js";
import { makeCloud, pointLayer, type Judgement } from "./points.js";
import { FAINT, GREY, INK, makeSpec, plainText, WIDTH, type Layer, type Spec } from "./spec.js";

export interface Scatter3dOptions extends PointOptions {
  zLabel?: string;
  /** Degrees that the viewer has moved around the vertical axis; 35 by default. */
  azimuth?: number;
  /** Degrees above the horizontal; 20 by default. */
  elevation?: number;
}

const CHECKS = { ...POINT_CHECKS, zLabel: text, azimuth: finiteNumber, elevation: finiteNumber };
const HEIGHT = 460;
const TICKS = 6;
/** How far outside the cube the tick labels and the axis titles stand. */
const LABEL_OFFSET = 0.14;
const TITLE_OFFSET = 0.42;
/** An axis whose image is shorter than this points at the viewer, and has no room for labels. */
const SHORTEST_AXIS = 0.5;

type Projection = (place: number[]) => { x: number; y: number; nearness: number };

function projection(azimuth: number, elevation: number): Projection {
  const [turn, tilt] = [azimuth, elevation].map((degrees) => (degrees * Math.PI) / 180);
  return ([x, y, z]) => {
    const away = y * Math.cos(turn) - x * Math.sin(turn);
    return {
      x: x * Math.cos(turn) + y * Math.sin(turn),
      y: z * Math.cos(tilt) + away * Math.sin(tilt),
      nearness: z * Math.sin(tilt) - away * Math.cos(tilt),
    };
  };
}

const toCube = (value: number, [least, most]: Extent): number =>
  (2 * (value - least)) / (most - least) - 1;

interface Cage {
  grid: { x: number; y: number; x2: number; y2: number }[];
  edges: Cage["grid"];
  labels: { x: number; y: number; text: string; angle: number }[];
  titles: Cage["labels"];
}

/** Grid lines on the three far walls, and each axis along an edge of the cube's outline. */
function cageOf(project: Projection, extents: Extent[], names: string[]): Cage {
  const far: number[] = [0, 1, 2].map((axis) =>
    project([0, 0, 0].with(axis, 1)).nearness > 0 ? -1 : 1,
  );
  const segment = (from: number[], to: number[]): Cage["grid"][number] => {
    const [start, end] = [project(from), project(to)];
    return { x: start.x, y: start.y, x2: end.x, y2: end.y };
  };
  const cage: Cage = { grid: [], edges: [], labels: [], titles: [] };
  extents.forEach((extent, axis) => {
    const others = [0, 1, 2].filter((other) => other !== axis);
    const ticks = ticksOf(extent, TICKS);
    const rims = others.map((other): number[] => far.with(other, -far[other]));
    for (const along of [-1, 1, ...ticks.map((tick) => toCube(tick, extent))]) {
      for (const rim of rims) cage.grid.push(segment(rim.with(axis, along), far.with(axis, along)));
    }

    // The vertical axis goes on the left, and the others at the bottom.
    const side = axis === 2 ? "x" : "y";
    const [rim] = rims.sort((a, b) => project(a)[side] - project(b)[side]);
    const edge = segment(rim.with(axis, -1), rim.with(axis, 1));
    const [dx, dy] = [edge.x2 - edge.x, edge.y2 - edge.y];
    const length = Math.hypot(dx, dy);
    if (length < SHORTEST_AXIS) return;
    const outward = Math.sign(edge.x * dy - edge.y * dx) / length;
    const beside = (along: number, offset: number): { x: number; y: number } => {
      const { x, y } = project(rim.with(axis, along));
      return { x: x + offset * outward * dy, y: y - offset * outward * dx };
    };
    cage.edges.push(edge);
    for (const tick of ticks) {
      cage.labels.push({
        ...beside(toCube(tick, extent), LABEL_OFFSET),
        text: `${tick}`,
        angle: 0,
      });
    }
    const angle = (-Math.atan(dy / dx) * 180) / Math.PI;
    cage.titles.push({ ...beside(0, TITLE_OFFSET), text: plainText(names[axis]), angle });
  });
  return cage;
}

function cageLayers({ grid, edges, labels, titles }: Cage, axes: Axes): Layer[] {
  const rules = (values: Cage["grid"], color: string): Layer => ({
    data: { values },
    mark: { type: "rule", color },
    encoding: { ...axes, x2: { field: "x2" }, y2: { field: "y2" } },
  });
  const texts = (values: Cage["labels"], fontWeight: "normal" | "bold"): Layer => ({
    data: { values },
    mark: { type: "text", color: INK, fontWeight },
    encoding: {
      ...axes,
      text: { field: "text" },
      angle: { field: "angle", type: "quantitative", scale: null },
    },
  });
  return [rules(grid, FAINT), rules(edges, GREY), texts(labels, "normal"), texts(titles, "bold")];
}

/** Three columns projected onto the page, coloured by a verdict or by structure. */
export function scatter3dPlot(
  points: Points,
  result?: Judgement,
  options: Scatter3dOptions = {},
): Spec {
  checkOptions(options, CHECKS);
  const { columns, names } = readPoints(points, 3);
  const { xLabel = names[0] ?? "x", yLabel = names[1] ?? "y", zLabel = names[2] ?? "z" } = options;
  const { azimuth = 35, elevation = 20, width = WIDTH, height = HEIGHT } = options;
  const cloud = makeCloud(columns, result, options);

  const project = projection(azimuth, elevation);
  const extents = columns.map((column) => padded(extentOf(cloud.rows.map((row) => column[row]))));
  const projected = cloud.points
    .map((point) => ({
      point,
      ...project(columns.map((column, axis) => toCube(column[point.row], extents[axis]))),
    }))
    .sort((a, b) => a.nearness - b.nearness)
    .map(({ point, x, y }) => ({ ...point, x, y }));

  const cage = cageOf(project, extents, [xLabel, yLabel, zLabel]);
  const { x, y } = axesAround([...cage.grid, ...cage.labels, ...cage.titles], "", "");
  const bare = { x: position("x", x.scale.domain), y: position("y", y.scale.domain) };
  const axes = withEqualUnits(bare, width, height);
  const layers = [...cageLayers(cage, axes), pointLayer(projected, cloud.styles, axes)];
  const title = `${zLabel} against ${xLabel} and ${yLabel}`;
  return {
    ...makeSpec({ ...options, height }, title, cloud.notes, layers),
    view: { stroke: null },
  };
}
