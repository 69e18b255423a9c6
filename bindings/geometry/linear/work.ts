import { LimitError } from "../../errors.js";
import { SEARCH_ROWS_PER_UNKNOWN } from "../../search/trimmed.js";

/** A search refits about this many times to its sample of the rows. */
const REFITS = 20;
/** In rows times squared unknowns: about a minute on noise. */
const MAX_WORK = 2.4e11;

/** Throws if a robust fit could take minutes. Some take `slowness` times as long as most. */
export function checkRobustWork(rows: number, unknowns: number, slowness = 1): void {
  const passed = rows + REFITS * Math.min(rows, SEARCH_ROWS_PER_UNKNOWN * unknowns);
  if (slowness * passed * unknowns * unknowns <= MAX_WORK) return;
  throw new LimitError(
    `A robust fit of ${unknowns} unknowns to ${rows} rows could take minutes. Expected fewer columns or rows.`,
  );
}
