// Statistics of finite values, at least one, in Wasm memory. None of them changes the values.
import { InputError } from "../errors.js";
import type { Column } from "../wasm/columns.js";
import { unitScale } from "../wasm/math.js";
import { withScratch, type Scratch } from "../wasm/scratch.js";
import { GOLDEN_FRACTION } from "./scatter.js";

/** Values this close, relatively, are equal but for rounding. */
export const ROUNDING = 1e-9;

/** σ over the median, and over the mean, of the absolute deviations of Gaussian data. */
export const MAD_TO_SIGMA = 1.4826;
const MEAN_DEVIATION_TO_SIGMA = 1.2533;

/** Iglewicz and Hoaglin's (1993) cut for robust z-scores. */
export const ROBUST_Z_CUT = 3.5;

/** From this many values, a sample narrows the search for a rank. */
const MIN_ROWS_TO_BRACKET = 4096;
const SAMPLE_ROWS_PER_ROOT = 4;
/** A bracket reaches this many standard errors each way, so about one in 2,000 misses. */
const BRACKET_ERRORS = 3.5;

export const Power = { signed: 0, absolute: 1, squared: 2 };

/** The least value that is at least `low`, and the greatest that is at most `high`. */
export function rangeOf(
  scratch: Scratch,
  { pointer, rows }: Column,
  low = -Infinity,
  high = Infinity,
): number[] {
  const out = scratch.reserveF64(2);
  scratch.kernels.rangeWithin(pointer, rows, low, high, out);
  return scratch.readNumbers(out, 2);
}

/** The mean, and the root of the sum of squared deviations over `divisor`. */
export function momentsOf(
  scratch: Scratch,
  column: Column,
  divisor = column.rows,
): { mean: number; deviation: number } {
  const { pointer, rows } = column;
  const [least, most] = rangeOf(scratch, column);
  if (least === most) return { mean: least, deviation: 0 };
  // Scaled, so that sums and squares neither overflow nor vanish.
  const scale = unitScale(Math.max(-least, most));
  const sum = (center: number, power: number): number =>
    scratch.kernels.sumDeviations(pointer, rows, scale, center, power);
  const mean = sum(0, Power.signed) / rows;
  // Far from zero the mean's own rounding would inflate the squares.
  const drift = sum(mean, Power.signed);
  const squares = sum(mean, Power.squared) - (drift * drift) / rows;
  return { mean: mean / scale, deviation: Math.sqrt(squares / divisor) / scale };
}

/** Two values that almost surely enclose the given rank (Floyd and Rivest, 1975). */
function bracket(scratch: Scratch, { pointer, rows }: Column, rank: number): number[] {
  const size = Math.ceil(SAMPLE_ROWS_PER_ROOT * Math.sqrt(rows));
  const sample = scratch.reserveF64(size);
  const heap = scratch.heapF64;
  // Steps of the golden ratio are even on sorted data and in tune with no period.
  for (let i = 0, at = 0; i < size; i++) {
    at += GOLDEN_FRACTION;
    at -= Math.floor(at);
    heap[(sample >>> 3) + i] = heap[(pointer >>> 3) + Math.floor(at * rows)];
  }
  const share = rank / rows;
  const margin = BRACKET_ERRORS * (Math.sqrt(size * share * (1 - share)) + 1);
  const low = Math.floor(share * size - margin);
  const high = Math.ceil(share * size + margin);
  return [
    low < 0 ? -Infinity : scratch.kernels.selectInPlace(sample, size, low),
    high >= size ? Infinity : scratch.kernels.selectInPlace(sample, size, high),
  ];
}

/** The values of ranks `first` and `last`, which are equal or adjacent. */
function selectRanks(scratch: Scratch, column: Column, first: number, last: number): number[] {
  const { kernels } = scratch;
  const everything = [-Infinity, Infinity];
  const pointer = scratch.reserveF64(column.rows);
  const tally = scratch.reserveI32(2);
  let bounds = column.rows < MIN_ROWS_TO_BRACKET ? everything : bracket(scratch, column, first);
  for (; ; bounds = everything) {
    kernels.collectBetween(column.pointer, column.rows, bounds[0], bounds[1], pointer, tally);
    const [under, rows] = scratch.i32(tally, 2);
    if (bounds !== everything && (first < under || last >= under + rows)) continue;
    if (bounds[0] === bounds[1]) return bounds;
    const value = kernels.selectInPlace(pointer, rows, first - under);
    const rest = { pointer: pointer + 8 * (last - under), rows: rows - (last - under) };
    return [value, last === first ? value : rangeOf(scratch, rest)[0]];
  }
}

/** The value that sorting would put at index `rank`. */
export function rankOf(column: Column, rank: number): number {
  return withScratch((scratch) => selectRanks(scratch, column, rank, rank)[0]);
}

/** The least value that `count` of them do not exceed. */
export function leastHolding(scratch: Scratch, column: Column, count: number): number {
  const { pointer, rows } = column;
  if (rows > MIN_ROWS_TO_BRACKET) return rankOf(column, Math.min(count, rows) - 1);
  const mark = scratch.top;
  const copy = scratch.reserveF64(rows);
  scratch.top = mark;
  scratch.heapU8.copyWithin(copy, pointer, pointer + rows * 8);
  return scratch.kernels.selectInPlace(copy, rows, Math.min(count, rows) - 1);
}

/** Interpolates linearly between ranks, from the nearer one, as NumPy does. */
export function quantileOf(column: Column, q: number): number {
  const place = q * (column.rows - 1);
  const rank = Math.floor(place);
  const [a, b] = withScratch((scratch) => selectRanks(scratch, column, rank, Math.ceil(place)));
  const share = place - rank;
  if (b - a === Infinity) return a * (1 - share) + b * share;
  return share < 0.5 ? a + (b - a) * share : b - (b - a) * (1 - share);
}

export function medianOf(column: Column): number {
  return quantileOf(column, 0.5);
}

/** The median absolute deviation from `center`, unscaled. */
export function madOf({ pointer, rows }: Column, center: number): number {
  return withScratch((scratch) => {
    const deviations = scratch.reserveF64(rows);
    scratch.kernels.absoluteDeviations(pointer, rows, center, deviations);
    return checkSpread(medianOf({ pointer: deviations, rows }));
  });
}

/** A spread this small, as between 0.3 and 0.1 + 0.2, is no spread. */
export function roundingAt(value: number): number {
  return Number.EPSILON * Math.abs(value);
}

/** σ from the mean absolute deviation, for values of which over half are equal. */
function fallbackSigmaOf(scratch: Scratch, column: Column, center: number): number {
  const { pointer, rows } = column;
  const [least, most] = rangeOf(scratch, column);
  const scale = unitScale(Math.max(Math.abs(least), Math.abs(most)));
  const sum = scratch.kernels.sumDeviations(pointer, rows, scale, center * scale, Power.absolute);
  const sigma = (MEAN_DEVIATION_TO_SIGMA * sum) / rows / scale;
  return sigma && Math.max(sigma, roundingAt(center));
}

/** A σ that outliers do not inflate. It is 0 only if every value equals `center`. */
export function robustSigmaOf(scratch: Scratch, column: Column, center: number): number {
  const mad = madOf(column, center);
  return mad > roundingAt(center) ? MAD_TO_SIGMA * mad : fallbackSigmaOf(scratch, column, center);
}

export function checkSpread(spread: number): number {
  if (Number.isFinite(spread)) return spread;
  throw new InputError("The spread of the values overflows float64; expected less extreme units.");
}
