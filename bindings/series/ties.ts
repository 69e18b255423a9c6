// Equal values: round-off, a grid that the values are rounded to, and a pile of one value.
import type { Pointer } from "../wasm/scratch.js";
import { sampleOf, type Timeline } from "./timeline.js";

/** A fit's round-off, as a share of the largest term in it. */
export const LAST_PLACES = 256 * Number.EPSILON;
/**
 * Jumps of one size show a grid if this share of the rows make them, or this many on three levels.
 */
const GRID_SHARE = 0.04;
const GRID_JUMPS = 5;
/** A value that this share of the rows have is a floor or a default, like the 0 of dry days. */
const PILE = 0.25;

/** Differences this small, near this value of the series, are round-off. Always above 0. */
export function roundingAround(line: Timeline, value: number): number {
  return LAST_PLACES * (Math.abs(value) + line.size) + Number.MIN_VALUE;
}

/** The step that the values are rounded to, or 0. */
export function roundingStep(line: Timeline): number {
  const values = line.view(line.values);
  const rows = sampleOf(line.rows - 1, (row) => row);
  const moving = rows.filter(
    (row) => Math.abs(values[row + 1] - values[row]) > roundingAround(line, values[row]),
  );
  const jumpAt = (row: number): number => Math.abs(values[row + 1] - values[row]);
  const step = moving.reduce((least, row) => Math.min(least, jumpAt(row)), Infinity);
  const steps = moving.filter((row) => jumpAt(row) < 1.01 * step);
  // A few equal spikes on a constant are no grid, and nor is a steady climb.
  const hasThreeLevels = steps.some(
    (row) =>
      Math.abs(values[row] + values[row + 1] - values[steps[0]] - values[steps[0] + 1]) > step,
  );
  const least = hasThreeLevels ? GRID_JUMPS : Math.max(GRID_JUMPS, GRID_SHARE * rows.length);
  return Math.min(steps.length, rows.length - moving.length) >= least ? step : 0;
}

/**
 * Expects a pile exactly wherever the fit is within its own error of it. Smeared, it would pass for
 * noise.
 */
export function snapToPile(line: Timeline, fitted: Pointer): void {
  const [values, expected] = [line.view(line.values), line.view(fitted)];
  const rows = sampleOf(line.rows, (row) => row);
  const sorted = rows.map((row) => values[row]).sort();
  const least = Math.ceil(PILE * sorted.length);
  const pile = sorted.find((value, i) => value === sorted[i + least]);
  if (pile === undefined) return;
  const errors = rows
    .filter((row) => values[row] !== pile)
    .map((row) => Math.abs(values[row] - expected[row]))
    .sort();
  const near = errors[errors.length >> 1];
  for (let row = 0; row < expected.length; row++) {
    const gap = Math.abs(expected[row] - pile);
    if (gap < near && (values[row] === pile || gap < Math.abs(values[row] - pile) / 2))
      expected[row] = pile;
  }
}
