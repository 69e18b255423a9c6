import { columnAt, f64Address, getF64, getI32, setF64, setI32 } from "../memory";
import { pointAt, Search, TILE_STEP } from "./search";

/** Values are held within this, so that squared distances stay finite. */
const MAX_COORDINATE = 1e150;

/** Copies columns to scaled rows. */
export function scaleRows(
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  scale: f64,
  rows: usize,
): void {
  for (let row = 0; row < count; row++) {
    for (let c = 0; c < cols; c++, rows += 8) {
      // Adding 0 turns -0 into 0, so that equal values have equal bits.
      const value = getF64(columnAt(data, stride, c), row) * scale + 0.0;
      store<f64>(rows, abs(value) > MAX_COORDINATE ? copysign(MAX_COORDINATE, value) : value);
    }
  }
}

function hashRow(row: usize, cols: i32): i32 {
  let hash: u64 = 0;
  for (let c = 0; c < cols; c++) {
    hash ^= load<u64>(f64Address(row, c));
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9;
  }
  return <i32>(hash >> 32);
}

function isSameRow(a: usize, b: usize, cols: i32): bool {
  for (let c = 0; c < cols; c++) if (getF64(a, c) != getF64(b, c)) return false;
  return true;
}

/**
 * Moves the distinct rows to the front and returns their number. Writes how many copies each has,
 * and which of them each row became. `table` holds `slots` integers, a power of two above `count`.
 */
export function mergeCopies(
  rows: usize,
  count: i32,
  cols: i32,
  table: usize,
  slots: i32,
  copies: usize,
  merged: usize,
): i32 {
  memory.fill(table, 0xff, (<usize>slots) << 2);
  let distinct = 0;
  for (let i = 0; i < count; i++) {
    const row = f64Address(rows, i * cols);
    let slot = hashRow(row, cols) & (slots - 1);
    let match = getI32(table, slot);
    while (match >= 0 && !isSameRow(row, f64Address(rows, match * cols), cols)) {
      slot = (slot + 1) & (slots - 1);
      match = getI32(table, slot);
    }
    if (match < 0) {
      match = distinct++;
      setI32(table, slot, match);
      setF64(copies, match, 0.0);
      if (match < i) memory.copy(f64Address(rows, match * cols), row, (<usize>cols) << 3);
    }
    setF64(copies, match, getF64(copies, match) + 1.0);
    setI32(merged, i, match);
  }
  return distinct;
}

export function readPoint(search: Search, point: i32, row: usize): void {
  const from = pointAt(search, point);
  for (let c = 0; c < search.cols; c++) setF64(row, c, load<f64>(from + <usize>c * TILE_STEP));
}

/** Copies the index's points out, as rows. */
export function readPoints(workspace: usize, rows: usize): void {
  const search = changetype<Search>(workspace);
  for (let point = 0; point < search.count; point++) {
    readPoint(search, point, f64Address(rows, point * search.cols));
  }
}
