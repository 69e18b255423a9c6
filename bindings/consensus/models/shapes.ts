// The four geometric models. Their kernels are in assembly/shapes.
import { MAX_COLUMNS } from "../../data/table.js";
import { builtIn, dot, lengthOf } from "./built-in.js";
import { KernelGeometry } from "./kernel-geometry.js";
import { HOMOGRAPHY_EFFORT } from "./strategy.js";

export interface Line {
  /** The centroid of the points that were fitted. */
  readonly point: number[];
  /** Of unit length, with its largest component positive. */
  readonly direction: number[];
}

export interface Circle {
  readonly center: number[];
  readonly radius: number;
}

/** normal · p + offset = 0. */
export interface Plane {
  /** Of unit length, with its largest component positive. */
  readonly normal: number[];
  readonly offset: number;
}

export interface Homography {
  /** Nine numbers, row-major. The last is 1, unless it is 0. */
  readonly matrix: number[];
}

/** A sample costs the cube of the columns. */
export const MAX_PLANE_COLUMNS = 256;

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
  minimalSize: () => 2,
  geometry(setting) {
    const { lineFit: fit, lineResiduals: residuals } = setting.scratch.kernels;
    return new KernelGeometry(setting, { fit, residuals, minimalSize: 2, size: 2 * setting.cols });
  },
  toParams: (values) => ({
    point: values.slice(0, values.length / 2),
    direction: values.slice(values.length / 2),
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

/** A circle in two columns, fitted by its points' distances from it. */
export const circleModel = builtIn<Circle, "circle">({
  name: "circle",
  columns: 2,
  layout: "x, y",
  minimalSize: () => 3,
  geometry(setting) {
    const { circleFit: fit, sphereResiduals: residuals } = setting.scratch.kernels;
    return new KernelGeometry(setting, { fit, residuals, minimalSize: 3, size: 3 });
  },
  toParams: ([x, y, radius]) => ({ center: [x, y], radius }),
  fromParams: ({ center, radius }) => [...center, radius],
  residual: ({ center, radius }, p) =>
    Math.abs(lengthOf([p[0] - center[0], p[1] - center[1]]) - radius),
  embed: ({ center, radius }) => [...center, radius],
});

/** A plane in three columns, or a hyperplane in more, with perpendicular distances. */
export const planeModel = builtIn<Plane, "plane">({
  name: "plane",
  columns: 3,
  maxColumns: MAX_PLANE_COLUMNS,
  layout: "x, y, z; lineModel takes two",
  minimalSize: (cols) => cols,
  geometry(setting) {
    const { planeFit: fit, planeResiduals: residuals } = setting.scratch.kernels;
    const { cols } = setting;
    return new KernelGeometry(setting, { fit, residuals, minimalSize: cols, size: cols + 1 });
  },
  toParams: (values) => ({ normal: values.slice(0, -1), offset: values[values.length - 1] }),
  fromParams: ({ normal, offset }) => [...normal, offset],
  residual: ({ normal, offset }, p) => Math.abs(dot(normal, p) + offset),
  embed: ({ normal, offset }) => [...normal, offset],
});

/** The map between two views of a plane. Rows are x1, y1, x2, y2; distances are in the second. */
export const homographyModel = builtIn<Homography, "homography">({
  name: "homography",
  columns: 4,
  layout: "x1, y1, x2, y2",
  scattersWidely: true,
  effort: HOMOGRAPHY_EFFORT,
  minimalSize: () => 4,
  geometry(setting) {
    const {
      homographyFit: fit,
      homographyResiduals: residuals,
      homographyCount: count,
    } = setting.scratch.kernels;
    return new KernelGeometry(setting, {
      fit,
      residuals,
      count,
      minimalSize: 4,
      size: 9,
      hasMixedUnits: true,
    });
  },
  toParams: (values) => ({ matrix: [...values] }),
  fromParams: ({ matrix }) => matrix,
  residual({ matrix: m }, p) {
    const row = (k: number): number => m[k] * p[0] + (m[k + 1] * p[1] + m[k + 2]);
    const w = row(6);
    return lengthOf([row(0) - w * p[2], row(3) - w * p[3]]) / Math.abs(w);
  },
  embed: ({ matrix }) => matrix.slice(0, 8),
});
