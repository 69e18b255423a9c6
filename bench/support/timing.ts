import { Bench } from "tinybench";
import type { Trial } from "./workload.js";

const MEASURE_MILLISECONDS = 1000;
const WARM_UP_MILLISECONDS = 400;
/** Browsers' clocks are coarse, so quick calls are timed in groups that take about this long. */
const SAMPLE_MILLISECONDS = 2;

/** Milliseconds for one call. */
export interface Timing {
  readonly median: number;
  /** The median absolute deviation, as a share of the median. */
  readonly spread: number;
}

function medianOf(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function summarise(times: readonly number[]): Timing {
  const median = medianOf(times);
  return { median, spread: medianOf(times.map((time) => Math.abs(time - median))) / median };
}

export function time(work: () => unknown, milliseconds = MEASURE_MILLISECONDS): Timing {
  const warmUp = Math.min(milliseconds, WARM_UP_MILLISECONDS);
  let calls = 0;
  for (const start = performance.now(); performance.now() - start < warmUp; calls++) work();
  const group = Math.ceil((calls * SAMPLE_MILLISECONDS) / warmUp);

  const bench = new Bench({ time: milliseconds, iterations: 3, warmup: false, throws: true });
  const repeat = (): void => {
    for (let i = 0; i < group; i++) work();
  };
  const [{ result }] = bench.add("work", repeat, { async: false }).runSync();
  if (result.state !== "completed") throw new Error(`The benchmark ended as ${result.state}.`);
  return { median: result.latency.p50 / group, spread: result.latency.mad / result.latency.p50 };
}

/** Our answer's error. Throws if the answer is wrong, so that its time never counts. */
export function checkedError(name: string, trial: Trial, result = trial.run()): number {
  const error = trial.error(trial.answer(result));
  if (error <= trial.tolerance) return error;
  throw new Error(`${name}: our error is ${error}; expected at most ${trial.tolerance}.`);
}

/** Three significant digits. */
export function rounded(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });
}

export function formatTime(milliseconds: number): string {
  if (milliseconds < 1) return `${rounded(milliseconds * 1000)} µs`;
  return milliseconds < 1000 ? `${rounded(milliseconds)} ms` : `${rounded(milliseconds / 1000)} s`;
}

export function formatTiming({ median, spread }: Timing): string {
  return `${formatTime(median)} ± ${Math.round(100 * spread)}%`;
}
