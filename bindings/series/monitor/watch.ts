// A monitor's work on each point. It follows a few signals, and a point is an outlier if it takes
// one of them well past the range that the signal has lately kept to.
import { outwards, type Direction } from "../direction.js";
import type { TakeCells } from "./cells.js";
import { Envelope } from "./envelope.js";
import { Level } from "./level.js";
import { RankedRecent } from "./recent.js";
import { Seasons } from "./seasons.js";
import { Stretches } from "./stretches.js";

/** What a monitor says of one point. */
export interface Reading {
  /** Roughly in standard deviations. 0 while warming up, and `NaN` for a missing value. */
  readonly score: number;
  /** Whether the score exceeds the threshold. */
  readonly outlier: boolean;
  /** True once for each incident, at its first outlier. */
  readonly alert: boolean;
  /** From the points before this one. */
  readonly expected: number;
  /** A value outside these is an outlier. So is one inside that prolongs an unusual stretch. */
  readonly lower: number;
  readonly upper: number;
}

export interface Settings {
  /** 0 for none, or NaN to find one. */
  readonly period: number;
  readonly direction: Direction;
  readonly threshold: number;
}

/** The score at a fence. On Gaussian noise, the errors' fences are about this many σ out. */
export const FENCE_SCORE = 5;
const ERROR_FENCES = { margin: 0.5, youth: 10, record: 1 };
/** An incident is over after this many points with no outlier. */
const CALM_POINTS = 48;
/** A lone wild value enters the means as at most this many fences out. */
const MOST_LONE = 2;
/** While warming up, a value is wild if it is far beyond the inner range of the last few. */
const WARM_UP = { points: 6, ranges: 10 };
/**
 * Differences under these shares of the values, and of the usual jump between them, say nothing.
 */
const ROUNDING = 1e-13;
const LEAST_JUMP = 0.05;

export class Watch {
  /** How many more calm points would end the incident. */
  readonly #unrest: Float64Array;
  readonly #firstPoints: RankedRecent;
  readonly #level: Level;
  readonly #seasons: Seasons;
  readonly #plainErrors: Envelope;
  readonly #seasonalErrors: Envelope;
  readonly #stretches: Stretches;

  constructor(
    take: TakeCells,
    private readonly settings: Settings,
  ) {
    this.#unrest = take(1);
    this.#firstPoints = new RankedRecent(take, WARM_UP.points);
    this.#level = new Level(take, true);
    this.#seasons = new Seasons(take, settings.period);
    this.#plainErrors = new Envelope(take, ERROR_FENCES);
    this.#seasonalErrors = new Envelope(take, ERROR_FENCES);
    this.#stretches = new Stretches(take, settings.direction);
  }

  /** Judges a value, and then learns it. A NaN is only told what was expected. */
  see(value: number, time: number, hasTimes: boolean): Reading {
    const plainErrors = this.#plainErrors;
    if (!plainErrors.isReady) return this.#warmUp(value, time, hasTimes);
    const { direction, threshold } = this.settings;
    const stretches = this.#stretches;
    const unrest = this.#unrest;
    const plain = this.#level.value;
    const season = this.#seasons.look(time, hasTimes);
    const isSeasonal = season !== undefined && this.#seasonalErrors.isReady;
    const errors = isSeasonal ? this.#seasonalErrors : plainErrors;
    const expected = (isSeasonal ? season.expected : plain) + errors.center;
    const least = Math.max(
      ROUNDING * Math.abs(plain),
      LEAST_JUMP * stretches.usualJump,
      Number.MIN_VALUE,
    );
    const above = Math.max(errors.above, least);
    const below = Math.max(errors.below, least);
    const lower = direction === "up" ? -Infinity : expected - below * (threshold / FENCE_SCORE);
    const upper = direction === "down" ? Infinity : expected + above * (threshold / FENCE_SCORE);
    if (Number.isNaN(value)) {
      return { score: NaN, outlier: false, alert: false, expected, lower, upper };
    }

    const clipped = Math.min(
      Math.max(value, expected - MOST_LONE * below),
      expected + MOST_LONE * above,
    );
    const plainReach = Math.max(plainErrors.above, plainErrors.below, least);
    const tamed = unrest[0] === CALM_POINTS ? value : clipped;
    const furthest = Math.max(
      outwards((value - expected) / (value > expected ? above : below), direction),
      stretches.judgeLevel(value, tamed, least),
      stretches.judgeRoughness(clipped, least, 2 * MOST_LONE * plainReach),
      season ? stretches.judgeSeason(value - season.expected, tamed - season.expected, least) : 0,
    );
    const score = Math.min(FENCE_SCORE * furthest, Number.MAX_VALUE);
    const outlier = score > threshold;
    const alert = outlier && unrest[0] <= 0;
    unrest[0] = outlier ? CALM_POINTS : Math.max(unrest[0] - 1, 0);

    this.#level.follow(value, plainReach);
    plainErrors.add(value - plain);
    if (season) this.#seasonalErrors.add(value - season.expected);
    if (this.#seasons.learn(value, time, hasTimes, plain, Math.max(above, below))) {
      this.#seasonalErrors.forget();
      stretches.forgetSeason();
    }
    return { score, outlier, alert, expected, lower, upper };
  }

  /**
   * There are no fences yet, so the last few points say what is wild. It must not set the levels.
   */
  #warmUp(value: number, time: number, hasTimes: boolean): Reading {
    const [level, isMissing] = [this.#level.value, Number.isNaN(value)];
    const expected = Number.isNaN(level) ? value : level;
    if (!isMissing) this.#firstPoints.add(value);
    if (!isMissing && this.#firstPoints.isFull) {
      const { sorted } = this.#firstPoints;
      const [low, high] = [sorted[1], sorted[WARM_UP.points - 2]];
      const reach = WARM_UP.ranges * (high - low);
      const clipped = Math.min(Math.max(value, low - reach), high + reach);
      // Among ties, as in rare counts, every other value would be wild.
      const tamed = reach > 0 ? clipped : value;
      this.#seasons.look(time, hasTimes);
      this.#seasons.learn(value, time, hasTimes, expected, reach);
      this.#stretches.judgeLevel(value, tamed, 0);
      this.#stretches.judgeRoughness(tamed, 0, Infinity);
      this.#level.follow(clipped, Infinity);
      this.#plainErrors.add(value - expected);
    }
    return {
      score: isMissing ? NaN : 0,
      outlier: false,
      alert: false,
      expected,
      lower: -Infinity,
      upper: Infinity,
    };
  }
}
