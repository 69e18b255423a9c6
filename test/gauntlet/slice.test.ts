// A quick slice of every family. `npm run gauntlet` runs them whole.
import { describe, expect, test } from "vitest";
import { isWithin, measure, slice } from "../../bench/gauntlet/family.js";
import { TOPICS } from "../../bench/gauntlet/index.js";

const POINTS = 5;
const SEEDS = 3;
/** The limits are means, and one bad run is a third of three. So a fault is measured again on more. */
const CONFIRMING_SEEDS = 20;

describe.each(Object.values(TOPICS).flat())("$name", (family) => {
  test.each(slice(family, POINTS))("$title", (point) => {
    const faults = (seeds) => {
      const errors = [...measure(point, seeds)];
      expect(errors.length).toBeGreaterThan(0);
      return errors.filter(([, found]) => !isWithin(found, family.limits));
    };
    expect(faults(SEEDS).length > 0 ? faults(CONFIRMING_SEEDS) : []).toEqual([]);
  });
});
