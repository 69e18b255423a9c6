// Records with categories, booleans, identifiers and missing cells.
import { findOutliers } from "inlier";
import type { Draws } from "../support/draws.js";
import { sweep, type Family, type Trial } from "./family.js";
import { NEARLY_ALL, poisson, range, repeated } from "./parts.js";

export function trialOfRecords(records: object[], planted: number, seed: number): Trial {
  const methods = { findOutliers: () => findOutliers(records, { seed }).outliers };
  return { rows: records.length, planted: range(planted), methods };
}

const SPECIES = [
  { species: "small", mass: 3700, length: 190, island: "north" },
  { species: "middle", mass: 5000, length: 215, island: "south" },
  { species: "large", mass: 7500, length: 250, island: "east" },
];

export function animal(random: Draws, share = random.uniform()): Record<string, unknown> {
  const { species, mass, length, island } = SPECIES[share < 0.6 ? 0 : share < 0.88 ? 1 : 2];
  const size = random.normal();
  const sex = random.uniform() < 0.5;
  return {
    species,
    island,
    sex,
    mass: Math.round(mass * (1 + 0.05 * size + 0.03 * random.normal() + 0.05 * Number(sex))),
    length: length + 4 * size + random.normal(3),
    visits: poisson(random, 1),
  };
}

const MISLABELS: Record<string, (row: number) => object> = {
  "a mass of another species": () => ({ mass: 7500 }),
  "another species' name": () => ({ species: "large", island: "east" }),
  "a misspelt level": (row) => ({ species: `smal${row}` }),
  "an island of another species": () => ({ island: "south" }),
};

function freightFamily(name: string, rows: number, misses: number): Family {
  return {
    name,
    limits: { ...NEARLY_ALL, misses },
    points: sweep(
      { wrong: ["goods", "total"], spread: [0.3, 0.7], times: [0.5, 2] },
      ({ wrong, spread, times }, random, seed) => {
        const amount = (median: number): number => median * Math.exp(random.normal(spread));
        const made = range(rows).map((row) => {
          const slip = (column: string): number => (row === 0 && column === wrong ? times : 1);
          const [price, kg, freight] = [amount(4), amount(5), amount(15)];
          const goods = price * kg * slip("goods");
          return { price, kg, goods, freight, total: (goods + freight) * slip("total") };
        });
        return trialOfRecords(made, 1, seed);
      },
    ),
  };
}

export const recordFamilies: Family[] = [
  {
    name: "Records: a slipped total, where most quantities are equal",
    limits: NEARLY_ALL,
    points: sweep(
      { usual: [1, 40], piled: [0.6, 0.8, 0.9], rows: [200, 1000] },
      ({ usual, piled, rows }, random, seed) => {
        const made = range(rows).map((row) => {
          const price = Math.round(3000 * Math.exp(random.normal(0.7))) / 100;
          const other = usual > 1 ? random.uniform(20, 45) : random.uniform(1.5, 4.2);
          const quantity = random.uniform() < piled ? usual : Math.round(other);
          return { price, quantity, total: price * quantity * (row ? 1 : 100) };
        });
        return trialOfRecords(made, 1, seed);
      },
    ),
  },
  freightFamily("Records: a wrong product or sum, of skewed amounts", 2000, NEARLY_ALL.misses),
  // So few rows may hide a column's skew, and a product needs logarithms of all its terms.
  freightFamily("Records: the same in 200 rows", 200, 0.4),
  {
    name: "New rows: a price of 0, or one under 0",
    limits: { ...NEARLY_ALL, misses: 0.2 },
    points: sweep({ spread: [1, 1.3], rows: [200, 1000] }, ({ spread, rows }, random, seed) => {
      const prices = (): number[] =>
        range(rows, () => Math.round(3000 * Math.exp(random.normal(spread))) / 100);
      const [known, fresh] = [prices(), [0, -1, ...prices()]];
      const methods = { findOutliers: () => findOutliers(known, { seed }).detect(fresh).outliers };
      return { rows: fresh.length, planted: [0, 1], methods };
    }),
  },
  {
    name: "A skewed value times 1,000, in a small table",
    limits: NEARLY_ALL,
    points: sweep({ spread: [0.3, 0.6], rows: [30, 60] }, ({ spread, rows }, random, seed) =>
      repeated(5, () => {
        const made = range(rows, (row) => ({
          age: 30 * Math.exp(random.normal(spread)) * (row ? 1 : 1000),
          other: random.normal(),
        }));
        return trialOfRecords(made, 1, seed);
      }),
    ),
  },
  {
    name: "Records: a cell that contradicts a category",
    limits: NEARLY_ALL,
    points: sweep(
      { fault: Object.keys(MISLABELS), rows: [500, 5000] },
      ({ fault, rows }, random, seed) => {
        const count = Math.ceil(rows / 1000);
        const made = range(rows).map((row) =>
          row < count ? { ...animal(random, 0), ...MISLABELS[fault](row) } : animal(random),
        );
        return trialOfRecords(made, count, seed);
      },
    ),
  },
  {
    name: "Records: missing cells, identifiers and a long tail of levels",
    limits: NEARLY_ALL,
    points: sweep(
      { missing: [0.05, 0.3], rows: [500, 5000] },
      ({ missing, rows }, random, seed) => {
        const made = range(rows).map((row) => {
          const town = `town ${Math.floor(Math.exp(random.uniform(0, 5)))}`;
          const cells = Object.entries({ ...animal(random), town }).filter(
            () => random.uniform() > missing,
          );
          return {
            id: 5000 + 7 * row,
            ...Object.fromEntries(cells),
            ...(row < 3 && { length: 2000 }),
          };
        });
        return trialOfRecords(made, 3, seed);
      },
    ),
  },
];
