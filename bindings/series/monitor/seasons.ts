// Which season a monitor goes by. It tries a few periods side by side, and takes the one whose
// forecasts have lately been best, if they beat having no season.
import { CALENDAR, DAY, DAYS_IN_WEEK, LEAST_CYCLES, WEEK } from "../periods.js";
import { usualInterval } from "../timeline.js";
import { CLEARLY_BETTER } from "../trend.js";
import type { TakeCells } from "./cells.js";
import { History } from "./history.js";
import { CYCLES, Season } from "./season.js";

/** Three days of minutes, and five weeks of half hours; each with a little to spare. */
const FINE_SLOTS = 4608;
const COARSE_SLOTS = 1688;
const COARSE_WIDTH = DAY / 48;
/**
 * The usual interval is measured on this many. If they all differ from it by this factor, the pace
 * has changed.
 */
const INTERVALS = 8;
const NEW_PACE = 4;
/** The history is searched for a period whenever it has grown by half, from this many slots. */
const FIRST_SEARCH = 48;
/** A new estimate within this share of the last is the same period. */
const SAME_PERIOD = 0.002;
/** Errors are averaged over this many points. */
const ERROR_POINTS = 250;
/** By chance, one mean error may undercut another by this over the root of their points. */
const CHANCE = 2.5;
/** To save time, candidates not in use are tried on one point in so many. Few periods are a multiple. */
const TRIAL_EVERY = 5;

/**
 * The period that was given or found; then a day and a week, or without times seven of the first.
 */
const CANDIDATES = 3;

const enum At {
  Found,
  Chosen,
  NextSearch,
  LastTime,
  Points,
  Turn,
  Count,
  End,
}

export class Seasons {
  readonly #cells: Float64Array;
  readonly #intervals: Float64Array;
  /** For each candidate: the points it was tried on, its mean error, and that of its rival. */
  readonly #trials: Float64Array;
  readonly #errors: Float64Array;
  readonly #rivals: Float64Array;
  readonly #fine: History;
  readonly #coarse: History;
  readonly #candidates: Season[];

  /** `given` is a period, 0 for none, or NaN to find one. */
  constructor(
    take: TakeCells,
    private readonly given: number,
  ) {
    this.#cells = take(At.End);
    this.#intervals = take(INTERVALS);
    this.#trials = take(CANDIDATES);
    this.#errors = take(CANDIDATES);
    this.#rivals = take(CANDIDATES);
    this.#fine = new History(take, FINE_SLOTS);
    this.#coarse = new History(take, COARSE_SLOTS);
    this.#candidates = Array.from({ length: CANDIDATES }, () => new Season(take));
  }

  /** The season in use, if it has a past at this time. */
  look(time: number, hasTimes: boolean): Season | undefined {
    const chosen = (this.#cells[At.Chosen] | 0) - 1;
    const isTrial = this.#cells[At.Turn] <= 0;
    for (let c = 0; c < CANDIDATES; c++) {
      const period = isTrial || c === chosen ? this.#periodOf(c, hasTimes) : 0;
      if (period === 0) continue;
      const history = this.#fine.holds(LEAST_CYCLES * period) ? this.#fine : this.#coarse;
      this.#candidates[c].look(history, time, period);
    }
    const season = chosen < 0 ? undefined : this.#candidates[chosen];
    return season && !Number.isNaN(season.expected) ? season : undefined;
  }

  /**
   * Follows `look`. `plain` is the forecast without a season, and an error over `reach` is a fault.
   * Returns whether the period in use has turned out to be wrong.
   */
  learn(value: number, time: number, hasTimes: boolean, plain: number, reach: number): boolean {
    if (this.given === 0) return false;
    const cells = this.#cells;
    this.#choose(value, plain, reach);
    cells[At.Turn] = cells[At.Turn] + 1 < TRIAL_EVERY ? cells[At.Turn] + 1 : 0;
    const interval = time - cells[At.LastTime];
    if (cells[At.Points]++ > 0 && interval > 0) this.#keepPace(time, hasTimes ? interval : 1);
    cells[At.LastTime] = time;
    this.#fine.add(time, value);
    this.#coarse.add(time, value);

    const { age, width } = this.#fine;
    if (this.given > 0 || width === 0 || age < cells[At.NextSearch]) return false;
    cells[At.NextSearch] = age + Math.min(age / 2, 2 * FINE_SLOTS);
    const found = this.#fine.findPeriod(hasTimes ? CALENDAR : []);
    const isTried = hasTimes && (found === DAY || found === WEEK);
    if (found === 0 || isTried) return false;
    const isNew = Math.abs(found - cells[At.Found]) > SAME_PERIOD * found;
    cells[At.Found] = found;
    return isNew && cells[At.Chosen] === 1;
  }

  /**
   * A candidate's rival is the forecast in use. That one's rival is the forecast without a season.
   */
  #choose(value: number, plain: number, reach: number): void {
    const cells = this.#cells;
    const errors = this.#errors;
    const rivals = this.#rivals;
    const chosen = (cells[At.Chosen] | 0) - 1;
    const current = chosen < 0 ? NaN : (this.#candidates[chosen]?.expected ?? NaN);
    const isTrial = cells[At.Turn] <= 0;
    let choice = chosen;
    for (let c = 0; c < CANDIDATES; c++) {
      if (!isTrial && c !== chosen) continue;
      const season = this.#candidates[c];
      season.learn(value, reach);
      if (Number.isNaN(season.expected)) continue;
      const rival = c === chosen || Number.isNaN(current) ? plain : current;
      const trials = ++this.#trials[c];
      const weight = 1 / Math.min(trials, ERROR_POINTS);
      errors[c] += (Math.min(Math.abs(value - season.expected), reach) - errors[c]) * weight;
      rivals[c] += (Math.min(Math.abs(value - rival), reach) - rivals[c]) * weight;
      const share = CLEARLY_BETTER - CHANCE / Math.sqrt(trials);
      if (this.given > 0 || (c !== chosen && errors[c] < share * rivals[c])) choice = c;
      else if (c === choice && rivals[c] < share * errors[c]) choice = -1;
    }
    if (choice === chosen) return;
    cells[At.Chosen] = choice + 1;
    for (const tally of [this.#trials, errors, rivals]) tally.fill(0);
  }

  #periodOf(candidate: number, hasTimes: boolean): number {
    if (!Number.isNaN(this.given)) return candidate === 0 ? this.given : 0;
    const found = this.#cells[At.Found];
    if (candidate === 0) return found;
    if (!hasTimes) return candidate === 1 ? DAYS_IN_WEEK * found : 0;
    return candidate === 1 ? DAY : WEEK;
  }

  #keepPace(time: number, interval: number): void {
    const cells = this.#cells;
    const { width } = this.#fine;
    const isUsual = interval < NEW_PACE * width && width < NEW_PACE * interval;
    const count = (cells[At.Count] = isUsual ? 0 : (cells[At.Count] % INTERVALS) + 1);
    if (count > 0) this.#intervals[count - 1] = interval;
    if (count < INTERVALS) return;
    this.#fine.start(time, usualInterval(this.#intervals));
    cells[At.NextSearch] = FIRST_SEARCH;
    if (width > 0) return;
    this.#coarse.start(
      time,
      this.given ? (CYCLES * this.given) / (COARSE_SLOTS - 2) : COARSE_WIDTH,
    );
  }
}
