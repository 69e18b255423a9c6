import type { Random } from "../data/random.js";
import { findDistinct } from "../stats/distinct.js";
import { gatherRows, listAllRows, type Columns } from "../wasm/columns.js";
import { withScratch, type Scratch } from "../wasm/scratch.js";

/** A copy in random order, so that any prefix is a fair sample, with or without repeated rows. */
export function shuffledRows(
  scratch: Scratch,
  data: Columns,
  keepCopies: boolean,
  random: Random,
): Columns {
  const list = listAllRows(scratch, data.rows);
  const count = keepCopies
    ? data.rows
    : withScratch(() => findDistinct({ step: 8, ...data }, list, scratch.reserveI32(data.rows)));
  random.shuffle(scratch.i32(list, count));
  return gatherRows(scratch, data, list, count);
}
