import type { Random } from "../data/random.js";
import { gatherRows, listAllRows, type Columns } from "../wasm/columns.js";
import type { Scratch } from "../wasm/scratch.js";

/** A copy in random order, so that any prefix is a fair sample, with or without repeated rows. */
export function shuffledRows(
  scratch: Scratch,
  data: Columns,
  keepCopies: boolean,
  random: Random,
): Columns {
  const list = listAllRows(scratch, data.rows);
  let count = data.rows;
  if (!keepCopies) {
    const mark = scratch.top;
    const slots = 1 << (33 - Math.clz32(count));
    const table = scratch.reserveI32(slots);
    count = scratch.kernels.listDistinct(
      data.pointer,
      data.stride,
      data.cols,
      count,
      table,
      slots,
      list,
    );
    scratch.top = mark;
  }
  random.shuffle(scratch.i32(list, count));
  return gatherRows(scratch, data, list, count);
}
