// The pool against one thread, beside plain threads that do the same work and exchange nothing.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { Worker } from "node:worker_threads";
import { createPool } from "inlier/pool";
import { buildChild } from "./support/child.js";
import { markdownTable } from "./support/table.js";
import { POOL_WORK } from "./workloads/pool.js";

/** Each side keeps its quietest, as a shared host lends its cores to others. */
const ROUNDS = 9;
const threads = availableParallelism();
const pool = createPool({ threads });
const script = `./${buildChild("plain-thread")}`;

async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function ask(worker: Worker): Promise<void> {
  worker.postMessage(null);
  await once(worker, "message");
}

const rows = [];
const [filter = ""] = process.argv.slice(2);
for (const [name, prepare] of Object.entries(POOL_WORK)) {
  if (!name.includes(filter)) continue;
  const { title, alone, shared } = prepare(threads);
  const settings = { execArgv: [], workerData: name };
  const workers = Array.from({ length: threads }, () => new Worker(script, settings));
  const sides = [alone, () => shared(pool), () => Promise.all(workers.map(ask))];
  // This also warms every side up.
  if (!isDeepStrictEqual(sides[0](), await sides[1]())) throw new Error(`${title}: results differ`);
  await sides[2]();

  const times: number[][] = sides.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, work] of sides.entries()) times[side].push(await time(work));
  }
  await Promise.all(workers.map((worker) => worker.terminate()));
  const [one, pooled, plain] = times.map((own) => Math.min(...own));
  rows.push({
    Work: title,
    "1 thread, ms": one.toFixed(0),
    "Pool, ms": pooled.toFixed(0),
    Ratio: (one / pooled).toFixed(2),
    "Plain threads' ratio": (one / plain).toFixed(2),
  });
}
console.log(markdownTable(rows));
await pool.close();
