// Sums of products of columns, and their Cholesky factor. Matrices are square and row-major.
import { addLanes, columnAt, f64Address, getF64, getI32, getPair, setF64 } from "./memory";
import { mulAdd } from "./vectors";

/** Rows are multiplied this many at a time, which keeps them in the cache. */
export const TILE_ROWS = 128;
/** An odd number of cache lines, so that columns do not share cache sets. */
export const TILE_STRIDE: usize = 8 * TILE_ROWS + 64;
/** The nine sums of three columns by three, and the values that feed them, just fit the registers. */
const BLOCK = 3;
const BLOCK_SUMS = memory.data(16 * BLOCK * BLOCK, 16);
/** A block on the diagonal has these places to spare, and keeps its columns' plain sums there. */
const SUM_PLACES = memory.data<i32>([1, 2, 5]);
const SPARE_BYTES = TILE_STRIDE * <usize>(BLOCK - 1);
/** A column depends on earlier ones if they leave less than this share of its squares. */
const DEPENDENT = 1e-12;

export function tileBytes(cols: i32): usize {
  return TILE_STRIDE * <usize>cols + SPARE_BYTES;
}

/** Call this before filling a tile. Garbage in the last block's spare columns could be subnormal, and so slow. */
export function prepareTile(tile: usize, cols: i32): void {
  memory.fill(columnAt(tile, TILE_STRIDE, cols), 0, SPARE_BYTES);
}

function keepSums(row: usize, first: v128, second: v128, third: v128): void {
  v128.store(row, first);
  v128.store(row, second, 16);
  v128.store(row, third, 32);
}

/** Leaves the products of three columns with three others in `BLOCK_SUMS`, each as a pair to add. */
function multiplyBlock(left: usize, right: usize, bytes: usize): void {
  // prettier-ignore
  let ax = f64x2.splat(0.0), ay = ax, az = ax, bx = ax, by = ax, bz = ax, cx = ax, cy = ax, cz = ax;
  const end = left + bytes;
  do {
    const x = v128.load(right);
    const y = v128.load(right, TILE_STRIDE);
    const z = v128.load(right, 2 * TILE_STRIDE);
    const a = v128.load(left);
    ax = mulAdd(a, x, ax);
    ay = mulAdd(a, y, ay);
    az = mulAdd(a, z, az);
    const b = v128.load(left, TILE_STRIDE);
    bx = mulAdd(b, x, bx);
    by = mulAdd(b, y, by);
    bz = mulAdd(b, z, bz);
    const c = v128.load(left, 2 * TILE_STRIDE);
    cx = mulAdd(c, x, cx);
    cy = mulAdd(c, y, cy);
    cz = mulAdd(c, z, cz);
    right += 16;
  } while ((left += 16) < end);
  keepSums(BLOCK_SUMS, ax, ay, az);
  keepSums(BLOCK_SUMS + 48, bx, by, bz);
  keepSums(BLOCK_SUMS + 96, cx, cy, cz);
}

/** The same for three columns with each other. Their plain sums go to `SUM_PLACES`. */
function squareBlock(at: usize, bytes: usize): void {
  // prettier-ignore
  let aa = f64x2.splat(0.0), ba = aa, bb = aa, ca = aa, cb = aa, cc = aa, sa = aa, sb = aa, sc = aa;
  const end = at + bytes;
  do {
    const a = v128.load(at);
    const b = v128.load(at, TILE_STRIDE);
    const c = v128.load(at, 2 * TILE_STRIDE);
    aa = mulAdd(a, a, aa);
    ba = mulAdd(b, a, ba);
    bb = mulAdd(b, b, bb);
    ca = mulAdd(c, a, ca);
    cb = mulAdd(c, b, cb);
    cc = mulAdd(c, c, cc);
    sa = f64x2.add(sa, a);
    sb = f64x2.add(sb, b);
    sc = f64x2.add(sc, c);
  } while ((at += 16) < end);
  keepSums(BLOCK_SUMS, aa, sa, sb);
  keepSums(BLOCK_SUMS + 48, ba, bb, sc);
  keepSums(BLOCK_SUMS + 96, ca, cb, cc);
}

function addBlockSum(sums: usize, index: i32, place: i32): void {
  addLanes(sums, index, getPair(BLOCK_SUMS, 2 * place));
}

/**
 * Adds the tile's first `count` rows to `moments`: the lower triangle of the products of a column of
 * ones and the tile's `cols` columns.
 */
export function addMoments(tile: usize, cols: i32, count: i32, moments: usize): void {
  const bytes = (<usize>((count + 1) & ~1)) << 3;
  setF64(moments, 0, getF64(moments, 0) + <f64>count);
  for (let c = 0; count & 1 && c < cols; c++) setF64(columnAt(tile, TILE_STRIDE, c), count, 0.0);
  for (let i = 0; i < cols; i += BLOCK) {
    const left = columnAt(tile, TILE_STRIDE, i);
    for (let j = 0; j <= i; j += BLOCK) {
      if (j < i) multiplyBlock(left, columnAt(tile, TILE_STRIDE, j), bytes);
      else squareBlock(left, bytes);
      for (let a = 0; a < min(BLOCK, cols - i); a++) {
        const row = f64Address(moments, (1 + i + a) * (cols + 1));
        for (let b = 0; b < min(BLOCK, 1 + i + a - j); b++)
          addBlockSum(row, 1 + j + b, BLOCK * a + b);
        if (j == i) addBlockSum(row, 0, getI32(SUM_PLACES, a));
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
