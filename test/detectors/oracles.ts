// The detectors' definitions, written as plainly as possible.
import { stateOf } from "../../bindings/data/result.js";
import { range, sum } from "../support/generate.js";

export const ascending = (values) => [...values].sort((a, b) => a - b);

export function plainQuantile(values, q) {
  const sorted = ascending(values);
  const place = q * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return low + (high - low) * (place % 1);
}

export const plainMedian = (values) => plainQuantile(values, 0.5);

export function distance(a, b) {
  let squares = 0;
  for (let c = 0; c < a.length; c++) squares += (a[c] - b[c]) ** 2;
  return Math.sqrt(squares);
}

/** The local outlier factor of any row, by comparing all pairs. */
export function plainLof(X, k) {
  const byKey = new Map();
  for (const row of X) byKey.set(`${row}`, { row, copies: 1 + (byKey.get(`${row}`)?.copies ?? 0) });
  const points = [...byKey.values()];

  function neighbourhood(row) {
    const all = points.map((point) => ({ point, away: distance(row, point.row) }));
    const radius = Float64Array.from(all, ({ away }) => away || Infinity).sort()[k - 1];
    return { radius, near: all.filter(({ away }) => away <= radius * (1 + 1e-9)) };
  }
  function average(near, value) {
    const weights = near.map(({ point, away }) => point.copies - Number(away === 0));
    return sum(near.map((neighbour, i) => weights[i] * value(neighbour))) / sum(weights);
  }
  const meanReach = (near) => average(near, ({ point, away }) => Math.max(away, point.radius));

  for (const point of points) Object.assign(point, neighbourhood(point.row));
  for (const point of points) point.reach = meanReach(point.near);
  return (row) => {
    const { near } = byKey.get(`${row}`) ?? neighbourhood(row);
    return meanReach(near) * average(near, ({ point }) => 1 / point.reach);
  };
}

/** c(n) of the Isolation Forest paper, with exact harmonic numbers. */
export const averagePath = (n) => 2 * sum(range(n - 1, (i) => 1 / (i + 1))) - (2 * (n - 1)) / n;

/** A fitted forest's trees, as linked nodes. */
export function plainTrees(model) {
  const { trees, columns, values } = stateOf(model).trees;
  let next = 0;
  return range(trees, () => {
    const queue = [{ depth: 0 }];
    for (const node of queue) {
      const [column, value] = [columns[next], values[next++]];
      if (column < 0) {
        Object.assign(node, { size: value, path: node.depth + averagePath(value) });
      } else {
        const children = range(2, () => ({ depth: node.depth + 1 }));
        Object.assign(node, { column, split: value, children });
        queue.push(...children);
      }
    }
    return queue[0];
  });
}

export function leafOf(node, row) {
  return node.children ? leafOf(node.children[Number(row[node.column] > node.split)], row) : node;
}

/** The paper's score, for rows inside the training range. */
export function plainForest(model) {
  const trees = plainTrees(model);
  const expected = trees.length * averagePath(model.rowsPerTree);
  return (row) => 2 ** (-sum(trees.map((tree) => leafOf(tree, row).path)) / expected);
}
