import type { OnProgress } from "../internal.js";

/** Quick work shows nothing. */
const DELAY_MS = 300;
const INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

let nextUpdate = DELAY_MS;
let isShowing = false;

/** Reports one stage of the work on standard error, if that is a terminal. */
export function progress(stage: string): OnProgress | undefined {
  if (!process.stderr.isTTY) return undefined;
  // Not every stage can say how far it is, and the last one must not seem stuck.
  if (isShowing) process.stderr.write(`${CLEAR_LINE}${stage}…`);
  return (done, total) => {
    if (performance.now() < nextUpdate) return;
    nextUpdate = performance.now() + INTERVAL_MS;
    isShowing = true;
    process.stderr.write(`${CLEAR_LINE}${stage} ${Math.floor((100 * done) / total)}%`);
  };
}

export function clearProgress(): void {
  if (isShowing) process.stderr.write(CLEAR_LINE);
  isShowing = false;
}
