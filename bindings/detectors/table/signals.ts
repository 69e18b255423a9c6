// Fits a signal: the categories that explain it, one after another, and then the tail of what is left.
import { sortedValues } from "../../stats/sort.js";
import { fitTail, type Side, type Tail } from "../../stats/tail.js";
import { summarise, tryCategory, valuesByLevel, type Ranked } from "./levels.js";
import { misfitOfContexts } from "./misfit.js";
import { MAX_CONTEXTS, type Adjustment, type Codes, type Signal } from "./model.js";

const POLISH_ROUNDS = 3;

/** A tail that is no narrower than `leastSpread`, even if every sampled value is the same. */
export function widenTail({ center, low, high }: Tail, leastSpread: number): Tail {
  const widen = (side: Side): Side => ({ ...side, scale: Math.max(side.scale, leastSpread) });
  return { center, low: widen(low), high: widen(high) };
}

/** Half the step from the median to the next value: rounded values are that much nearer than they look. */
export function resolutionOf(sorted: Float64Array): number {
  const middle = sorted[sorted.length >> 1];
  const steps = [
    middle - sorted[sorted.indexOf(middle) - 1],
    sorted[sorted.lastIndexOf(middle) + 1] - middle,
  ];
  const known = steps.filter((step) => step > 0);
  return known.length > 0 ? Math.min(...known) / 2 : Number.EPSILON;
}

const presentRows = (values: Float64Array): Int32Array =>
  Int32Array.from(values.keys()).filter((row) => !Number.isNaN(values[row]));

function rank(values: Float64Array): Ranked {
  const order = presentRows(values).sort((a, b) => values[a] - values[b]);
  return { order, sorted: Float64Array.from(order, (row) => values[row]) };
}

/**
 * Tukey's median polish. A category's centres were taken before the later ones were known, and are
 * off by a part of their effects. Corrects the shifts, and `values` with them.
 */
function polish(values: Float64Array, contexts: Adjustment[], categories: readonly Codes[]): void {
  const order = presentRows(values);
  const [factors, sorted] = [new Float64Array(values.length), new Float64Array(order.length)];
  for (let round = 0; round < POLISH_ROUNDS; round++) {
    factors.fill(1);
    for (const { category, table } of [...contexts].reverse()) {
      const { codes } = categories[category];
      order.forEach(
        (row, i) => (sorted[i] = values[row] / (factors[row] *= table[2 * codes[row] + 1])),
      );
      const shifts = valuesByLevel({ sorted, order }, categories[category]).map((own) =>
        own ? own.sort()[own.length >> 1] : 0,
      );
      shifts.forEach((shift, code) => (table[2 * code] += shift));
      for (const row of order) values[row] -= shifts[codes[row]] * factors[row];
    }
  }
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
    const sorted = sortedValues(values);
    const tail = widenTail(fitTail(sorted, largestGroup), leastSpread);
    const finish = (): Signal => {
      const used = contexts.map(({ category }) => categories[category]);
      return {
        contexts,
        tail: used.length > 1 ? widenTail(tail, misfitOfContexts(values, used)) : tail,
      };
    };
    if (candidates.length === 0 || contexts.length === MAX_CONTEXTS) return finish();
    const summary = summarise(sorted, tail);
    if (summary.spread === 0) return finish();
    const whole = { ...summary, spread: Math.max(summary.spread, leastSpread) };

    const ranked = rank(values);
    const { order } = ranked;
    const [best] = candidates
      .map((category) => ({
        category,
        ...tryCategory(ranked, categories[category], whole, tail, leastSpread),
      }))
      .filter(({ gain, table }) => gain > 0 && table.every(Number.isFinite))
      .sort((a, b) => b.gain - a.gain);
    if (!best) return finish();
    const { category, table } = best;
    const { codes } = categories[category];
    const factors = Float64Array.from(order, (row) => table[2 * codes[row] + 1]);
    order.forEach((row, i) => (values[row] = (values[row] - table[2 * codes[row]]) * factors[i]));
    leastSpread *= factors.sort()[factors.length >> 1];
    if (contexts.push({ category, table }) > 1) polish(values, contexts, categories);
    candidates = candidates.filter((other) => other !== category);
  }
}
