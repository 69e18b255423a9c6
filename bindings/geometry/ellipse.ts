import { ELLIPSE } from "../wasm/generated/ellipse.js";
import { builtIn } from "./built-in.js";
import { KernelGeometry } from "./kernel-geometry.js";

export interface Ellipse {
  readonly center: [x: number, y: number];
  readonly radii: [major: number, minor: number];
  /** Of the major axis, in radians from x towards y: from -π/2 to π/2. */
  readonly angle: number;
}

/** As in assembly/shapes/ellipse.ts. */
const OFF_AXIS = 1e-100;
const SETTLED_STEP = 1e-12;
const MAX_STEPS = 64;

/** The unit vector along an axis, by Taylor's series: engines round Math.cos and Math.sin differently. */
function directionOf(angle: number): [cos: number, sin: number] {
  const turn = angle - Math.PI * Math.round(angle / Math.PI);
  let [cos, sin] = [1, 1];
  for (let n = 24; n > 0; n -= 2) {
    cos = 1 - (cos * turn * turn) / (n * (n - 1));
    sin = 1 - (sin * turn * turn) / (n * (n + 1));
  }
  return [cos, sin * turn];
}

/** Each step adds the sine of the angle that is left, which cubes the error. */
function angleOf(x: number, y: number): number {
  let angle = 0;
  for (let step = 0; step < 5; step++) {
    const [cos, sin] = directionOf(angle);
    angle += (y * cos - x * sin) * (x * cos + y * sin < 0 ? -1 : 1);
  }
  return angle;
}

/** The kernel's `locate`, for one point. */
function residual({ center, radii, angle }: Ellipse, p: Float64Array): number {
  const [axisX, axisY] = directionOf(angle);
  const inverse = 1 / radii[0];
  const b = radii[1] * inverse;
  const [dx, dy] = [(p[0] - center[0]) * inverse, (p[1] - center[1]) * inverse];
  const x = dx * axisX + dy * axisY;
  const across = dy * axisX - dx * axisY;
  const y = Math.abs(across) < OFF_AXIS ? OFF_AXIS : across;
  const focus = 1 - b * b;
  let u = Math.max(Math.abs(b * y), Math.abs(x) - focus);
  let [cos, sin] = [1, 1];
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const wide = u + focus;
    const shared = 1 / (u * wide);
    cos = x * u * shared;
    sin = b * y * wide * shared;
    const squares = cos * cos + sin * sin;
    const step =
      ((Math.sqrt(squares) - 1) * squares) / ((cos * cos * u + sin * sin * wide) * shared);
    if (!(step > u * SETTLED_STEP)) break;
    u += step;
  }
  const [missAlong, missAcross] = [x - cos, y - b * sin];
  return Math.sqrt(missAlong * missAlong + missAcross * missAcross) * radii[0];
}

/** An ellipse in two columns, fitted by its points' distances from it. */
export const ellipseModel = builtIn<Ellipse, "ellipse">({
  name: "ellipse",
  columns: 2,
  layout: "x, y",
  command: { title: "Ellipses", axes: [["x", "y"]] },
  minimalSize: () => 5,
  geometry: (setting) => new KernelGeometry(setting, ELLIPSE, { minimalSize: 5, size: 6 }),
  toParams: ([x, y, major, minor, cos, sin]) => ({
    center: [x, y],
    radii: [major, minor],
    angle: angleOf(cos, sin),
  }),
  fromParams: ({ center, radii, angle }) => [...center, ...radii, ...directionOf(angle)],
  residual,
  // The doubled angle has no seam, and fades as the ellipse nears a circle.
  embed({ center, radii: [major, minor], angle }) {
    const [cos, sin] = directionOf(angle);
    const half = (major - minor) / 2;
    return [...center, minor + half, half * (cos * cos - sin * sin), 2 * half * cos * sin];
  },
});
