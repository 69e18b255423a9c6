// What to expect of each row: a trend, and an offset for each context that the row is in.
import { withScratch, type Pointer } from "../wasm/scratch.js";
import type { Contexts } from "./contexts.js";
import type { Timeline } from "./timeline.js";
import {
  chooseReach,
  CLEARLY_BETTER,
  errorOf,
  joinKnots,
  knotsOf,
  reserveFit,
  smooth,
  type Fit,
} from "./trend.js";

export interface Season {
  readonly contexts: Contexts;
  /** The rows in one cycle. */
  readonly rows: number;
}

export interface Layout {
  readonly groups?: Contexts;
  /** The shortest first. */
  readonly seasons: readonly Season[];
  /** The rows to each side that the trend looks at, if the user has said. */
  readonly reach?: number;
}

export interface Expectation extends Fit {
  /** A fit that follows the series more closely, if that is clearly better. */
  readonly close?: Fit;
}

/** A change that lasts longer than the reach is a step. A shorter one is an incident. */
const SLOW_REACH = 32;
/** A series that wanders is followed this closely too. */
const CLOSE_REACH = 3;
/** A season that changes is followed over this many cycles to each side. */
const CYCLES_REACH = 4;
/** A context ignores the trend if that halves its errors, as a solar panel's nights do. */
const STILL = 0.5;

/**
 * Replaces a season's fixed offsets with ones that change from cycle to cycle, if those fit better.
 */
function allowChange(line: Timeline, season: Season, target: Pointer, offsets: Pointer): void {
  const reach = Math.max(1, Math.round(season.rows / season.contexts.count)) * CYCLES_REACH;
  if (line.rows < 2 * CYCLES_REACH * season.rows) return;
  withScratch((scratch) => {
    const { expected, slack } = reserveFit(scratch, line.rows);
    season.contexts.follow(target, reach, expected, slack);
    const [changing, fixed] = [expected, offsets].map((fit) =>
      errorOf(scratch, target, fit, line.rows),
    );
    if (changing < CLEARLY_BETTER * fixed) line.copy(expected, offsets);
  });
}

/** In each context where `other` cuts the errors to `share`, `fit` gives way. */
function preferWhereBetter(
  line: Timeline,
  contexts: Contexts,
  other: Fit,
  fit: Fit,
  share: number,
): void {
  const [theirs, ours] = [other, fit].map(({ expected }) =>
    withScratch(() => contexts.spreads(line.subtract(line.values, expected))),
  );
  for (const key of ["expected", "slack"] as const) {
    const [from, to] = [line.view(other[key]), line.view(fit[key])];
    contexts.forEach((order, start, end, context) => {
      if (!(theirs.spreads[context] < share * ours.spreads[context])) return;
      for (let i = start; i < end; i++) to[order[i]] = from[order[i]];
    });
  }
}

function fitMeans(line: Timeline, contexts: Contexts, fit: Fit): Fit {
  contexts.means(line.values, fit.expected);
  line.view(fit.slack).fill(0);
  return fit;
}

/**
 * Fits the offsets and the trend in turn, each to what the others leave. Returns the values less
 * the offsets.
 */
function backfit(line: Timeline, { groups, seasons }: Layout, reach: number, fit: Fit): Pointer {
  const { scratch, rows } = line;
  const parts = [...(groups ? [{ contexts: groups, rows: 0 }] : []), ...seasons];
  const level = line.reserve();
  line.copy(line.values, level);
  withScratch(() => {
    joinKnots(
      line,
      knotsOf(line, Math.min(rows, seasons.at(-1)?.rows ?? 2 * reach + 1)),
      fit.expected,
    );
    const offsets = parts.map(() => line.reserve());
    const target = line.reserve();
    for (const isLast of [false, true]) {
      if (isLast) smooth(scratch, { ...line, values: level }, reach, fit);
      parts.forEach((part, p) => {
        if (isLast) line.add(level, offsets[p], level);
        part.contexts.means(line.subtract(level, fit.expected, target), offsets[p]);
        if (isLast && part.rows) allowChange(line, part, target, offsets[p]);
        line.subtract(level, offsets[p], level);
      });
    }
  });
  return level;
}

/** A trend that followed a whole cycle would hide a day's outage. */
function slowReach({ rows }: Timeline, { seasons }: Layout): number {
  const usual = Math.min(SLOW_REACH, Math.ceil(rows / 3));
  return seasons.length ? Math.max(seasons[0].rows, seasons[seasons.length - 1].rows >> 1) : usual;
}

export function expectationOf(line: Timeline, layout: Layout): Expectation {
  const { scratch, rows, values } = line;
  const { groups, seasons, reach = slowReach(line, layout) } = layout;
  const fit = reserveFit(scratch, rows);
  if (groups && seasons.length === 0 && layout.reach === undefined)
    return fitMeans(line, groups, fit);

  const contexts = groups ?? seasons[0]?.contexts;
  const level = contexts ? backfit(line, layout, reach, fit) : values;
  const points = { ...line, values: level };
  const follow = (within: number, out: Fit): Fit => {
    smooth(scratch, points, within, out);
    if (!contexts) return out;
    line.add(line.subtract(out.expected, level, out.expected), values, out.expected);
    withScratch(() =>
      preferWhereBetter(
        line,
        contexts,
        fitMeans(line, contexts, reserveFit(scratch, rows)),
        out,
        STILL,
      ),
    );
    return out;
  };
  follow(reach, fit);
  if (layout.reach === undefined) {
    const wanders =
      reach > CLOSE_REACH && chooseReach(scratch, points, [reach, CLOSE_REACH]) < reach;
    return wanders ? { ...fit, close: follow(CLOSE_REACH, reserveFit(scratch, rows)) } : fit;
  }
  if (!groups) return fit;
  // Groups may share no trend, as when each is a sensor of its own.
  const apart = reserveFit(scratch, rows);
  groups.follow(values, reach, apart.expected, apart.slack);
  preferWhereBetter(line, groups, apart, fit, CLEARLY_BETTER);
  return fit;
}
