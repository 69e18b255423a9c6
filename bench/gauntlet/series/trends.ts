// contextualOutliers: trends and steps.
import { sweep, type Family } from "../family.js";
import { CLEAN, range, repeated } from "../parts.js";
import { contextual, EXACT, HOUR, keysOf, rowsFrom, USUAL, wander, wave } from "./parts.js";

const CURVES = {
  line: (i: number) => 0.1 * i,
  parabola: (i: number) => (i - 100) ** 2,
  "slow wave": (i: number) => Math.sin(i / 60),
  "short wave": (i: number) => wave(i, 25),
  constant: () => 4,
};

export const trendFamilies: Family[] = [
  {
    name: "An exact step",
    limits: EXACT,
    points: sweep({ window: [3, 4, 7, 25, 51, undefined], spike: [0, 3] }, ({ window, spike }) =>
      contextual(
        range(200, (i) => (i < 100 ? 0 : 10)),
        spike ? { 80: spike } : {},
        { window },
      ),
    ),
  },
  {
    name: "Noisy steps on a slope",
    limits: USUAL,
    points: sweep(
      { window: [5, 25, undefined], step: [10, 1000], slope: [0, -0.5] },
      ({ window, step, slope }, { normal }) =>
        contextual(
          range(1000, (i) => step * (Number(i > 330) + Number(i > 450)) + slope * i + normal()),
          { 700: 10 },
          { window },
        ),
    ),
  },
  {
    name: "An exact curve",
    limits: EXACT,
    points: sweep({ curve: keysOf(CURVES), window: [9, undefined] }, ({ curve, window }) =>
      contextual(range(500, CURVES[curve]), {}, { window }),
    ),
  },
  {
    name: "A fault in the newest value of a steep trend",
    limits: { falseAlarms: 0.01, misses: 0 },
    points: sweep(
      { window: [5, 31, undefined], rows: [60, 300], fault: [-60, 15] },
      ({ window, rows, fault }, { uniform }) =>
        contextual(
          range(rows, (i) => 100 + 10 * i + uniform(-1, 1)),
          { [rows - 1]: fault },
          { window },
        ),
    ),
  },
  {
    name: "The same, with noise of two values",
    limits: { falseAlarms: 0.001, misses: 0.01 },
    points: sweep({ window: [31, undefined] }, ({ window }, { uniform }) =>
      repeated(50, () =>
        contextual(
          range(60, (i) => 100 + 10 * i + Math.sign(uniform(-1, 1))),
          { 59: -60 },
          { window },
        ),
      ),
    ),
  },
  {
    name: "A series that wanders, with a spike and a burst",
    limits: CLEAN,
    points: sweep({ memory: [0.8, 1], swing: [0, 20] }, ({ memory, swing }, random) => {
      const values = wander(random, 2000, memory).map((value, i) => value + swing * wave(i, 24));
      const burst = Object.fromEntries(rowsFrom(1200, 1210).map((row) => [row, 60]));
      return contextual(values, { 500: 12, ...burst }, {}, swing ? [24] : []);
    }),
  },
  {
    name: "Samples that come in bursts",
    limits: USUAL,
    points: sweep({ burst: [3, 8], window: [7, 21] }, ({ burst, window }, { normal }) => {
      const times = range(1000, (i) => Math.floor(i / burst) * HOUR + (i % burst) * 1000);
      return contextual(
        times.map((time) => time / HOUR + normal(0.5)),
        { 370: 6 },
        { times, window },
      );
    }),
  },
];
