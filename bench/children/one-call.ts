// In a new process: one-call WORKLOAD SCALE prints the first call's time and peak memory as JSON.
import { readImagePairs } from "../support/data.js";
import { checkedError } from "../support/timing.js";
import { allWorkloads } from "../workloads/index.js";

const [name, scale] = process.argv.slice(2);
const [workload] = allWorkloads(readImagePairs()).filter((candidate) => candidate.name === name);
const trial = workload.prepare(Number(scale));

const before = process.memoryUsage.rss();
const start = performance.now();
const result = trial.run();
const milliseconds = performance.now() - start;
// Wasm memory is held to the end of a call. The recorded maximum would include the parent's.
const bytes = Math.max(0, process.memoryUsage.rss() - before);

checkedError(name, trial, result);
console.log(JSON.stringify({ milliseconds, bytes }));
