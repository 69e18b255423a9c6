// In a worker thread: does one thread's share of some work, on its own data, whenever it is asked.
import { parentPort, workerData } from "node:worker_threads";
import { POOL_WORK } from "../workloads/pool.js";

const { alone } = POOL_WORK[workerData as string](1);
parentPort?.on("message", () => {
  alone();
  parentPort?.postMessage(null);
});
