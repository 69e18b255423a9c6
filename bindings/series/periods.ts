// Finds a series' seasons. The periodogram proposes periods, and a period is kept if the changes
// from one part of its cycle to the next recur in every cycle more than chance allows.
import { ROUNDING } from "../stats/summaries.js";
import type { Column } from "../wasm/columns.js";
import { SERIES, type Kernels } from "../wasm/generated/series.js";
import { log } from "../wasm/math.js";
import { withScratch, type Pointer, type Scratch } from "../wasm/scratch.js";
import { partsOfCycle } from "./contexts.js";
import { spectralPeriods } from "./spectral-periods.js";
import type { Timeline } from "./timeline.js";
import { CLEARLY_BETTER } from "./trend.js";

export const DAY = 86_400_000;
export const DAYS_IN_WEEK = 7;
export const WEEK = DAYS_IN_WEEK * DAY;
export const CALENDAR = [DAY / 24, DAY, WEEK, 365.2425 * DAY];

/** With fewer, nothing tells which of the cycles is the odd one. */
export const LEAST_CYCLES = 3;
export const MOST_SEASONS = 2;
/** Each takes out one season, or one trace of a season. */
const MOST_ROUNDS = 5;
const MOST_SLOTS = 32_768;

/** Jumps that this share of the slots make are usual. */
const LARGE_SHARE = 0.1;
/** Few parts show a weak wave, and many a sharp pulse. */
const PARTS = [4, 16, 64, Infinity];
/**
 * In white noise each change shares a row with the next, so it counts for less: most so in few
 * parts.
 */
const independenceOf = (parts: number): number => (parts > PARTS[0] ? 2 / 3 : 1 / 2);
/** The logarithm of the odds against chance, beyond the number of periods that might be tried. */
const LEAST_EVIDENCE = 4;
/** A season that explains less of the variance costs more in noise than it gains. */
const LEAST_SHARE = 0.1;
/**
 * A kth of a train of pulses recurs at a kth of its period. An inner season explains this much
 * more.
 */
const INNER_SHARE = 1.5;
/** A cycle that fits into another up to this many times is part of its shape, not a season. */
const HARMONICS = 3;
/** Periods this close, relatively, may be the same. */
const CLOSE = 0.03;
/** Taking a season out leaves up to this share of its variance. */
const TRACE = 0.002;

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= CLOSE * b;

/** How many times `inner` fits into `outer`, or 0 if that is no whole number. */
function timesInto(inner: number, outer: number): number {
  const times = Math.round(outer / inner);
  return isNear(outer / inner, times) ? times : 0;
}

interface Fold {
  readonly period: number;
  /** The variance that the season explains, and the variance that it leaves. */
  readonly explained: number;
  readonly left: number;
}

/**
 * A week also explains its days, so of the strongest season this takes the inner one that is much
 * of it. Once the day is found, a part of the week that is not whole days must be nearly all of it.
 */
function innermost(strongestFirst: readonly Fold[], found: readonly number[]): Fold {
  const isWhole = ({ period }: Fold): boolean => found.some((day) => timesInto(day, period));
  return strongestFirst.reduce((outer, fold) => {
    const times = timesInto(fold.period, outer.period);
    const parts = isWhole(outer) && !isWhole(fold) ? 2 : Math.min(times, DAYS_IN_WEEK);
    return times > 1 && fold.explained * parts > INNER_SHARE * outer.explained ? fold : outer;
  });
}

/** Periods are in slots. */
class Search {
  readonly #kernels: Kernels;
  readonly #filled: Pointer;
  readonly #sums: Pointer;
  readonly #work: Pointer;
  readonly #variances: Pointer;
  /** A variance, in units of about the usual jump. */
  #negligible = ROUNDING;

  constructor(
    private readonly scratch: Scratch,
    private readonly grid: Pointer,
    private readonly slots: number,
    private readonly likely: readonly number[],
  ) {
    this.#kernels = scratch.use(SERIES);
    this.#filled = scratch.reserveF64(slots);
    this.#sums = scratch.reserveF64(slots + 1);
    this.#work = scratch.reserveF64(2 * slots);
    this.#variances = scratch.reserveF64(2);
    this.#kernels.fillGaps(grid, slots, this.#filled, this.#sums);
  }

  find(most: number): number[] {
    let found: number[] = [];
    for (let round = 0; round < MOST_ROUNDS && found.length < most; round++) {
      const period = this.#next(found);
      if (period === undefined) break;
      // A season that changes leaves traces at its harmonics. Left in, their multiples would recur.
      if (found.some((outer) => timesInto(period, outer))) continue;
      const isOwnSeason = (inner: number): boolean =>
        (timesInto(inner, period) || Infinity) > HARMONICS;
      found = [...found.filter(isOwnSeason), period];
    }
    return found;
  }

  /** The strongest season that is left, which it then takes out of the grid. */
  #next(found: readonly number[]): number | undefined {
    const { scratch, grid, slots } = this;
    const proposed = spectralPeriods(scratch, this.#filled, slots);
    const weeks = found.map((period) => DAYS_IN_WEEK * period);
    const real = this.#real([...this.likely, ...weeks, ...proposed]);
    if (real.length === 0) return undefined;

    const inner = innermost(real, found);
    const period = this.#rounded(inner.period, weeks);
    this.#negligible = Math.max(this.#negligible, TRACE * inner.explained);
    // The running mean in a fold takes a little of the season with it, which a second fold finds.
    const parts = partsOfCycle(period, slots);
    for (let pass = 0; pass < 2; pass++) {
      this.#fold(period, parts);
      this.#kernels.removeCycles(
        grid,
        this.#sums,
        slots,
        period,
        parts,
        Math.round(period),
        this.#work,
      );
      this.#kernels.fillGaps(grid, slots, this.#filled, this.#sums);
    }
    return period;
  }

  /** The candidates that are seasons, the strongest first. */
  #real(candidates: readonly number[]): Fold[] {
    const least = log(this.slots) + LEAST_EVIDENCE;
    return (
      candidates
        .filter((period) => period >= 2 && period * LEAST_CYCLES <= this.slots * (1 + CLOSE))
        .filter((period) => this.#evidence(period) > least)
        // Parts finer than a slot would let 4.8 explain all that 24 does.
        .map((period) => this.#fold(period, Math.round(period)))
        .filter(
          ({ explained, left }) =>
            explained > Math.max(LEAST_SHARE * (explained + left), this.#negligible),
        )
        .sort((a, b) => b.explained - a.explained)
    );
  }

  /** -log of the chance that so much recurs, by Chernoff's bound on the beta distribution. */
  #evidence(period: number): number {
    const sizes = new Set(PARTS.map((parts) => Math.min(parts, Math.floor(period))));
    const evidence = [...sizes].map((parts) => {
      const share = this.#kernels.recurringShare(this.#sums, this.slots, period, parts, this.#work);
      const between = parts - 1;
      const within = Math.floor((this.slots * parts) / period) - 1 - parts;
      const usual = between / (between + within);
      if (!(share > usual)) return 0;
      const left = Math.max(1 - share, Number.EPSILON) / (1 - usual);
      return (-independenceOf(parts) / 2) * (between * log(share / usual) + within * log(left));
    });
    return Math.max(...evidence);
  }

  /**
   * Splits the variance within stretches of `span` slots. Leaves the cycle's profile in `#work`.
   */
  #fold(period: number, parts: number, span = Math.round(period)): Fold {
    const { scratch, grid, slots } = this;
    this.#kernels.foldCycles(
      grid,
      this.#sums,
      slots,
      period,
      parts,
      span,
      this.#work,
      this.#variances,
    );
    const [whole, left] = scratch.readNumbers(this.#variances, 2);
    return { period, explained: whole - left, left };
  }

  /** A likely period or a whole number of slots, unless the estimate fits clearly better. */
  #rounded(period: number, weeks: readonly number[]): number {
    const foldAt = (each: number): Fold =>
      this.#fold(each, partsOfCycle(each, this.slots), Math.round(period));
    const { left, explained } = foldAt(period);
    const fits = (round: number): boolean =>
      isNear(round, period) && CLEARLY_BETTER * foldAt(round).left <= left + ROUNDING * explained;
    return [...this.likely, ...weeks, Math.round(period)].find(fits) ?? period;
  }
}

/**
 * The usual distance between rises of over `height`. A pulse has no one peak in the periodogram.
 */
function pulseSpacing(grid: Float64Array, height: number): number {
  const rises: number[] = [];
  for (let slot = 1; slot < grid.length; slot++)
    if (grid[slot] - grid[slot - 1] > height) rises.push(slot);
  const gaps = Float64Array.from(rises.slice(1), (slot, i) => slot - rises[i]).sort();
  return gaps[gaps.length >> 1] ?? 0;
}

/**
 * Up to `most` periods of a grid whose slots are `width` long, the shortest first. `likely` periods
 * are tried in any case, and returned exactly.
 */
export function periodsOfGrid(
  { pointer, rows }: Column,
  width: number,
  likely: readonly number[],
  most = MOST_SEASONS,
): number[] {
  return withScratch((scratch) => {
    let [first, end] = [0, rows];
    while (first < end && Number.isNaN(scratch.getF64(pointer, first))) first++;
    while (first < end && Number.isNaN(scratch.getF64(pointer, end - 1))) end--;
    const [grid, slots] = [pointer + 8 * first, end - first];
    if (slots < 2 * LEAST_CYCLES) return [];
    const inSlots = likely.map((period) => period / width);
    const kernels = scratch.use(SERIES);
    const tamed = scratch.reserveF64(slots);
    const searchWithin = (jump: number, more: number[] = []): number[] => {
      kernels.tameJumps(grid, slots, jump, tamed);
      return new Search(scratch, tamed, slots, [...inSlots, ...more]).find(most);
    };
    const usual = kernels.largeJump(grid, slots, LARGE_SHARE, 0, tamed);
    const recurring = kernels.largeJump(grid, slots, 0, 2 * LEAST_CYCLES - 1, tamed);
    let found = searchWithin(usual);
    // The spikes themselves may be the season, as with a nightly job.
    if (found.length === 0 && recurring > 2 * usual) {
      found = searchWithin(recurring, [pulseSpacing(scratch.f64(grid, slots), recurring / 2)]);
    }
    return found
      .sort((a, b) => a - b)
      .map((period) => likely[inSlots.indexOf(period)] ?? period * width);
  });
}

/** The first row of the stretch of this length that has the most rows. */
function busiestStretch(times: Float64Array, length: number): number {
  let [best, most] = [0, 0];
  for (let first = 0, end = 0; end < times.length; first++) {
    while (end < times.length && times[end] - times[first] < length) end++;
    if (end - first > most) [best, most] = [first, end - first];
  }
  return best;
}

/** A long series is searched twice: one stretch in full, and then all of it in wider slots. */
export function findPeriods(line: Timeline): number[] {
  const { values, rows, step, span, kernels } = line;
  const search = (first: number, width: number, most: number): number[] =>
    withScratch((scratch) => {
      const grid = scratch.reserveF64(MOST_SLOTS);
      const [from, times] = [values + 8 * first, line.times + 8 * first];
      const slots = kernels.toSlots(from, times, rows - first, width, MOST_SLOTS, grid);
      return periodsOfGrid(
        { pointer: grid, rows: slots },
        width,
        line.hasTimes ? CALENDAR : [],
        most,
      );
    });

  const stretch = MOST_SLOTS * step;
  if (span <= stretch) return search(0, step, MOST_SEASONS);
  const short = search(busiestStretch(line.view(line.times), stretch), step, MOST_SEASONS);
  if (short.length === MOST_SEASONS) return short;
  // Slots of whole cycles leave nothing of a season that is already known.
  const unit = short[0] ?? step;
  const width = unit * Math.ceil(span / MOST_SLOTS / unit);
  return [...short, ...search(0, width, MOST_SEASONS - short.length)];
}
