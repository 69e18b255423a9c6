import { checkSaved, f64, i32, POSITIVE } from "../../data/bytes.js";
import type { ModelState, SavedMethod } from "../../data/method.js";
import { checkOptions, positiveNumber, reject, type Check } from "../../data/options.js";
import { makeResult } from "../../data/result.js";
import { InputError } from "../../errors.js";
import { checkDirection, DIRECTIONS, type Direction } from "../direction.js";
import { LATEST_TIME, TIME_FORMS, type Time } from "../timeline.js";
import type { TakeCells } from "./cells.js";
import { FENCE_SCORE, Watch, type Reading, type Settings } from "./watch.js";

export interface MonitorOptions {
  /**
   * The season's length: in points, or in milliseconds if they come with times. `"auto"` by
   * default.
   */
  period?: "auto" | "none" | number;
  /** `"both"` by default. */
  direction?: Direction;
  /** The highest score that is no outlier; 5 by default. */
  threshold?: number;
}

/** Judges a stream one point at a time. Unlike every other result, it changes as it is used. */
export interface Monitor {
  readonly kind: "createMonitor";
  readonly threshold: number;
  /** Give a time with every point or with none. Times may repeat, but not run backwards. */
  push(value: number | null | undefined, time?: Time): Reading;
}

interface MonitorState extends ModelState<"createMonitor"> {
  readonly settings: Settings;
  readonly cells: Float64Array[];
}

/** Sums of larger values could overflow. What a monitor keeps stays under the second bound. */
const LARGEST_VALUE = 1e290;
const LARGEST_CELL = 1e300;

/** The clock's cells: whether points have times, and the last time or the count of points. */
const enum At {
  Timing,
  Now,
  End,
}
const enum Timing {
  Unknown,
  Counted,
  Timed,
}

const checkPeriod: Check<number> = (value, name) => {
  if (typeof value === "number") return positiveNumber(value, name);
  return value === "auto"
    ? NaN
    : value === "none"
      ? 0
      : reject(name, value, '"auto", "none" or a number');
};

const MONITOR_CHECKS = {
  period: checkPeriod,
  direction: checkDirection,
  threshold: positiveNumber,
};

const showTime = (time: number): string => `${time} (${new Date(time).toISOString()})`;

/** Sets the clock to a new point's time. If that is refused, nothing has changed. */
function advance(clock: Float64Array, given: unknown, isMissing: boolean): void {
  const timing: Timing = clock[At.Timing];
  if (given === undefined) {
    if (timing !== Timing.Timed) clock[At.Now]++;
    else if (!isMissing) reject("time", given, `${TIME_FORMS}, as the earlier points had`);
    if (!isMissing) clock[At.Timing] = Timing.Counted;
    return;
  }
  const time = given instanceof Date ? given.getTime() : given;
  if (typeof time !== "number" || !(Math.abs(time) <= LATEST_TIME))
    reject("time", time, TIME_FORMS);
  if (timing === Timing.Counted) reject("time", time, "none, as the earlier points had none");
  if (timing === Timing.Timed && time < clock[At.Now]) {
    throw new InputError(
      `time: received ${showTime(time)}; expected no earlier than the last, ${showTime(clock[At.Now])}. ` +
        "Time cannot run backwards, so the point was not taken.",
    );
  }
  clock[At.Timing] = Timing.Timed;
  clock[At.Now] = time;
}

/** A monitor that works on the cells that `take` gives it. */
function assemble(settings: Settings, take: TakeCells): Monitor["push"] {
  const clock = take(At.End);
  const watch = new Watch(take, settings);
  return (given, time) => {
    const value = given ?? NaN;
    if (typeof value !== "number" || Math.abs(value) > LARGEST_VALUE) {
      reject("value", given, `null, or a number of size at most ${LARGEST_VALUE}`);
    }
    advance(clock, time, Number.isNaN(value));
    return watch.see(value, clock[At.Now], clock[At.Timing] === Timing.Timed);
  };
}

/** The state whose cells `make` gives. */
function stateFrom(settings: Settings, make: TakeCells): MonitorState {
  const cells: Float64Array[] = [];
  assemble(settings, (count, hasGaps) => cells[cells.push(make(count, hasGaps)) - 1]);
  return { kind: "createMonitor", cols: 1, settings, cells };
}

function revive(state: MonitorState): Monitor {
  let taken = 0;
  const push = assemble(state.settings, () => state.cells[taken++]);
  return makeResult({ kind: state.kind, threshold: state.settings.threshold }, { push }, state);
}

/** A monitor for one live metric. It sees each point once, and its memory is bounded. */
export function createMonitor(options?: MonitorOptions): Monitor {
  const {
    period = NaN,
    direction = "both",
    threshold = FENCE_SCORE,
  } = checkOptions(options, MONITOR_CHECKS);
  return revive(stateFrom({ period, direction, threshold }, (count) => new Float64Array(count)));
}

export const monitorMethod: SavedMethod<"createMonitor", Monitor> = {
  kind: "createMonitor",
  title: "Monitor",
  arguments: [],
  options: MONITOR_CHECKS,
  model: {
    version: 2,
    write({ settings, cells }: MonitorState) {
      const { period, direction, threshold } = settings;
      return [i32(DIRECTIONS.indexOf(direction)), f64(threshold, period), ...cells];
    },
    read(reader) {
      const direction = DIRECTIONS[reader.count("the direction", 0, DIRECTIONS.length - 1)];
      const [threshold] = reader.numbers("threshold", 1, POSITIVE);
      const [period] = reader.f64s(1);
      checkSaved(!(period < 0) && period !== Infinity, "it has an impossible period");
      const state = stateFrom({ period, direction, threshold }, (count, hasGaps) => {
        const cells = reader.f64s(count);
        const isSound = (cell: number): boolean =>
          Math.abs(cell) <= LARGEST_CELL || (!!hasGaps && Number.isNaN(cell));
        checkSaved(cells.every(isSound), "it has an impossible number");
        return cells;
      });
      checkSaved(Math.abs(state.cells[0][At.Now]) <= LATEST_TIME, "it has an impossible time");
      return state;
    },
    revive,
  },
};
