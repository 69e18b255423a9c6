import { lengthOf } from "../stats/vectors.js";
import { SPHERE } from "../wasm/generated/sphere.js";
import { builtIn } from "./built-in.js";
import { KernelGeometry } from "./kernel-geometry.js";

export interface Sphere {
  readonly center: [x: number, y: number, z: number];
  readonly radius: number;
}

/** A sphere in three columns, fitted by its points' distances from it. */
export const sphereModel = builtIn<Sphere, "sphere">({
  name: "sphere",
  columns: 3,
  layout: "x, y, z",
  command: { title: "Spheres", axes: [["x", "y", "z"]] },
  minimalSize: () => 4,
  geometry: (setting) => new KernelGeometry(setting, SPHERE, { minimalSize: 4, size: 4 }),
  toParams: ([x, y, z, radius]) => ({ center: [x, y, z], radius }),
  fromParams: ({ center, radius }) => [...center, radius],
  residual: ({ center, radius }, p) =>
    Math.abs(lengthOf(center.map((value, c) => p[c] - value)) - radius),
  embed: ({ center, radius }) => [...center, radius],
});
