// Fits a signal: the categories that explain it, one after another, and then the tail of what is left.
import { fitTail, surpriseOf, valueAt, type Side, type Tail } from "../../stats/tail.js";
import { log } from "../../wasm/math.js";
import { misfitOfContexts } from "./misfit.js";
import {
  FEWEST_LEVEL_ROWS,
  MAX_CONTEXTS,
  ORDINARY_Z,
  type Adjustment,
  type Codes,
  type Signal,
} from "./model.js";

/** A level's spread is this quantile of its deviations, over the same quantile of a normal's. */
const SPREAD = { quantile: 0.9, z: 1.645 };
/** It is raised by this share over √rows, for its own error. */
const SPREAD_MARGIN = 1.5;
/** In nats for each row. With many rows any category is significant, but explains nothing. */
const LEAST_GAIN = 0.05;

interface Summary {
  readonly center: number;
  /** 0 if too few rows differ from the centre. */
  readonly spread: number;
  /** How many rows differ from the centre. Only they tell of the spread. */
  readonly others: number;
}

/** Of ascending values. Those beyond the fences count only if they are the majority. */
function summarise(sorted: Float64Array, [low, high]: readonly number[]): Summary {
  let [first, last] = [0, sorted.length - 1];
  const middle = sorted[last >> 1];
  if (middle >= low && middle <= high) {
    while (sorted[first] < low) first++;
    while (sorted[last] > high) last--;
  }
  const center = sorted[(first + last) >> 1] / 2 + sorted[(first + last + 1) >> 1] / 2;
  let others = 0;
  for (let i = first; i <= last; i++) if (sorted[i] !== center) others++;
  if (others < 3) return { center, spread: 0, others };
  for (let further = Math.ceil((1 - SPREAD.quantile) * others); further > 0; further--) {
    if (center - sorted[first] > sorted[last] - center) first++;
    else last--;
  }
  const spread = Math.max(center - sorted[first], sorted[last] - center) / SPREAD.z;
  return { center, spread, others };
}

/** A spread as a surprise. In a long tail, spreads that are ten times apart may differ only by chance. */
function surpriseOfSpread(tail: Tail, spread: number): number {
  const reach = SPREAD.z * spread;
  return Math.min(surpriseOf(tail, tail.center + reach), -surpriseOf(tail, tail.center - reach));
}

const fencesOf = (tail: Tail): number[] => [valueAt(tail, -ORDINARY_Z), valueAt(tail, ORDINARY_Z)];

/** A category's table of adjustments, and how much likelier it makes the values, less its price. */
function tryCategory(
  sorted: Float64Array,
  order: Int32Array,
  { codes, count }: Codes,
  whole: Summary,
  tail: Tail,
  leastSpread: number,
): { table: Float64Array; gain: number } {
  // A counting sort keeps each level's values in order.
  const ends = new Int32Array(count + 1);
  for (const row of order) ends[codes[row] + 1]++;
  for (let code = 0; code < count; code++) ends[code + 1] += ends[code];
  const grouped = new Float64Array(order.length);
  for (let i = 0; i < order.length; i++) grouped[ends[codes[order[i]]]++] = sorted[i];

  const table = new Float64Array(2 * count);
  const price = 2 * log(order.length);
  const fences = fencesOf(tail);
  let gain = 0;
  for (let code = 0, start = 0; code < count; start = ends[code++]) {
    const rows = ends[code] - start;
    table.set([whole.center, 1 / whole.spread], 2 * code);
    if (rows < FEWEST_LEVEL_ROWS) continue;
    const own = summarise(grouped.subarray(start, ends[code]), fences);
    const spread = Math.max(own.spread || whole.spread, leastSpread);
    table.set([own.center, 1 / (spread * (1 + SPREAD_MARGIN / Math.sqrt(rows)))], 2 * code);
    // The Kullback-Leibler divergence between two normal distributions.
    const shift = (own.center - whole.center) / whole.spread;
    const ratio = surpriseOfSpread(tail, spread) / surpriseOfSpread(tail, whole.spread);
    gain +=
      (rows * shift * shift) / 2 + own.others * ((ratio * ratio - 1) / 2 - log(ratio)) - price;
  }
  return { table, gain };
}

/** A tail that is no narrower than `leastSpread`, even if every sampled value is the same. */
export function widenTail({ center, low, high }: Tail, leastSpread: number): Tail {
  const widen = (side: Side): Side => ({ ...side, scale: Math.max(side.scale, leastSpread) });
  return { center, low: widen(low), high: widen(high) };
}

/**
 * `values` has NaN for a gap, and at least one number. They are adjusted in place. Differences under
 * the positive `resolution` mean nothing, however well a category seems to predict them.
 */
export function fitSignal(
  values: Float64Array,
  categories: readonly Codes[],
  resolution: number,
  largestGroup: number,
): Signal {
  const contexts: Adjustment[] = [];
  for (let candidates = [...categories.keys()], leastSpread = resolution; ;) {
    const sorted = presentValues(values);
    const tail = widenTail(fitTail(sorted, largestGroup), leastSpread);
    const finish = (): Signal => {
      const used = contexts.map(({ category }) => categories[category]);
      return {
        contexts,
        tail: used.length > 1 ? widenTail(tail, misfitOfContexts(values, used)) : tail,
      };
    };
    if (candidates.length === 0 || contexts.length === MAX_CONTEXTS) return finish();
    const summary = summarise(sorted, fencesOf(tail));
    if (summary.spread === 0) return finish();
    const whole = { ...summary, spread: Math.max(summary.spread, leastSpread) };

    const order = Int32Array.from(values.keys())
      .filter((row) => !Number.isNaN(values[row]))
      .sort((a, b) => values[a] - values[b]);
    const [best, ...others] = candidates
      .map((category) => ({
        category,
        ...tryCategory(sorted, order, categories[category], whole, tail, leastSpread),
      }))
      .filter(({ gain, table }) => gain > LEAST_GAIN * order.length && table.every(Number.isFinite))
      .sort((a, b) => b.gain - a.gain);
    if (!best) return finish();
    const { category, table } = best;
    const { codes } = categories[category];
    const factors = Float64Array.from(order, (row) => table[2 * codes[row] + 1]);
    order.forEach((row, i) => (values[row] = (values[row] - table[2 * codes[row]]) * factors[i]));
    leastSpread *= factors.sort()[factors.length >> 1];
    contexts.push({ category, table });
    candidates = others.map((other) => other.category);
  }
}

/** The values that are not NaN, ascending. */
export function presentValues(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  let count = sorted.length;
  while (Number.isNaN(sorted[count - 1])) count--;
  return sorted.subarray(0, count);
}
