// What can pass for a sharp line among clutter in a regression, but is a feature of its noise.
import type { LinearEvidence } from "../geometry/linear/context.js";
import type { LinearGeometry } from "../geometry/linear/linear-geometry.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { REACH, riseOf } from "../search/clutter.js";
import type { BandedFit } from "../search/grow.js";
import { columnPointer } from "../wasm/columns.js";

interface Row {
  readonly y: number;
  readonly fitted: number;
  readonly distance: number;
}

/** An exact line's flanks reach this share of the other rows' median distance. */
const NEAR_SHARE = 0.1;

const sorted = (rows: Row[], key: keyof Row): Float64Array =>
  Float64Array.from(rows.map((row) => row[key])).sort();

/** The first of `count` ascending values that span at most `width`. */
function findRun(values: Float64Array, count: number, width: number): number | undefined {
  return values.find((from, i) => values[i + Math.ceil(count) - 1] - from <= width);
}

/** Whether two ascending samples of one size pass a limit on Kolmogorov and Smirnov's statistic. */
function differ(a: Float64Array, b: Float64Array, limit: number): boolean {
  const lead = Math.ceil(limit * Math.sqrt(2 * a.length));
  return a.some((value, i) => a[i + lead] < b[i] || b[i + lead] < value);
}

/** Skewed noise lies to one side of its floor, and clutter on both sides of a line. */
function isFloor(others: Row[], reach: number): boolean {
  const flanks = others.filter(({ distance }) => distance <= reach);
  const lead = flanks.reduce((sum, { y, fitted }) => sum + Math.sign(y - fitted), 0);
  return Math.abs(lead) > Math.max(flanks.length / 2, 3 * Math.sqrt(flanks.length));
}

/**
 * Clutter knows nothing of X: it has no pile where the line has no row, and either its y or its
 * distance is the same at both ends.
 */
function followsX(members: Row[], others: Row[]): boolean {
  const quarter = Math.ceil(others.length / 4);
  const pile = findRun(sorted(others, "fitted"), quarter + 1, 0);
  if (pile !== undefined && members.every(({ fitted }) => fitted !== pile)) return true;
  others.sort((a, b) => a.fitted - b.fitted);
  const [first, last] = [others.slice(0, quarter), others.slice(-quarter)];
  const changes = (key: keyof Row, limit: number): boolean =>
    differ(sorted(first, key), sorted(last, key), limit);
  // Luck passes 2 once in a thousand times. The band leaves a gap in y, which adds up to 1.
  return changes("distance", 2) && changes("y", 3);
}

export function isArtefact(
  linear: LinearGeometry,
  evidence: LinearEvidence,
  fit: BandedFit<LinearModel>,
): boolean {
  const { scratch, data } = evidence;
  const { model, cut } = fit;
  const predictions = scratch.reserveF64(data.rows);
  linear.predictions(model, data, predictions);
  const rows = scratch.readNumbers(columnPointer(data, linear.cols), data.rows).map((y, row) => {
    const fitted = scratch.getF64(predictions, row);
    return { y, fitted, distance: Math.abs(y - fitted) };
  });
  const members = rows.filter(({ distance }) => distance <= cut);
  const others = rows.filter(({ distance }) => distance > cut);
  const distances = sorted(others, "distance");

  // Neither a pile at one y nor one of several parallel stripes is a line of its own.
  if (members.every(({ y }) => y === members[0].y)) return true;
  if (findRun(distances, members.length / 2, cut) !== undefined) return true;
  // A band with nearly empty flanks stands apart, whatever the other rows are.
  const reach = Math.max(REACH * cut, NEAR_SHARE * distances[distances.length >> 1]);
  return riseOf(evidence, fit) < REACH && (isFloor(others, reach) || followsX(members, others));
}
