// How a signal's centre and spread differ between the levels of one category.
import { surpriseOf, valueAt, type Tail } from "../../stats/tail.js";
import { log } from "../../wasm/math.js";
import { FEWEST_LEVEL_ROWS, ORDINARY_Z, type Codes } from "./model.js";

/** A level's spread is this quantile of its deviations, over the same quantile of a normal's. */
const SPREAD = { quantile: 0.9, z: 1.645 };
/** In nats for each row. With many rows any two spreads differ significantly. */
const LEAST_GAIN = 0.05;

/** A signal's present values, ascending, with their rows. */
export interface Ranked {
  readonly sorted: Float64Array;
  readonly order: Int32Array;
}

interface Summary {
  readonly rows: number;
  readonly center: number;
  /** 0 if too few rows differ from the centre. */
  readonly spread: number;
  /** How many rows differ from the centre. Only they tell of the spread. */
  readonly others: number;
}

/** Of ascending values. Those beyond the tail's fences count only if they are the majority. */
export function summarise(sorted: Float64Array, tail: Tail): Summary {
  const [low, high] = [valueAt(tail, -ORDINARY_Z), valueAt(tail, ORDINARY_Z)];
  const rows = sorted.length;
  let [first, last] = [0, rows - 1];
  const middle = sorted[last >> 1];
  if (middle >= low && middle <= high) {
    while (sorted[first] < low) first++;
    while (sorted[last] > high) last--;
  }
  const center = sorted[(first + last) >> 1] / 2 + sorted[(first + last + 1) >> 1] / 2;
  let others = 0;
  for (let i = first; i <= last; i++) if (sorted[i] !== center) others++;
  if (others < 3) return { rows, center, spread: 0, others };
  for (let further = Math.ceil((1 - SPREAD.quantile) * others); further > 0; further--) {
    if (center - sorted[first] > sorted[last] - center) first++;
    else last--;
  }
  const spread = Math.max(center - sorted[first], sorted[last] - center) / SPREAD.z;
  return { rows, center, spread, others };
}

/** Each level's values, in their order, by a counting sort. A level with too few has none. */
export function valuesByLevel(
  { sorted, order }: Ranked,
  { codes, count }: Codes,
): (Float64Array | undefined)[] {
  const ends = new Int32Array(count + 1);
  for (const row of order) ends[codes[row] + 1]++;
  for (let code = 0; code < count; code++) ends[code + 1] += ends[code];
  const grouped = new Float64Array(order.length);
  for (let i = 0; i < order.length; i++) grouped[ends[codes[order[i]]]++] = sorted[i];
  return Array.from({ length: count }, (_, code) => {
    const start = code && ends[code - 1];
    return ends[code] - start < FEWEST_LEVEL_ROWS ? undefined : grouped.subarray(start, ends[code]);
  });
}

/** The Kullback-Leibler divergence between normal distributions whose spreads have this ratio. */
const divergence = (ratio: number): number => (ratio * ratio - 1) / 2 - log(ratio);

/** In a long tail, spreads that are ten times apart may differ only by chance. As surprises they are close. */
function surpriseOfSpread(tail: Tail, spread: number): number {
  const reach = SPREAD.z * spread;
  return Math.min(surpriseOf(tail, tail.center + reach), -surpriseOf(tail, tail.center - reach));
}

/** A category's table of adjustments, and how much likelier it makes the values, less its price. */
export function tryCategory(
  ranked: Ranked,
  category: Codes,
  whole: Summary,
  tail: Tail,
  leastSpread: number,
): { table: Float64Array; gain: number } {
  const levels = valuesByLevel(ranked, category).map((values) => values && summarise(values, tail));
  const spreadOf = (level: Summary): number => Math.max(level.spread || whole.spread, leastSpread);
  const spreads = levels.flatMap((level) => (level ? spreadOf(level) : [])).sort((a, b) => a - b);
  const common = spreads[spreads.length >> 1];
  const price = log(whole.rows);

  const table = new Float64Array(2 * category.count);
  let gain = 0;
  levels.forEach((level, code) => {
    if (!level) return table.set([whole.center, 1 / whole.spread], 2 * code);
    const { rows, center, others } = level;
    // Spreads that differ by chance would scale a later category's effect differently in each level.
    const isOwn = others * (divergence(spreadOf(level) / common) - LEAST_GAIN) > price;
    const spread = isOwn ? spreadOf(level) : common;
    table.set([center, 1 / spread], 2 * code);
    const shift = (center - whole.center) / whole.spread;
    const ratio = surpriseOfSpread(tail, spread) / surpriseOfSpread(tail, whole.spread);
    gain += (rows * shift * shift) / 2 + others * divergence(ratio) - 2 * price;
  });
  return { table, gain };
}
