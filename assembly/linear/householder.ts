// Reflection k moves the tile's column k into the triangle's diagonal. Its vector is a head, in row
// k of the triangle, and that column of the tile.
import { getF64, setF64, sumLanes } from "../memory";
import { addScaled, mulAdd } from "../vectors";
import { Qr } from "./workspace";

/** Scaled columns peak above 1e-30, so a sum of squares this small is cancellation's debris. */
const NEGLIGIBLE_SQUARES = 1e-200;

/** Given the squares of column k, sets the diagonal and returns the head: 0 if there is nothing to reflect. */
function makeReflection(qr: Qr, k: i32, squares: f64): f64 {
  if (squares < NEGLIGIBLE_SQUARES) return 0.0;
  const diagonal = getF64(qr.triangleRow(k), k);
  const reflected = -copysign(sqrt(diagonal * diagonal + squares), diagonal);
  setF64(qr.triangleRow(k), k, reflected);
  return diagonal - reflected;
}

/**
 * Reflects the triangle's entry (k, j), given the dot product of the tile's columns k and j.
 * Returns the multiple of column k to add to column j.
 */
function reflectEntry(qr: Qr, k: i32, j: i32, head: f64, tileDot: f64): f64 {
  if (head == 0.0) return 0.0;
  const row = qr.triangleRow(k);
  const multiple = (head * getF64(row, j) + tileDot) / (getF64(row, k) * head);
  setF64(row, j, getF64(row, j) + multiple * head);
  return multiple;
}

/** The products of column `u` with columns `a` and `b`. */
function dots(u: usize, a: usize, b: usize, bytes: usize): v128 {
  // prettier-ignore
  let ua = f64x2.splat(0.0), ub = ua, uaOdd = ua, ubOdd = ua;
  const end = u + bytes;
  do {
    const even = v128.load(u);
    const odd = v128.load(u, 16);
    ua = mulAdd(even, v128.load(a), ua);
    ub = mulAdd(even, v128.load(b), ub);
    uaOdd = mulAdd(odd, v128.load(a, 16), uaOdd);
    ubOdd = mulAdd(odd, v128.load(b, 16), ubOdd);
    a += 32;
    b += 32;
  } while ((u += 32) < end);
  return f64x2(sumLanes(f64x2.add(ua, uaOdd)), sumLanes(f64x2.add(ub, ubOdd)));
}

/** Adds multiples of columns `u` and `v` to column `a`. */
function addBoth(a: usize, u: usize, v: usize, ofU: v128, ofV: v128, bytes: usize): void {
  const end = a + bytes;
  do {
    const even = mulAdd(ofU, v128.load(u), v128.load(a));
    const odd = mulAdd(ofU, v128.load(u, 16), v128.load(a, 16));
    v128.store(a, mulAdd(ofV, v128.load(v), even));
    v128.store(a, mulAdd(ofV, v128.load(v, 16), odd), 16);
    u += 32;
    v += 32;
  } while ((a += 32) < end);
}

/**
 * Applies reflections k and k + 1 to columns j to j + 2 in two passes, which share every load.
 * `overlap` is the dot product of the two reflections' columns.
 */
function reflectBlock(
  qr: Qr,
  k: i32,
  j: i32,
  uHead: f64,
  vHead: f64,
  overlap: f64,
  bytes: usize,
): void {
  const u = qr.tileColumn(k);
  const v = qr.tileColumn(k + 1);
  const a = qr.tileColumn(j);
  const b = qr.tileColumn(j + 1);
  const c = qr.tileColumn(j + 2);

  // Take the six dot products.
  let ua = f64x2.splat(0.0),
    ub = ua,
    uc = ua,
    va = ua,
    vb = ua,
    vc = ua;
  let at: usize = 0;
  do {
    const uPair = v128.load(u + at);
    const vPair = v128.load(v + at);
    const aPair = v128.load(a + at);
    ua = mulAdd(uPair, aPair, ua);
    va = mulAdd(vPair, aPair, va);
    const bPair = v128.load(b + at);
    ub = mulAdd(uPair, bPair, ub);
    vb = mulAdd(vPair, bPair, vb);
    const cPair = v128.load(c + at);
    uc = mulAdd(uPair, cPair, uc);
    vc = mulAdd(vPair, cPair, vc);
  } while ((at += 16) < bytes);

  // Turn them into multiples. The second reflection sees what the first will have added.
  const uToA = reflectEntry(qr, k, j, uHead, sumLanes(ua));
  const uToB = reflectEntry(qr, k, j + 1, uHead, sumLanes(ub));
  const uToC = reflectEntry(qr, k, j + 2, uHead, sumLanes(uc));
  va = f64x2.splat(reflectEntry(qr, k + 1, j, vHead, sumLanes(va) + uToA * overlap));
  vb = f64x2.splat(reflectEntry(qr, k + 1, j + 1, vHead, sumLanes(vb) + uToB * overlap));
  vc = f64x2.splat(reflectEntry(qr, k + 1, j + 2, vHead, sumLanes(vc) + uToC * overlap));
  ua = f64x2.splat(uToA);
  ub = f64x2.splat(uToB);
  uc = f64x2.splat(uToC);

  // Add them.
  at = 0;
  do {
    const uPair = v128.load(u + at);
    const vPair = v128.load(v + at);
    v128.store(a + at, mulAdd(va, vPair, mulAdd(ua, uPair, v128.load(a + at))));
    v128.store(b + at, mulAdd(vb, vPair, mulAdd(ub, uPair, v128.load(b + at))));
    v128.store(c + at, mulAdd(vc, vPair, mulAdd(uc, uPair, v128.load(c + at))));
  } while ((at += 16) < bytes);
}

/** Folds `count` rows of the tile into the triangle: a reflection for each column, two at a time. */
export function foldTile(qr: Qr, count: i32): void {
  assert(count > 0 && count % 4 == 0 && count <= qr.tileRows);
  const width = qr.width;
  const bytes = (<usize>count) << 3;
  // The last, of what is left of y, only puts the residuals' length in the diagonal.
  for (let k = 0; k < width; k += 2) {
    const u = qr.tileColumn(k);
    const v = qr.tileColumn(min(k + 1, width - 1));
    let sums = dots(u, u, v, bytes);
    const uHead = makeReflection(qr, k, f64x2.extract_lane(sums, 0));
    if (u == v) return;
    const uToV = reflectEntry(qr, k, k + 1, uHead, f64x2.extract_lane(sums, 1));
    addScaled(v, f64x2.splat(uToV), u, bytes);
    sums = dots(v, v, u, bytes);
    const vHead = makeReflection(qr, k + 1, f64x2.extract_lane(sums, 0));
    const overlap = f64x2.extract_lane(sums, 1);
    let j = k + 2;
    for (; j + 3 <= width; j += 3) reflectBlock(qr, k, j, uHead, vHead, overlap, bytes);
    for (; j < width; j++) {
      const a = qr.tileColumn(j);
      sums = dots(a, u, v, bytes);
      const ofU = reflectEntry(qr, k, j, uHead, f64x2.extract_lane(sums, 0));
      const ofV = reflectEntry(qr, k + 1, j, vHead, f64x2.extract_lane(sums, 1) + ofU * overlap);
      addBoth(a, u, v, f64x2.splat(ofU), f64x2.splat(ofV), bytes);
    }
  }
}
