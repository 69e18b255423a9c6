import { expect, test } from "vitest";
import {
  studentCut,
  trimmedDeviation,
  truncatedDeviation,
} from "../../bindings/stats/distributions.js";
import { gridStep } from "../../bindings/search/rounding.js";
import { expectClose } from "../support/expect.js";
import { range, seeded } from "../support/generate.js";

// The expected values are SciPy's.
test("Student's t at the level of three sigmas", () => {
  expectClose(
    [1, 2, 6, 7, 10, 30, 1000].map(studentCut),
    [235.801, 19.2067, 4.9041, 4.53, 3.9569, 3.2703, 3.0075],
    1e-3,
  );
});

test("the deviation of a normal distribution's centre", () => {
  expectClose(
    [truncatedDeviation(3), trimmedDeviation(0.5), trimmedDeviation(1)],
    [0.986578, 0.377693, 1],
    1e-5,
  );
});

test.each([
  [0.01, 0],
  [0.1, 1e6],
  [1 / 3, -7],
  [250, 1.7e12],
])("finds a grid of step %d from %d", (step, offset) => {
  const random = seeded(0);
  const values = Float64Array.from(range(300, () => offset + step * random.below(5000)));
  const rows = Int32Array.from(range(300));
  expect(gridStep([values], rows, 0) / step).toBeCloseTo(1, 6);
  expect(gridStep([values.map((value) => value + step * random.uniform())], rows, step / 100)).toBe(
    0,
  );
});
