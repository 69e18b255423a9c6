// The pool against one thread, beside the most that this machine's cores can give.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { Worker } from "node:worker_threads";
import { isolationForest, localOutlierFactor, median, ransacRegression } from "inlier";
import { createPool } from "inlier/pool";
import { draws } from "./support/draws.js";
import { markdownTable } from "./support/table.js";

const ROUNDS = 5;
const threads = availableParallelism();
const pool = createPool({ threads });
const random = draws(1);

interface Comparison {
  readonly title: string;
  alone(): unknown;
  shared(): Promise<unknown>;
}

/** A line, with a quarter of the rows far above it. */
function series(rows: number): [Float64Array, Float64Array] {
  const x = new Float64Array(rows).map(() => random.uniform(0, 10));
  return [x, x.map((v, i) => 2 * v + random.normal(0.3) + (i % 4 ? 0 : random.uniform(5, 50)))];
}

/** The ceiling: threads that make the same small fit again and again, and exchange nothing. */
function plainThreads(): Comparison {
  const fits = 10_000;
  const code = `
    const { parentPort, workerData } = require("node:worker_threads");
    const { ransacRegression } = require("inlier");
    parentPort.on("message", (count) => {
      for (let i = 0; i < count; i++) ransacRegression(...workerData);
      parentPort.postMessage(count);
    });`;
  const settings = { eval: true, execArgv: [], workerData: series(200) };
  const workers = Array.from({ length: threads }, () => new Worker(code, settings));
  const work = async (worker: Worker, count: number): Promise<void> => {
    worker.postMessage(count);
    await once(worker, "message");
    worker.unref();
  };
  return {
    title: "Ceiling: plain threads that exchange nothing",
    alone: () => work(workers[0], fits * threads),
    shared: async () => void (await Promise.all(workers.map((worker) => work(worker, fits)))),
  };
}

function largeJobs(): Comparison {
  const tables = Array.from({ length: 4 * threads }, () => random.normalMatrix(10_000, 6));
  return {
    title: `${tables.length} LOF fits of 10,000 × 6`,
    alone: () => tables.map((X) => localOutlierFactor(X)),
    shared: () => Promise.all(tables.map((X) => pool.localOutlierFactor(X))),
  };
}

function largeForests(): Comparison {
  const tables = Array.from({ length: 4 * threads }, () => random.normalMatrix(250_000, 8));
  return {
    title: `${tables.length} forests on 250,000 × 8`,
    alone: () => tables.map((X) => isolationForest(X)),
    shared: () => Promise.all(tables.map((X) => pool.isolationForest(X))),
  };
}

function splitRows(): Comparison {
  const forest = isolationForest(random.normalMatrix(10_000, 8));
  const X = random.normalMatrix(2_000_000, 8);
  return {
    title: "`detect`: a forest on 2,000,000 × 8",
    alone: () => forest.detect(X),
    shared: () => pool.detect(forest, X),
  };
}

function smallFits(): Comparison {
  const jobs = Array.from({ length: 50_000 }, () => series(200));
  return {
    title: "`batch`: 50,000 RANSAC fits of 200 rows",
    alone: () => jobs.map(([x, y]) => ({ status: "fulfilled", value: ransacRegression(x, y) })),
    shared: () => pool.batch("ransacRegression", jobs),
  };
}

async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const rows = [];
const [filter = ""] = process.argv.slice(2);
for (const prepare of [plainThreads, largeJobs, largeForests, splitRows, smallFits]) {
  if (prepare !== plainThreads && !prepare.name.includes(filter)) continue;
  const { title, alone, shared } = prepare();
  console.error(title);
  // This also warms both sides up.
  if (!isDeepStrictEqual(await alone(), await shared()))
    throw new Error(`${title}: results differ`);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await time(alone), await time(shared)]);
  const [one, all] = [median(rounds.map(([ms]) => ms)), median(rounds.map(([, ms]) => ms))];
  rows.push({
    Work: title,
    "1 thread, ms": one.toFixed(0),
    [`${threads} threads, ms`]: all.toFixed(0),
    Ratio: (one / all).toFixed(2),
  });
}
console.log(markdownTable(rows));
await pool.close();
