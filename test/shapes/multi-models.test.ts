import { describe, expect, test } from "vitest";
import { multiRansac } from "../../bindings/index.js";
import { range, seeded } from "../support/generate.js";
import { labelled, METHODS, misclassification, SHAPES } from "./support.js";

describe.each(SHAPES)("$title, twice and in clutter,", ({ model, draw }) => {
  const random = seeded(0);
  const first = range(90, () => draw(random, 0.003));
  // Shifting, and mirroring each half of the columns, gives another instance of any of the models.
  const mirror = (x, c, { length }) => (c % (length / 2) === 0 ? 3 + 2 * c - x : x - c);
  const second = range(70, () => draw(random, 0.003).map(mirror));
  const clutter = range(30, () => first[0].map(() => random.uniform(-6, 6)));
  const { points, truth } = labelled(
    random,
    [clutter, first, second].flatMap((rows, index) => rows.map((row) => [...row, index - 1])),
  );

  test.each(METHODS)("is found by %s", (method) => {
    const { structures, labels } = multiRansac(points, model, { threshold: 0.03, method });
    expect(structures).toHaveLength(2);
    expect(misclassification(truth, labels)).toBeLessThan(0.05);
  });
});
