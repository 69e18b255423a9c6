// Sums of products of columns, and their Cholesky factor. Matrices are square and row-major.
import { columnAt, f64Address, getF64, setF64, setPair, sumLanes } from "./memory";
import { mulAdd } from "./vectors";

/** Rows are multiplied this many at a time, which keeps them in the cache. */
export const TILE_ROWS = 128;
/** An odd number of cache lines, so that columns do not share cache sets. */
export const TILE_STRIDE: usize = 8 * TILE_ROWS + 64;
/** Eight sums and the six values that feed them just fit the registers. */
const BLOCK_ROWS = 2;
const BLOCK_COLS = 4;
const BLOCK_SUMS = memory.data(8 * BLOCK_ROWS * BLOCK_COLS, 16);
/** A column depends on earlier ones if they leave less than this share of its squares. */
const DEPENDENT = 1e-12;

export function tileBytes(cols: i32): usize {
  return TILE_STRIDE * <usize>(cols + BLOCK_COLS - 1);
}

/** Leaves the products of two columns with four others in `BLOCK_SUMS`. */
function multiplyBlock(left: usize, right: usize, bytes: usize): void {
  const zero = f64x2.splat(0.0);
  // prettier-ignore
  let aw = zero, ax = zero, ay = zero, az = zero, bw = zero, bx = zero, by = zero, bz = zero;
  for (const end = left + bytes; left < end; left += 16, right += 16) {
    const a = v128.load(left);
    const b = v128.load(left, TILE_STRIDE);
    const w = v128.load(right);
    const x = v128.load(right, TILE_STRIDE);
    const y = v128.load(right, 2 * TILE_STRIDE);
    const z = v128.load(right, 3 * TILE_STRIDE);
    aw = mulAdd(a, w, aw);
    ax = mulAdd(a, x, ax);
    ay = mulAdd(a, y, ay);
    az = mulAdd(a, z, az);
    bw = mulAdd(b, w, bw);
    bx = mulAdd(b, x, bx);
    by = mulAdd(b, y, by);
    bz = mulAdd(b, z, bz);
  }
  setPair(BLOCK_SUMS, 0, sumEach(aw, ax));
  setPair(BLOCK_SUMS, 2, sumEach(ay, az));
  setPair(BLOCK_SUMS, 4, sumEach(bw, bx));
  setPair(BLOCK_SUMS, 6, sumEach(by, bz));
}

function sumEach(a: v128, b: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
}

function addTo(sums: usize, index: i32, value: f64): void {
  setF64(sums, index, getF64(sums, index) + value);
}

/**
 * Adds the tile's first `count` rows to `moments`: the lower triangle of the products of a column of
 * ones and the tile's `cols` columns.
 */
export function addMoments(tile: usize, cols: i32, count: i32, moments: usize): void {
  const width = cols + 1;
  const bytes = (<usize>((count + 3) & ~3)) << 3;
  addTo(moments, 0, <f64>count);
  for (let c = 0; c < cols; c++) {
    const column = columnAt(tile, TILE_STRIDE, c);
    for (let i = count; i & 3; i++) setF64(column, i, 0.0);
    let even = f64x2.splat(0.0);
    let odd = even;
    for (let at = column; at < column + bytes; at += 32) {
      even = f64x2.add(even, v128.load(at));
      odd = f64x2.add(odd, v128.load(at, 16));
    }
    addTo(moments, (c + 1) * width, sumLanes(f64x2.add(even, odd)));
  }
  // Garbage in the last block's spare columns could be subnormal, and so slow.
  for (let c = cols; c % BLOCK_COLS; c++) memory.fill(columnAt(tile, TILE_STRIDE, c), 0, bytes);
  for (let i = 0; i < cols; i += BLOCK_ROWS) {
    for (let j = 0; j <= i; j += BLOCK_COLS) {
      multiplyBlock(columnAt(tile, TILE_STRIDE, i), columnAt(tile, TILE_STRIDE, j), bytes);
      for (let a = 0; a < min(BLOCK_ROWS, cols - i); a++) {
        const row = f64Address(moments, (1 + i + a) * width + 1 + j);
        for (let b = 0; b < min(BLOCK_COLS, 1 + i + a - j); b++) {
          addTo(row, b, getF64(BLOCK_SUMS, BLOCK_COLS * a + b));
        }
      }
    }
  }
}

/**
 * Writes Cholesky's lower triangle, which may replace that of `products`. Returns `cols`, or else the
 * first column that depends on earlier ones, whose row is then complete but for its diagonal.
 */
export function cholesky(products: usize, cols: i32, lower: usize): i32 {
  for (let a = 0; a < cols; a++) {
    const row = f64Address(lower, a * cols);
    for (let b = 0; b <= a; b++) {
      const other = f64Address(lower, b * cols);
      const entry = getF64(products, a * cols + b);
      let rest = entry;
      for (let k = 0; k < b; k++) rest -= getF64(row, k) * getF64(other, k);
      if (b == a && !(rest > DEPENDENT * entry)) return a;
      setF64(row, b, b == a ? sqrt(rest) : rest / getF64(other, b));
    }
  }
  return cols;
}
