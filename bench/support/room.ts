import { draws, type Draws } from "./draws.js";
import type { FlatMatrix } from "./workload.js";

type Vector3 = readonly [number, number, number];
type Face = readonly [share: number, corner: Vector3, along: Vector3, across: Vector3];

/** In metres: a floor, four walls, a pitched roof, a table top, a ramp and a small sign. */
// prettier-ignore
const FACES: readonly Face[] = [
  [0.22, [0, 0, 0], [6, 0, 0], [0, 4, 0]],
  [0.12, [0, 0, 0], [6, 0, 0], [0, 0, 2.5]],
  [0.12, [0, 4, 0], [6, 0, 0], [0, 0, 2.5]],
  [0.08, [0, 0, 0], [0, 4, 0], [0, 0, 2.5]],
  [0.08, [6, 0, 0], [0, 4, 0], [0, 0, 2.5]],
  [0.07, [0, 0, 2.5], [6, 0, 0], [0, 2, 0.8]],
  [0.07, [0, 4, 2.5], [6, 0, 0], [0, -2, 0.8]],
  [0.025, [1, 1, 0.75], [1.6, 0, 0], [0, 0.9, 0]],
  [0.01, [4, 2, 0], [1, 0.3, 0.4], [-0.3, 1, 0]],
  [0.005, [3, 3, 1.5], [0.4, 0.3, 0], [0, 0, 0.4]],
];
const SIZE: Vector3 = [6, 4, 3.3];
const NOISE = 0.003;

export const ROOM_PLANES = FACES.length;
export const ROOM_THRESHOLD = 0.01;

/** A made-up scan of a room, sorted by face. The last fifth is clutter, labelled -1. */
export function roomScan(rows: number, seed = 0): { points: FlatMatrix; truth: Int32Array } {
  const { uniform, normal } = draws(seed);
  const data = new Float64Array(3 * rows).map((_, i) => uniform(0, SIZE[i % 3]));
  const truth = new Int32Array(rows).fill(-1);
  let row = 0;
  FACES.forEach(([share, corner, along, across], label) => {
    for (const end = row + Math.round(share * rows); row < end; row++) {
      const [a, b] = [uniform(), uniform()];
      data.set(
        corner.map((start, c) => start + a * along[c] + b * across[c] + normal(NOISE)),
        3 * row,
      );
      truth[row] = label;
    }
  });
  return { points: { data, cols: 3 }, truth };
}

/** The faces of a box, as the axis that each is normal to and its place on it. */
const WALLS = [
  [0, -2.5],
  [0, 6],
  [1, -1.5],
  [1, 3],
  [2, -1.3],
  [2, 1.7],
] as const;
const RANGE_NOISE = 0.012;

/**
 * A bare room as a rotating scanner sees it: in scan lines, densest overhead and underfoot, and with
 * every point twice. A share of the beams end on the scanner's own mount, and a tenth in mid-air.
 */
export function sweptRoom(
  { uniform, normal }: Draws,
  lines: number,
  onMount: number,
): { points: number[][]; truth: number[] } {
  const points: number[][] = [];
  const truth: number[] = [];
  for (let beam = 0; beam < lines * lines; beam++) {
    const turn = (2 * Math.PI * Math.floor(beam / lines)) / lines;
    const tilt = (Math.PI * ((beam % lines) + 0.5)) / lines;
    const ray = [Math.cos(turn) * Math.sin(tilt), Math.sin(turn) * Math.sin(tilt), Math.cos(tilt)];
    const ranges = WALLS.map(([axis, at]) => (at / ray[axis] > 0 ? at / ray[axis] : Infinity));
    let range = Math.min(...ranges);
    let face = ranges.indexOf(range);
    if (uniform() < onMount) [range, face] = [uniform(0, 0.12), -1];
    else if (uniform() < 0.1) [range, face] = [uniform(0, range), -1];
    range += normal(RANGE_NOISE);
    const point = ray.map((part) => part * range);
    points.push(point, point);
    truth.push(face, face);
  }
  return { points, truth };
}
