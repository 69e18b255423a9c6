import { isolationForest, localOutlierFactor, ransacRegression } from "inlier";
import type { Pool } from "inlier/pool";
import { draws } from "../support/draws.js";

export interface PoolWork {
  readonly title: string;
  alone(): unknown;
  shared(pool: Pool): Promise<unknown>;
}

const random = draws(1);
const count = (value: number): string => value.toLocaleString("en");

/** A line, with a quarter of the rows far above it. */
function series(rows: number): [Float64Array, Float64Array] {
  const x = new Float64Array(rows).map(() => random.uniform(0, 10));
  return [x, x.map((v, i) => 2 * v + random.normal(0.3) + (i % 4 ? 0 : random.uniform(5, 50)))];
}

/** Each makes enough work for that many threads. */
export const POOL_WORK: Record<string, (threads: number) => PoolWork> = {
  lof(threads) {
    const tables = Array.from({ length: 4 * threads }, () => random.normalMatrix(10_000, 6));
    return {
      title: `${tables.length} LOF fits of 10,000 × 6`,
      alone: () => tables.map((X) => localOutlierFactor(X)),
      shared: (pool) => Promise.all(tables.map((X) => pool.localOutlierFactor(X))),
    };
  },
  forests(threads) {
    const tables = Array.from({ length: 4 * threads }, () => random.normalMatrix(250_000, 8));
    return {
      title: `${tables.length} forests on 250,000 × 8`,
      alone: () => tables.map((X) => isolationForest(X)),
      shared: (pool) => Promise.all(tables.map((X) => pool.isolationForest(X))),
    };
  },
  detect(threads) {
    const forest = isolationForest(random.normalMatrix(10_000, 8));
    const rows = 1_000_000 * threads;
    const X = random.normalMatrix(rows, 8);
    return {
      title: `\`detect\`: a forest on ${count(rows)} × 8`,
      alone: () => forest.detect(X),
      shared: (pool) => pool.detect(forest, X),
    };
  },
  batch(threads) {
    const jobs = Array.from({ length: 10_000 * threads }, () => series(200));
    return {
      title: `\`batch\`: ${count(jobs.length)} RANSAC fits of 200 rows`,
      alone: () => jobs.map(([x, y]) => ({ status: "fulfilled", value: ransacRegression(x, y) })),
      shared: (pool) => pool.batch("ransacRegression", jobs),
    };
  },
};
