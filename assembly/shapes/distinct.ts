import { columnAt, getF64, getI32, setI32 } from "../memory";

const MIX: u64 = 0x9e3779b97f4a7c15;

function areEqual(data: usize, stride: usize, cols: i32, a: i32, b: i32): bool {
  for (let c = 0; c < cols; c++) {
    const column = columnAt(data, stride, c);
    if (getF64(column, a) != getF64(column, b)) return false;
  }
  return true;
}

/**
 * Lists the first of each set of equal rows, and returns their number. `table` has `slots` 32-bit
 * entries: a power of two, and more than `count`.
 */
export function listDistinct(
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  table: usize,
  slots: i32,
  rows: usize,
): i32 {
  for (let slot = 0; slot < slots; slot++) setI32(table, slot, -1);
  let found = 0;
  for (let row = 0; row < count; row++) {
    let hash: u64 = 0;
    for (let c = 0; c < cols; c++) {
      // Adding zero turns -0 into 0.
      hash ^= reinterpret<u64>(getF64(columnAt(data, stride, c), row) + 0.0);
      hash = (hash ^ (hash >> 32)) * MIX;
    }
    let slot = (<i32>(hash >> 32)) & (slots - 1);
    while (getI32(table, slot) >= 0 && !areEqual(data, stride, cols, row, getI32(table, slot))) {
      slot = (slot + 1) & (slots - 1);
    }
    if (getI32(table, slot) >= 0) continue;
    setI32(table, slot, row);
    setI32(rows, found++, row);
  }
  return found;
}
