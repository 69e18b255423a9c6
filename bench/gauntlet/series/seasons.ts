// contextualOutliers: seasons, and finding their periods.
import { sweep, type Family } from "../family.js";
import { range, repeated } from "../parts.js";
import { contextual, DAY, HOUR, keysOf, rowsFrom, USUAL, wander, wave } from "./parts.js";

const SHAPES = {
  sine: (i: number, period: number) => 10 * wave(i, period),
  square: (i: number, period: number) => (i % period < period / 2 ? 30 : 0),
  sawtooth: (i: number, period: number) => (30 * (i % period)) / period,
};

export const seasonFamilies: Family[] = [
  {
    name: "Months on a curved trend",
    limits: USUAL,
    points: sweep({ rows: [120, 600], bend: [1e-4, 1e-2] }, ({ rows, bend }, { normal }) =>
      contextual(
        range(rows, (i) => bend * i * i + 3 * wave(i, 12) + normal(0.3)),
        { 67: 3 },
        {},
        [12],
      ),
    ),
  },
  {
    name: "A season of any shape and length, and a step",
    limits: USUAL,
    points: sweep(
      { shape: keysOf(SHAPES), period: [7, 24, 100, 288] },
      ({ shape, period }, { normal }) =>
        contextual(
          range(3000, (i) => SHAPES[shape](i, period) + (i > 1700 ? 40 : 0) + normal()),
          { 1111: 10 },
          {},
          [period],
        ),
    ),
  },
  {
    name: "A period that is no whole number",
    limits: { falseAlarms: 0.01, misses: 0 },
    points: sweep({ period: [7.3, 50.27], noise: [0.01, 0.5] }, ({ period, noise }, { normal }) =>
      contextual(
        range(2000, (i) => 10 * wave(i, period) + normal(noise)),
        { 777: 6 },
        {},
        [period],
      ),
    ),
  },
  {
    name: "A season that is long, has two peaks, or pauses",
    limits: USUAL,
    points: sweep({ kind: ["long", "two peaks", "pause"] }, ({ kind }, { normal }) => {
      const period = kind === "long" ? 900 : 60;
      const season = (i: number): number =>
        kind === "two peaks" ? wave(i, period) + 3 * wave(2 * i, period) : wave(i, period);
      const isPaused = (i: number): boolean => kind === "pause" && i >= 600 && i < 1000;
      const trial = contextual(
        range(3000, (i) => (isPaused(i) ? 0 : 10 * season(i)) + normal()),
        {},
        {},
        [period],
      );
      return { ...trial, unsure: kind === "pause" ? rowsFrom(400, 1200) : [] };
    }),
  },
  {
    name: "A job that runs once in each cycle",
    limits: USUAL,
    points: sweep(
      { period: [24, 100, 288], height: [20, 1000] },
      ({ period, height }, { normal }) =>
        contextual(
          range(3000, (i) => (i % period === 3 ? height : 0) + normal()),
          { 777: 10 },
          {},
          [period],
        ),
    ),
  },
  {
    name: "A day within a week, and a day's outage",
    limits: USUAL,
    points: sweep({ weeks: [5, 12], weekend: [0.5, 0.8] }, ({ weeks, weekend }, { normal }) => {
      const load = range(
        168 * weeks,
        (i) => (50 + 20 * wave(i, 24)) * (i % 168 < 120 ? 1 : weekend) + normal(),
      );
      return contextual(
        load,
        Object.fromEntries(rowsFrom(384, 408).map((row) => [row, -20])),
        {},
        [24, 168],
      );
    }),
  },
  {
    name: "A season and noise that grow with the level",
    limits: { falseAlarms: 0.01, misses: 0.1 },
    points: sweep({ rows: [240, 1200], swing: [0, 0.25] }, ({ rows, swing }, { normal }) =>
      contextual(
        range(
          rows,
          (i) => 100 * Math.exp((3 * i) / rows) * (1 + swing * wave(i, 12)) * (1 + normal(0.02)),
        ),
        { 30: 80 },
      ),
    ),
  },
  {
    name: "Times that are uneven, repeated or broken, and dropped rows",
    limits: USUAL,
    points: sweep(
      { clock: ["random", "repeated", "gap", "dropped"] },
      ({ clock }, { normal, uniform }) => {
        let time = 1.7e12;
        const times = range(2000, (i) => {
          if (clock === "random") return (time -= (Math.log(1 - uniform()) * HOUR) / 2);
          if (clock === "repeated") return time + (i >> 2) * HOUR;
          return time + i * HOUR + (clock === "gap" && i > 900 ? 10.5 * DAY : 0);
        });
        const values = times.map((at, i) =>
          clock === "dropped" && i !== 700 && uniform() < 0.3
            ? null
            : 10 * wave(at, DAY) + at / (5 * HOUR) + normal(0.5),
        );
        return contextual(values, { 700: 8 }, { times, missing: "drop" }, [DAY]);
      },
    ),
  },
  {
    name: "A few cycles of a wave too faint to be worth learning",
    limits: { falseAlarms: 0.002, misses: 0.03 },
    points: sweep({ cycles: [4, 5] }, ({ cycles }, { normal }) => {
      const faults = Object.fromEntries(range(20, (i) => [100 + 1493 * i, 4.5]));
      const values = range(
        30_000,
        (i) => (i in faults ? 0 : normal()) + 0.35 * wave(i * cycles, 30_000),
      );
      return contextual(values, faults);
    }),
  },
  {
    name: "A short series with no season",
    limits: { falseAlarms: 0.03, misses: 0 },
    points: sweep({ rows: [60, 300], memory: [0, 0.95] }, ({ rows, memory }, random) =>
      repeated(20, () => contextual(wander(random, rows, memory), {}, {}, [])),
    ),
  },
  {
    name: "One season, nearly exact",
    limits: { falseAlarms: 0.02, misses: 0 },
    points: sweep(
      { period: [7.3, 24, 50.27], noise: [0, 0.001] },
      ({ period, noise }, { normal }) =>
        contextual(
          range(2000, (i) => 10 * wave(i, period) + normal(noise)),
          {},
          {},
          [period],
        ),
    ),
  },
  {
    name: "A season whose shape changes",
    // One wrong period in a sweep's seeds may pass.
    limits: { falseAlarms: 0.25, misses: 0 },
    points: sweep({ period: [24, 60], drift: [10, 30] }, ({ period, drift }, { normal }) =>
      contextual(
        range(
          3000,
          (i) =>
            10 * wave(i, period) * (1 + i / 1000) +
            drift * (i / 3000) * wave(2 * i, period) +
            normal(),
        ),
        { 777: 10 },
        {},
        [period],
      ),
    ),
  },
  {
    name: "A wave in as much noise",
    limits: { falseAlarms: 0.25, misses: 0 },
    points: sweep({ period: [37.3, 100, 150] }, ({ period }, { normal }) =>
      repeated(5, () =>
        contextual(
          range(2000, (i) => wave(i, period) + normal(0.7)),
          {},
          {},
          [period],
        ),
      ),
    ),
  },
];
