// Each search, whichever the data would choose, against comparing every pair.
import { describe, expect, test } from "vitest";
import { PointIndex } from "../../bindings/detectors/lof/point-index.js";
import { withScratch } from "../../bindings/wasm/scratch.js";
import { range, seeded } from "../support/generate.js";
import { ascending, distance } from "./oracles.js";

const { normal, below } = seeded(1);
const SHAPES = {
  gaussian: () => normal(),
  grid: () => below(4),
  sorted: (row) => row,
  "tight, far clusters": (row) => (row % 4) * 1e3 + normal(1e-3),
  "a few huge rows": (row) => normal(row % 37 ? 1 : 1e9),
  "a dense core in a halo": (row) => normal(row % 10 < 7 ? 1e-4 : 1),
  "many scales": (row) => normal(1.2 ** (row % 90)),
};

function search(points, queries, neighbors, prepare) {
  return withScratch((scratch) => {
    const [count, cols] = [points.length, points[0].length];
    const index = new PointIndex(scratch, { count, cols, neighbors });
    const order = index.build(scratch.push(Float64Array.from(points.flat())), 0, 0);
    prepare(index);
    const rows = scratch.push(Float64Array.from(queries.flat()));
    const radii = scratch.reserveF64(queries.length);
    const found = [];
    while (found.length < queries.length) {
      const start = found.length;
      const batch = index.search(
        rows + 8 * start * cols,
        queries.length - start,
        radii + 8 * start,
      );
      for (let q = 0, at = batch.lists / 4; q < batch.count; q++, at += 2 + scratch.heapI32[at]) {
        const list = scratch.heapI32.slice(at + 2, at + 2 + scratch.heapI32[at]);
        found.push(ascending(list.map((point) => scratch.heapI32[order / 4 + point])).join());
      }
    }
    return found;
  });
}

function bruteForce(points, query, neighbors) {
  const distances = Float64Array.from(points, (point) => distance(point, query));
  const radius = distances.filter((away) => away > 0).sort()[neighbors - 1];
  return range(points.length).filter((point) => distances[point] <= radius * (1 + 1e-9));
}

describe.each(Object.entries(SHAPES))("%s", (_, make) => {
  test.each([
    [4, 3, 3],
    [17, 2, 1],
    [63, 4, 3],
    [65, 5, 40],
    [193, 1, 2],
    [700, 3, 20],
    [513, 17, 20],
    [256, 9, 4],
    [257, 9, 8],
    [130, 301, 5],
    [1024, 2, 70],
    [1025, 3, 5],
  ])("%d × %d, %d neighbours", (rows, cols, neighbors) => {
    const rowsOf = (count) => range(count, (row) => range(cols, () => make(row)));
    const points = [...new Map(rowsOf(rows).map((row) => [`${row}`, row])).values()];
    const fresh = rowsOf(33).map((row, i) => row.map((x) => x * [1, 0.5, 1e6][i % 3]));
    const queries = [...points, ...fresh];
    const k = Math.min(neighbors, points.length - 1);
    const expected = queries.map((query) => bruteForce(points, query, k).join());
    expect(search(points, queries, k, () => {})).toEqual(expected);
    expect(search(points, queries, k, (index) => index.useWideTree())).toEqual(expected);
    expect(search(points, queries, k, (index) => index.useAllPairs())).toEqual(expected);
  });
});

test.each(Object.entries(SHAPES))(
  "a wide tree of three levels agrees with the binary one: %s",
  (_, make) => {
    const rows = range(16_400, (row) => [make(row), make(row), make(row) + row * 1e-9]);
    const exact = search(rows, rows, 6, () => {});
    expect(search(rows, rows, 6, (index) => index.useWideTree())).toEqual(exact);
  },
);
