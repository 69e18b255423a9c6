// Times our side in whatever runtime loads it. The bundler fills in the two constants.
import { checkedError, time } from "../support/timing.js";
import type { ImagePairs } from "../support/workload.js";
import { allWorkloads } from "../workloads/index.js";

declare const WORKLOAD_NAMES: string[];
declare const IMAGE_PAIRS: ImagePairs | null;

const MILLISECONDS = 400;

const chosen = allWorkloads(IMAGE_PAIRS).filter(({ name }) => WORKLOAD_NAMES.includes(name));
const timings = chosen.map(({ name, prepare }) => {
  const trial = prepare(1);
  checkedError(name, trial);
  return time(trial.run, MILLISECONDS);
});
console.log(JSON.stringify(timings));
