// createMonitor: live streams.
import { createMonitor } from "inlier";
import type { Draws } from "../../support/draws.js";
import { sweep, type Family, type Trial } from "../family.js";
import { range, repeated } from "../parts.js";
import { EXACT, keysOf, NOISES, rowsFrom, spoil, wave } from "./parts.js";

const WARM_UP = 750;

/**
 * Alerts stand for flagged rows. The first within `delay` rows of a planted row counts as at it.
 */
function monitor(values: number[], planted: number[], interval: number | "none", delay = 0): Trial {
  const run = (): number[] => {
    const { push } = createMonitor();
    const waiting = new Set(planted);
    return values.flatMap((value, row) => {
      if (!push(value, interval === "none" ? undefined : row * interval).alert) return [];
      const start = planted.find(
        (start) => row >= start && row <= start + delay && waiting.delete(start),
      );
      return start ?? row;
    });
  };
  return { rows: values.length, planted, unsure: rowsFrom(0, WARM_UP), methods: { monitor: run } };
}

const STREAMS = {
  Gaussian: NOISES.Gaussian,
  lognormal: NOISES.lognormal,
  "Poisson 0.5": NOISES["Poisson 0.5"],
  "daily wave": ({ normal }: Draws, i: number) => 100 + 50 * wave(i, 288) + normal(2),
  drift: ({ normal }: Draws, i: number) => i / 100 + normal(),
  "wave on a drift": ({ normal }: Draws, i: number) => i / 100 + 20 * wave(i, 288) + normal(),
};
const FIVE_ALERTS = { falseAlarms: 5 / 10_000, misses: 0 };
const INTERVALS = [300_000, "none"] as const;

export const streamFamilies: Family[] = [
  {
    name: "A clean stream",
    limits: FIVE_ALERTS,
    points: sweep(
      { interval: INTERVALS, stream: keysOf(STREAMS) },
      ({ stream, interval }, random) =>
        monitor(
          range(10_000 + WARM_UP, (i) => STREAMS[stream](random, i)),
          [],
          interval,
        ),
    ),
  },
  {
    name: "A huge spike, then a small one in a trough",
    limits: { falseAlarms: 0.001, misses: 0 },
    points: sweep({ interval: INTERVALS, first: [1e6, 100] }, ({ interval, first }, random) =>
      monitor(
        spoil(
          range(4000, (i) => STREAMS["daily wave"](random, i)),
          { 2000: first, 3096: 25 },
        ),
        [2000, 3096],
        interval,
      ),
    ),
  },
  {
    name: "A lasting shift",
    limits: { falseAlarms: 0.001, misses: 0 },
    points: sweep(
      { interval: INTERVALS, shift: [5, -1000], swing: [0, 20] },
      ({ interval, shift, swing }, { normal }) =>
        monitor(
          range(
            3500,
            (i) => swing * wave(i, 288) + (i < 2000 ? 0 : shift * (swing ? 1.5 : 1)) + normal(),
          ),
          [2000],
          interval,
          10,
        ),
    ),
  },
  {
    name: "A small lasting rise among tall spikes",
    limits: { falseAlarms: 0.003, misses: 0 },
    points: sweep({ interval: INTERVALS }, ({ interval }, { normal, uniform }) => {
      const bursts = range(400, () => uniform() < 0.08);
      const values = range(
        3200,
        (i) => (bursts[i >> 3] && i < 2900 ? 200 : 0) + (i < 3000 ? 0 : 10) + normal(),
      );
      return monitor(values, [3000], interval, 48);
    }),
  },
  {
    name: "A stream that sticks",
    limits: { falseAlarms: 0.001, misses: 0 },
    points: sweep({ interval: INTERVALS, swing: [0, 20] }, ({ interval, swing }, { normal }) =>
      monitor(
        range(3300, (i) => (i < 3168 ? swing * wave(i, 288) + normal() : 0)),
        [3168],
        interval,
        96,
      ),
    ),
  },
  {
    name: "Gaussian noise, just after the warm-up",
    limits: { falseAlarms: 0.00003, misses: 0 },
    points: sweep({ interval: INTERVALS }, ({ interval }, { normal }) =>
      repeated(100, () => ({
        ...monitor(
          range(400, () => normal()),
          [],
          interval,
        ),
        unsure: [],
      })),
    ),
  },
  {
    name: "Skewed noise, just after the warm-up",
    limits: { falseAlarms: 0.001, misses: 0 },
    points: sweep({ interval: INTERVALS }, ({ interval }, random) =>
      repeated(40, () => ({
        ...monitor(
          range(500, () => NOISES.lognormal(random)),
          [],
          interval,
        ),
        unsure: [],
      })),
    ),
  },
  {
    name: "A small fault on a wave whose period is no whole number",
    limits: { falseAlarms: 0.001, misses: 0.05 },
    points: sweep({ period: [20.3, 50.27] }, ({ period }, { normal, uniform }) =>
      repeated(8, () => {
        const row = Math.floor(uniform(1200, 3000));
        const values = range(3000, (i) => 50 * wave(i, period) + normal());
        return monitor(spoil(values, { [row]: 15 }), [row], "none");
      }),
    ),
  },
  {
    name: "A spike soon after a wild start, or after a great step",
    limits: { falseAlarms: 0.003, misses: 0 },
    points: sweep({ before: ["wild start", "step"] }, ({ before }, { normal }) => {
      const isStep = before === "step";
      const values = range(1400, (i) => (isStep && i >= 800 ? 1000 : 0) + normal());
      const row = isStep ? 1300 : 600;
      const trial = monitor(spoil(values, { 20: isStep ? 0 : 1e9, [row]: 15 }), [row], "none");
      return { ...trial, unsure: [800] };
    }),
  },
  {
    name: "A slight shift, long after a brief outage",
    limits: { falseAlarms: 0.001, misses: 0 },
    points: sweep({ shift: [3, -3] }, ({ shift }, { normal }) => {
      const faultAt = (i: number): number => (i >= 1500 && i < 1506 ? 1000 : i >= 2500 ? shift : 0);
      return monitor(
        range(2600, (i) => faultAt(i) + normal()),
        [1500, 2500],
        "none",
        12,
      );
    }),
  },
  {
    name: "An exact wave, whose last digit now and then slips",
    limits: EXACT,
    points: sweep({ period: [24, 50] }, ({ period }, { uniform }) =>
      monitor(
        range(4000, (i) => 100 * wave(i, period) + (uniform() < 0.001 ? 0.001 : 0)),
        [],
        "none",
      ),
    ),
  },
];
