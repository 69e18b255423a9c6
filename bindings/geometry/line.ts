import { MAX_COLUMNS } from "../data/table.js";
import { dot, lengthOf } from "../stats/vectors.js";
import { LINE } from "../wasm/generated/line.js";
import { builtIn } from "./built-in.js";
import { KernelGeometry } from "./kernel-geometry.js";

type Coordinates = [x: number, y: number, ...more: number[]];

export interface Line {
  /** The centroid of the points that were fitted. */
  readonly point: Coordinates;
  /** Of unit length, with its largest component positive. */
  readonly direction: Coordinates;
}

/** The part of `offset` that is perpendicular to the unit vector `direction`. */
function across(offset: number[], direction: number[]): number[] {
  const along = dot(offset, direction);
  return offset.map((value, c) => value - along * direction[c]);
}

/** A line in two columns or more, with perpendicular distances. */
export const lineModel = builtIn<Line, "line">({
  name: "line",
  columns: 2,
  maxColumns: MAX_COLUMNS,
  layout: "one for each coordinate",
  command: {
    title: "Lines",
    axes: [
      ["x", "y", "z"],
      ["x", "y"],
    ],
  },
  directions: (cols) => cols - 1,
  minimalSize: () => 2,
  geometry: (setting) =>
    new KernelGeometry(setting, LINE, { minimalSize: 2, size: 2 * setting.cols }),
  toParams: (values) => ({
    point: values.slice(0, values.length / 2) as Coordinates,
    direction: values.slice(values.length / 2) as Coordinates,
  }),
  fromParams: ({ point, direction }) => [...point, ...direction],
  residual({ point, direction }, p) {
    if (point.length === 2) {
      return Math.abs((p[0] - point[0]) * direction[1] - (p[1] - point[1]) * direction[0]);
    }
    const offset = point.map((value, c) => p[c] - value);
    return lengthOf(across(offset, direction));
  },
  embed: ({ point, direction }) =>
    point.length === 2
      ? [...direction, point[0] * direction[1] - point[1] * direction[0]]
      : [...direction, ...across(point, direction)],
});
