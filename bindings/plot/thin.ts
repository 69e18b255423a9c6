// Chooses the rows that stand for the rest when there are too many to draw.
import { formatCount, scatteredIndex } from "../internal.js";

function extremesOf(rows: readonly number[], column: Float64Array): number[] {
  let [lowest, highest] = [rows[0], rows[0]];
  for (const row of rows) {
    if (column[row] < column[lowest]) lowest = row;
    if (column[row] > column[highest]) highest = row;
  }
  return [lowest, highest];
}

const ascending = (rows: Iterable<number>): number[] => [...new Set(rows)].sort((a, b) => a - b);

/**
 * At most `cap` of the rows: each column's extremes, so that the axes are those of all the data,
 * and one from each equal stretch. Its place in the stretch varies, or periodic data would alias.
 */
export function thinPoints(rows: number[], cap: number, columns: Float64Array[]): number[] {
  if (rows.length <= cap) return rows;
  const kept = new Set(columns.flatMap((column) => extremesOf(rows, column)).slice(0, cap));
  const rest = rows.filter((row) => !kept.has(row));
  const count = cap - kept.size;
  for (let i = 0; i < count; i++) kept.add(rest[scatteredIndex(i, count, rest.length)]);
  return ascending(kept);
}

/** At most `cap` of the rows: the lowest and highest of each stretch, so that no spike is lost. */
export function thinLine(rows: number[], cap: number, values: Float64Array): number[] {
  if (rows.length <= cap) return rows;
  const count = Math.max(1, cap >> 1);
  const edge = (i: number): number => Math.floor((i * rows.length) / count);
  const stretches = Array.from({ length: count }, (_, i) => rows.slice(edge(i), edge(i + 1)));
  return ascending(stretches.flatMap((stretch) => extremesOf(stretch, values)));
}

/** Shares `cap` among groups in proportion, but with some of it for each however small. */
export function shareCap(sizes: number[], cap: number): number[] {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total <= cap) return sizes;
  const floor = Math.floor(cap / (4 * sizes.length));
  return sizes.map((size) => floor + Math.floor(((cap - floor * sizes.length) * size) / total));
}

export type Shown = [drawn: number, total: number, noun: string];

/** "Showing 2,000 of 990,000 inliers and all 12 outliers", or nothing if no row was left out. */
export function thinningNote(...parts: Shown[]): string {
  if (parts.every(([drawn, total]) => drawn === total)) return "";
  const phrases = parts
    .filter(([, total]) => total > 0)
    .map(([drawn, total, noun]) => {
      const share = drawn < total ? `${formatCount(drawn)} of` : "all";
      return `${share} ${formatCount(total)} ${noun}`;
    });
  return `Showing ${phrases.join(" and ")}`;
}
