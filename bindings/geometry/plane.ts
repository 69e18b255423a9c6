import { dot } from "../stats/vectors.js";
import { PLANE } from "../wasm/generated/plane.js";
import { builtIn } from "./built-in.js";
import { KernelGeometry } from "./kernel-geometry.js";
import { checkRobustWork } from "./linear/work.js";

/** normal · p + offset = 0. */
export interface Plane {
  /** Of unit length, with its largest component positive. */
  readonly normal: [x: number, y: number, z: number, ...more: number[]];
  readonly offset: number;
}

/** A sample costs the cube of the columns. */
const MAX_PLANE_COLUMNS = 256;
/** Its search refits far more often than a regression's. */
const SLOWNESS = 10;

/** A plane in three columns, or a hyperplane in more, with perpendicular distances. */
export const planeModel = builtIn<Plane, "plane">({
  name: "plane",
  columns: 3,
  maxColumns: MAX_PLANE_COLUMNS,
  layout: "x, y, z; lineModel takes two",
  command: { title: "Planes", axes: [["x", "y", "z"]] },
  minimalSize: (cols) => cols,
  checkWork: (rows, cols) => checkRobustWork(rows, cols, SLOWNESS),
  geometry: (setting) =>
    new KernelGeometry(setting, PLANE, { minimalSize: setting.cols, size: setting.cols + 1 }),
  toParams: (values) => ({
    normal: values.slice(0, -1) as Plane["normal"],
    offset: values[values.length - 1],
  }),
  fromParams: ({ normal, offset }) => [...normal, offset],
  residual: ({ normal, offset }, p) => Math.abs(dot(normal, p) + offset),
  embed: ({ normal, offset }) => [...normal, offset],
});
