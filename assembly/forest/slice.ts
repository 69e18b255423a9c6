// Scores 256 rows at once, with one bit for each row. A tree has few splits, so testing all of them
// on 128 rows an instruction beats walking it. The sums have the same bits as the walk's.
// bindings/detectors/forest/slice-plan.ts writes the plan.
import { columnAt, f64Address, getF64, getI32, setF64 } from "../memory";

const BLOCK_ROWS = 256;
/** A set of rows. Row r is bit r / 32 of byte r % 32. */
const SET_BYTES: usize = 32;
/** A leaf's code has one bit for each level: 1 where its path goes right. */
const LEVELS = 8;
const CODES_BYTES: usize = <usize>LEVELS * SET_BYTES;
const TABLE_BYTES: usize = 8 << LEVELS;
const TREES_PER_PASS = 4;
const PASS_BYTES = <usize>TREES_PER_PASS * CODES_BYTES;
const STEP_BYTES: usize = 12;

/** The splits at the byte offsets that two neighbouring integers give. */
function probe(splits: usize, offsets: usize): v128 {
  const first = v128.load64_zero(splits + load<u32>(offsets));
  return v128.load64_lane(splits + load<u32>(offsets, 4), first, 1);
}

/** Fills `sets` so that set j + 1 holds the rows whose value exceeds the column's j-th split. */
function rankRows(
  values: usize,
  rows: i32,
  splits: usize,
  count: i32,
  ranks: usize,
  sets: usize,
): void {
  // One binary search for each row, all in step. Ranks count bytes of splits.
  memory.fill(ranks, 0, <usize>(4 * BLOCK_ROWS));
  for (let size = count + 1; size > 1; size -= size >> 1) {
    const half = i32x4.splat(8 * (size >> 1));
    const middle = f64Address(splits, (size >> 1) - 1);
    let from = values;
    let at = ranks;
    do {
      const low = f64x2.gt(v128.load(from), inline.always(probe(middle, at)));
      const high = f64x2.gt(v128.load(from, 16), inline.always(probe(middle, at + 8)));
      const isPast = v128.shuffle<i32>(low, high, 0, 2, 4, 6);
      v128.store(at, i32x4.add(v128.load(at), v128.and(isPast, half)));
      at += 16;
    } while ((from += 32) < f64Address(values, rows));
  }

  // Put each row in the set of its rank, and then in all the sets before it.
  memory.fill(sets, 0, <usize>(count + 1) * SET_BYTES);
  for (let row = 0; row < rows; row++) {
    const byte = sets + <usize>getI32(ranks, row) * (SET_BYTES / 8) + <usize>(row & 31);
    store<u8>(byte, (<i32>load<u8>(byte)) | (1 << (row >> 5)));
  }
  let low = i64x2.splat(0);
  let high = low;
  for (let set = sets + <usize>count * SET_BYTES; set > sets; set -= SET_BYTES) {
    v128.store(set, (low = v128.or(low, v128.load(set))));
    v128.store(set, (high = v128.or(high, v128.load(set, 16))), 16);
  }
}

function sendHalf(
  parent: usize,
  exceeding: usize,
  children: usize,
  level: usize,
  half: usize,
): void {
  const arrived = v128.load(parent + half);
  const right = v128.and(arrived, v128.load(exceeding + half));
  v128.store(children + half, v128.xor(arrived, right));
  v128.store(children + half, right, SET_BYTES);
  v128.store(level + half, v128.or(v128.load(level + half), right));
}

/** Sends the rows down one tree, and writes for each level the set of rows that go right there. */
function descend(step: usize, end: usize, sets: usize, arrivals: usize, levels: usize): void {
  for (let at: usize = 0; at < CODES_BYTES; at += 16) v128.store(levels + at, i64x2.splat(0));
  // Breadth first, each split's children are the next two nodes not yet taken.
  for (let children = arrivals + SET_BYTES; step < end; step += STEP_BYTES) {
    const parent = arrivals + load<u32>(step);
    const exceeding = sets + load<u32>(step, 4);
    const level = levels + load<u32>(step, 8);
    inline.always(sendHalf(parent, exceeding, children, level, 0));
    inline.always(sendHalf(parent, exceeding, children, level, 16));
    children += 2 * SET_BYTES;
  }
}

/** One of the three exchanges that transpose 8 × 8 bits (Warren, Hacker's Delight, 7-3). */
function exchange(sets: usize, distance: i32, mask: i8): void {
  const apart = <usize>distance * SET_BYTES;
  const masks = i8x16.splat(mask);
  let at: usize = 0;
  do {
    const a = v128.load(sets + at);
    const b = v128.load(sets + at + apart);
    const swapped = v128.and(v128.xor(i64x2.shr_u(a, distance), b), masks);
    v128.store(sets + at, v128.xor(a, i64x2.shl(swapped, distance)));
    v128.store(sets + at + apart, v128.xor(b, swapped));
  } while ((at = (at + 16 + apart) & ~apart) < PASS_BYTES);
}

/** Adds the path lengths of four trees, from one byte a row for each: its leaf's code. */
function addPaths(codes: usize, tables: usize, rows: i32, sums: usize): void {
  for (let row = 0; row < rows; row++, codes++) {
    let sum = getF64(sums, row);
    sum += load<f64>(f64Address(tables, load<u8>(codes)));
    sum += load<f64>(f64Address(tables, load<u8>(codes, CODES_BYTES)), TABLE_BYTES);
    sum += load<f64>(f64Address(tables, load<u8>(codes, 2 * CODES_BYTES)), 2 * TABLE_BYTES);
    sum += load<f64>(f64Address(tables, load<u8>(codes, 3 * CODES_BYTES)), 3 * TABLE_BYTES);
    setF64(sums, row, sum);
  }
}

export function sliceWorkBytes(splits: i32, cols: i32): usize {
  return PASS_BYTES + <usize>((2 << LEVELS) + splits + cols) * SET_BYTES;
}

/** Each row's path lengths, summed over the trees, whose number is padded to a multiple of four. */
export function sliceForest(
  splits: usize,
  columnStarts: usize,
  steps: usize,
  treeStarts: usize,
  tables: usize,
  trees: i32,
  work: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
): void {
  const codes = work;
  const arrivals = codes + PASS_BYTES;
  const sets = arrivals + <usize>(2 << LEVELS) * SET_BYTES;
  memory.fill(arrivals, 0xff, SET_BYTES);
  memory.fill(out, 0, (<usize>count) << 3);

  for (let start = 0; start < count; start += BLOCK_ROWS) {
    const rows = min(BLOCK_ROWS, count - start);
    for (let c = 0; c < cols; c++) {
      const first = getI32(columnStarts, c);
      const size = getI32(columnStarts, c + 1) - first;
      if (size == 0) continue;
      const values = f64Address(columnAt(data, stride, c), start);
      const own = sets + <usize>(first + c) * SET_BYTES;
      rankRows(values, rows, f64Address(splits, first), size, codes, own);
    }
    for (let tree = 0; tree < trees; tree += TREES_PER_PASS) {
      for (let t = 0; t < TREES_PER_PASS; t++) {
        const from = steps + <usize>getI32(treeStarts, tree + t) * STEP_BYTES;
        const to = steps + <usize>getI32(treeStarts, tree + t + 1) * STEP_BYTES;
        descend(from, to, sets, arrivals, codes + <usize>t * CODES_BYTES);
      }
      inline.always(exchange(codes, 1, 0x55));
      inline.always(exchange(codes, 2, 0x33));
      inline.always(exchange(codes, 4, 0x0f));
      addPaths(codes, tables + <usize>tree * TABLE_BYTES, rows, f64Address(out, start));
    }
  }
}
