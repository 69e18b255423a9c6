// Records with nothing wrong in them, in the shapes that tempt a model to trust itself too much.
import type { Draws } from "../support/draws.js";
import { sweep, type Family, type Trial } from "./family.js";
import { CLEAN, level, range, repeated } from "./parts.js";
import { trialOfRecords } from "./records.js";

/** One small table has too few rows to show a share of 2%. */
const ROWS_IN_ALL = 600;

const cleanTables = (rows: number, seed: number, makeRow: () => object): Trial =>
  repeated(Math.ceil(ROWS_IN_ALL / rows), () => trialOfRecords(range(rows, makeRow), 0, seed));

function ledgerRow(random: Draws, zeros: number, sigma: number, shared: number): object {
  const size = shared * random.normal(sigma);
  const own = sigma * Math.sqrt(1 - shared ** 2);
  const amount = (): number => Math.round(1e4 * Math.exp(size + random.normal(own)));
  const labels = [2, 3, 5].map((count) => [`one of ${count}`, `level ${level(random, count)}`]);
  return {
    ...range(8, () => (random.uniform() < zeros ? 0 : amount())),
    ...Object.fromEntries(labels),
  };
}

function ledgers(name: string, sizes: number[], falseAlarms: number): Family {
  return {
    name,
    limits: { falseAlarms, misses: 0 },
    points: sweep(
      { zeros: [0.3, 0.8], sigma: [1.5, 2.5], shared: [0, 0.9], rows: sizes },
      ({ zeros, sigma, shared, rows }, random, seed) =>
        cleanTables(rows, seed, () => ledgerRow(random, zeros, sigma, shared)),
    ),
  };
}

export const cleanRecordFamilies: Family[] = [
  ledgers("Clean records: zeros beside amounts of any magnitude", [1000], CLEAN.falseAlarms),
  // A dozen amounts over five orders of magnitude may look just like a few gross errors.
  ledgers("Clean records: such amounts in a small table", [60, 200], 0.12),
  {
    name: "Clean records: orders, most for one quantity",
    // Of fifty orders, five larger ones can pass for errors.
    limits: { falseAlarms: 0.03, misses: 0 },
    points: sweep(
      { piled: [0.5, 0.7, 0.9], rows: [50, 200, 1000] },
      ({ piled, rows }, random, seed) =>
        cleanTables(rows, seed, () => {
          const price = Math.round(3000 * Math.exp(random.normal(0.7))) / 100;
          const quantity = random.uniform() < piled ? 1 : 2 + level(random, 4);
          return { price, quantity, total: price * quantity, shop: `shop ${level(random, 3)}` };
        }),
    ),
  },
  {
    name: "Clean records: a price for each pair of levels",
    limits: CLEAN,
    points: sweep(
      { levels: [3, 5], special: [1, 2], rows: [500, 3000] },
      ({ levels, special, rows }, random, seed) =>
        cleanTables(rows, seed, () => {
          const [product, region] = [level(random, levels), level(random, levels)];
          const offer = product === region && product < special ? 25 : 0;
          const price = 100 + 40 * product + 15 * region - offer + random.normal();
          return { product: `product ${product}`, region: `region ${region}`, price };
        }),
    ),
  },
];
