import { describe, expect, test } from "vitest";
import { Random } from "../../bindings/data/random.js";
import { findSpec } from "../../bindings/geometry/built-in.js";
import {
  affineModel,
  circleModel,
  ellipseModel,
  fundamentalModel,
  homographyModel,
  lineModel,
  planeModel,
  ransac,
  rigidModel,
  similarityModel,
  sphereModel,
} from "../../bindings/index.js";
import { Evidence } from "../../bindings/search/evidence.js";
import { shuffledRows } from "../../bindings/search/shuffled-rows.js";
import { linkSets, reserveSets } from "../../bindings/shapes/multi/j-linkage.js";
import { pushRows } from "../../bindings/wasm/columns.js";
import { SETS } from "../../bindings/wasm/generated/sets.js";
import { withScratch } from "../../bindings/wasm/scratch.js";
import { project, SHAPES } from "../shapes/support.js";
import { expectClose } from "../support/expect.js";
import { dot, EDGE_SIZES, range, seeded, sum } from "../support/generate.js";

const minus = (a, b) => a.map((value, c) => value - b[c]);

function transformed({ matrix }, p) {
  const axes = p.length / 2;
  const image = range(axes, (r) => dot([...p.slice(0, axes), 1], matrix.slice(r * (axes + 1))));
  return Math.hypot(...minus(image, p.slice(axes)));
}

/** By ternary search along the quarter of the ellipse that faces the point. */
function fromEllipse({ center, radii: [a, b], angle }, p) {
  const [dx, dy] = minus(p, center);
  const x = Math.abs(dx * Math.cos(angle) + dy * Math.sin(angle));
  const y = Math.abs(dy * Math.cos(angle) - dx * Math.sin(angle));
  const squared = (t) => (x - a * Math.cos(t)) ** 2 + (y - b * Math.sin(t)) ** 2;
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-11) {
    const [left, right] = [0.55 * low + 0.45 * high, 0.45 * low + 0.55 * high];
    if (squared(left) < squared(right)) high = right;
    else low = left;
  }
  return Math.sqrt(squared(low));
}

/** The epipolar constraint over the length of its gradient. It is linear in each coordinate. */
function sampson({ matrix }, p) {
  const miss = ([x, y, u, v]) => dot(matrix, [u * x, u * y, u, v * x, v * y, v, x, y, 1]);
  return (
    Math.abs(miss(p)) / Math.hypot(...p.map((value, c) => miss(p.with(c, value + 1)) - miss(p)))
  );
}

/** Distances by their textbook formulas. */
const ORACLES = {
  line({ point, direction }, p) {
    const offset = minus(p, point);
    return Math.hypot(
      ...minus(
        offset,
        direction.map((d) => d * dot(offset, direction)),
      ),
    );
  },
  circle: ({ center, radius }, p) => Math.abs(Math.hypot(...minus(p, center)) - radius),
  sphere: (params, p) => ORACLES.circle(params, p),
  ellipse: fromEllipse,
  rigid: transformed,
  similarity: transformed,
  affine: transformed,
  fundamental: sampson,
  plane: ({ normal, offset }, p) => Math.abs(dot(normal, p) + offset),
  homography: ({ matrix }, p) => Math.hypot(...minus(project(matrix, p), p.slice(2))),
  regression: ({ coefficients, intercept }, p) =>
    Math.abs(p.at(-1) - dot(coefficients, p) - intercept),
};

const CONSTRAINED = [rigidModel, similarityModel, fundamentalModel];

function withEvidence(model, points, use) {
  const { spec } = findSpec(model);
  return withScratch((scratch) => {
    const setting = { scratch, cols: points[0].length, threshold: 0.1, random: new Random(0) };
    return use(new Evidence(scratch, spec.geometry(setting), pushRows(scratch, points)), spec);
  });
}

describe.each(SHAPES)("$title", ({ model, draw }) => {
  const oracle = ORACLES[model.name];

  test("residuals equal the formula, and the public residual bit for bit", () => {
    const random = seeded(1);
    const params = model.fit(range(20, () => draw(random, 0.01)));
    for (const rows of EDGE_SIZES) {
      const points = range(rows, () => draw(random, 1));
      const residuals = withEvidence(model, points, (all, spec) => [
        ...all.scratch.f64(all.residuals(spec.fromParams(params)), rows),
      ]);
      expectClose(
        residuals,
        points.map((p) => oracle(params, p)),
      );
      expect(residuals).toEqual(points.map((p) => model.residual(params, p)));
    }
  });

  test("a fit to exact points passes through others, from the smallest sample up", () => {
    const random = seeded(2);
    const least = findSpec(model).spec.minimalSize(draw(random, 0).length);
    for (const rows of [least, least + 1, ...EDGE_SIZES.filter((size) => size > least)]) {
      const points = range(rows, () => draw(random, 0));
      const misses = (model.solve?.(points) ?? [model.fit(points)]).map((params) =>
        Math.max(...range(10, () => oracle(params, draw(random, 0)))),
      );
      expect(Math.min(...misses)).toBeLessThan(1e-8);
    }
  });

  test("a fit to noisy points is a least-squares minimum, from any start", () => {
    const random = seeded(3);
    const { spec } = findSpec(model);
    const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
    for (const rows of EDGE_SIZES.filter((size) => size > 9)) {
      const points = range(rows, () => draw(random, 0.02));
      const error = (params) => sum(points.map((p) => oracle(params, p) ** 2));
      const best = model.fit(points);
      const refined = model.refine(points, model.fit(range(10, () => draw(random, 0.1))));
      expect(error(refined) / error(best)).toBeCloseTo(1, 4);
      for (let tries = 0; tries < 20; tries++) {
        const nudge = (values) => values.map((x) => x * (1 + random.normal(1e-4)));
        // Nudging a constrained model's own numbers would take it out of its family.
        const nudged = CONSTRAINED.includes(model)
          ? model.fit(points.map(nudge))
          : spec.toParams(nudge(spec.fromParams(best)));
        for (const key of ["normal", "direction"]) if (nudged[key]) nudged[key] = unit(nudged[key]);
        expect(error(nudged)).toBeGreaterThan(error(best) * (1 - 1e-6));
      }
    }
  });
});

test.each([3, 4, 7, 40])(
  "many points in %i columns give the plane of the few that they repeat",
  (cols) => {
    const { normal } = seeded(cols);
    const few = range(2 * cols, () => range(cols, (c) => normal(c === 1 ? 0.05 : 1)));
    const edge = Math.ceil(4096 / cols / few.length);
    for (const [unit, origin] of [
      [1, 0],
      [1, 1e6],
      [1e-200, 0],
      [1e200, 3],
    ]) {
      const points = few.map((p) => p.map((value) => unit * (value + origin)));
      const expected = planeModel.fit(points);
      for (const copies of [edge - 1, edge, edge + 1, 9 * edge]) {
        const fit = planeModel.fit(range(copies, () => points).flat());
        expectClose(
          [...fit.normal, fit.offset / unit],
          [...expected.normal, expected.offset / unit],
        );
      }
    }
  },
);

test("the quick count of a homography's inliers looks at x alone, and is never short", () => {
  const { draw } = SHAPES.find(({ model }) => model === homographyModel);
  const random = seeded(4);
  const { matrix } = homographyModel.fit(range(20, () => draw(random, 0)));
  for (const rows of EDGE_SIZES) {
    const points = range(rows, () => draw(random, 0.3));
    const inX = points.filter(
      (p, i) => i === (rows | 1) - 1 || Math.abs(project(matrix, p)[0] - p[2]) <= 0.1,
    );
    withEvidence(homographyModel, points, (all) => {
      expect(all.geometry.countWithin(matrix, all.data, 0.1)).toBe(inX.length);
      expect(all.count(matrix, 0.1)).toBeLessThanOrEqual(inX.length);
    });
  }
});

test.each([
  [
    "one point twice",
    lineModel,
    [
      [1, 2],
      [1, 2],
    ],
  ],
  [
    "too few points",
    circleModel,
    [
      [0, 0],
      [1, 2],
    ],
  ],
  [
    "collinear points",
    circleModel,
    [
      [0.1, 0.2],
      [0.2, 0.4],
      [0.3, 0.6],
    ],
  ],
  [
    "collinear points far away",
    planeModel,
    range(3, (i) => [1e5 + 0.125 * i, 0.375 * i, 7 - 0.25 * i]),
  ],
  ["many collinear points", planeModel, range(5000, (i) => [1e5 + 0.125 * i, 0.375 * i, 7 - i])],
  ["one point many times", planeModel, range(5000, () => [0.1, 0.2, 0.3])],
  ["points along one axis", planeModel, range(9, (i) => [1, i, 2])],
  [
    "three collinear sources",
    homographyModel,
    [
      [0, 0, 0, 0],
      [1, 1, 1, 0],
      [2, 2, 1, 1],
      [0, 1, 0, 1],
    ],
  ],
  [
    "one target twice",
    homographyModel,
    [
      [0, 0, 0, 0],
      [1, 0, 0, 0],
      [1, 1, 1, 1],
      [0, 1, 0, 1],
    ],
  ],
  [
    "a square twisted into a bow",
    homographyModel,
    [
      [0, 0, 0, 0],
      [1, 0, 1, 0],
      [1, 1, 0, 1],
      [0, 1, 1, 1],
    ],
  ],
  [
    "four points on a circle",
    sphereModel,
    range(4, (i) => [Math.cos(i), Math.sin(i), Math.cos(i)]),
  ],
  ["many coplanar points", sphereModel, range(9, (i) => [i, i * i, 0.1 * i + 3])],
  ["five points on a hyperbola", ellipseModel, range(5, (i) => [i + 1, 1 / (i + 1)])],
  ["four of five points in line", ellipseModel, [...range(4, (i) => [i, 0.3 * i]), [0, 1]]],
  ["many points in line", ellipseModel, range(9, (i) => [i, 0.3 * i])],
  ["two pairs with one target", rigidModel, range(2, (i) => [i, 0, 5, 5])],
  ["two pairs with one source", similarityModel, range(2, (i) => [0.1, 0.3, i, 5])],
  ["collinear sources in space", rigidModel, range(3, (i) => [i, 0.1 * i, 0, i, i * i, 1])],
  ["collinear targets in space", similarityModel, range(9, (i) => [i, i * i, 1, i, 0.1 * i, 0])],
  ["collinear sources", affineModel, range(3, (i) => [i, 0.1 * i, i, i * i])],
  ["collinear targets", affineModel, range(3, (i) => [i, i * i, i, 0.1 * i])],
  ["coplanar sources", affineModel, range(9, (i) => [i, i * i, 0.1 * i, i, i * i, i ** 3])],
  [
    "seven matches with one twice",
    fundamentalModel,
    range(7, (i) => range(4, (c) => Math.sin((i % 6) * (c + 1) + c))),
  ],
  [
    "seven matches on a plane",
    fundamentalModel,
    range(7, (i) => [i, Math.sin(i), 2 * i + 1, Math.sin(i) - i]),
  ],
  [
    "many matches on a plane",
    fundamentalModel,
    range(20, (i) => [i, Math.sin(i), 2 * i + 1, Math.sin(i) - i]),
  ],
  ["many collinear matches", homographyModel, range(9, (i) => [i, 2 * i, i, 3 * i])],
  ["many matches with one target", homographyModel, range(9, (i) => [i, i * i, 5, 5])],
])("%s give no model", (_, model, points) => {
  expect(model.fit(points)).toBeNull();
});

test("the distinct rows are those of a Set, with -0 equal to 0", () => {
  const random = seeded(5);
  for (const rows of EDGE_SIZES) {
    const points = range(rows, (i) => [random.below(12), random.below(12) * (i % 2 ? 1 : -1)]);
    const distinct = withScratch((scratch) => {
      const copy = shuffledRows(scratch, pushRows(scratch, points), false, new Random(0));
      return range(
        copy.rows,
        (i) =>
          `${scratch.getF64(copy.pointer, i)},${scratch.getF64(copy.pointer + copy.stride, i)}`,
      );
    });
    expect(distinct.sort()).toEqual([...new Set(points.map(String))].sort());
  }
});

test.each([1, 7, 127, 128, 129, 300])(
  "sets of up to %i members link as in a plain search of all pairs",
  (members) => {
    const random = seeded(members);
    const lists = range(25, () => range(members).filter(() => random.uniform() < 0.4));

    // Ties go to the earliest later set, then to its earliest partner.
    const clusters = lists.map((set, row) => ({ set, rows: [row] }));
    for (;;) {
      let best = { similarity: 0 };
      clusters.forEach((b, j) =>
        clusters.slice(0, j).forEach((a) => {
          const set = a.set.filter((member) => b.set.includes(member));
          const similarity = set.length / (a.set.length + b.set.length - set.length);
          if (similarity > best.similarity) best = { similarity, a, b, set };
        }),
      );
      if (best.similarity === 0) break;
      Object.assign(best.a, { set: best.set, rows: [...best.a.rows, ...best.b.rows] });
      Object.assign(best.b, { set: [], rows: [] });
    }

    const linked = withScratch((scratch) => {
      const sets = reserveSets(scratch, lists.length, members);
      for (const member of range(members)) {
        const holders = Int32Array.from(
          range(lists.length).filter((row) => lists[row].includes(member)),
        );
        scratch
          .use(SETS)
          .markMembers(
            sets.bits,
            sets.bytes,
            sets.sizes,
            scratch.push(holders),
            holders.length,
            member,
          );
      }
      return linkSets(scratch, sets, () => {});
    });
    expect(linked).toEqual(clusters.map(({ rows }) => rows));
  },
);

// With `accept`, every sample goes through JavaScript.
test.each([5, 6, 51, 511, 512, 513, 3000])(
  "skipping samples in the kernel changes nothing in a search of %d matches",
  (rows) => {
    const { uniform, normal } = seeded(rows);
    const matrix = [1.1, 0.1, 20, -0.05, 0.9, 10, 1e-4, 2e-4, 1];
    const matches = range(rows, (row) => {
      const from = range(2, () => uniform(0, 800));
      const isTrue = row < 6 || row % 4 === 0;
      return [
        ...from,
        ...project(matrix, from).map((x) => (isTrue ? x + normal(0.3) : uniform(0, 800))),
      ];
    });
    for (const seed of range(4)) {
      const [quick, plain] = [undefined, () => true].map((accept) => {
        const reports = [];
        const onProgress = (...report) => reports.push(report);
        return [
          ransac(matches, homographyModel, { threshold: 2, seed, accept, onProgress }),
          reports,
        ];
      });
      expect(quick).toEqual(plain);
    }
  },
);
