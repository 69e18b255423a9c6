// Least squares on centred matches: the columns x, y, u, v of one copy, where (x, y) maps to (u, v).
// The matrix ends in 1, which is safe there: the centroid of points in view is not on the horizon.
import { f64Address, getPair, getSplat, setPair, sumLanes } from "../../memory";
import { mulAdd, presence } from "../../vectors";
import { paddedLength } from "../support/centre";
import { BLOCK, CORNER, EIGHTH, ERRORS, SEVENTH, solveInto } from "./equations";

/** Writes values `index` and `index + 1`, each the sum of a vector's lanes. */
function setSums(array: usize, index: i32, a: v128, b: v128): void {
  setPair(array, index, f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3)));
}

/**
 * One Gauss-Newton step on the distances in the second image. With `isLinear` the matrix must be
 * zero but for its last entry, and the step is the direct linear fit. Returns the share of the
 * squared error that the step removes, or NaN if the matches determine no homography.
 */
export function stepHomography(copy: usize, count: i32, matrix: usize, isLinear: bool): f64 {
  const length = paddedLength(count);
  const zero = f64x2.splat(0.0);
  // With p = (a, b, c) = (x, y, 1) / w, the Jacobian's rows are (p, 0, -ua, -ub) and (0, p, -va, -vb).
  // prettier-ignore
  let aa = zero, ab = zero, ac = zero, bb = zero, bc = zero, cc = zero,
    uaa = zero, uab = zero, uac = zero, ubb = zero, ubc = zero,
    vaa = zero, vab = zero, vac = zero, vbb = zero, vbc = zero,
    raa = zero, rab = zero, rbb = zero,
    ea = zero, eb = zero, ec = zero, fa = zero, fb = zero, fc = zero, ga = zero, gb = zero,
    squares = zero;
  const one = f64x2.splat(1.0);
  let i = 0;
  do {
    const x = getPair(copy, i);
    const y = getPair(copy, length + i);
    const seenU = getPair(copy, 2 * length + i);
    const seenV = getPair(copy, 3 * length + i);
    const w = mulAdd(getSplat(matrix, 6), x, mulAdd(getSplat(matrix, 7), y, one));
    const c = f64x2.div(i + 1 < count ? one : presence(i, count), w);
    const a = f64x2.mul(x, c);
    const b = f64x2.mul(y, c);
    let u = applyRow(matrix, 0, a, b, c);
    let v = applyRow(matrix, 3, a, b, c);
    const e = f64x2.sub(seenU, u);
    const f = f64x2.sub(seenV, v);
    if (isLinear) {
      u = seenU;
      v = seenV;
    }
    const r = mulAdd(u, u, f64x2.mul(v, v));
    const g = mulAdd(u, e, f64x2.mul(v, f));
    let product = f64x2.mul(a, a);
    aa = f64x2.add(aa, product);
    uaa = mulAdd(u, product, uaa);
    vaa = mulAdd(v, product, vaa);
    raa = mulAdd(r, product, raa);
    product = f64x2.mul(a, b);
    ab = f64x2.add(ab, product);
    uab = mulAdd(u, product, uab);
    vab = mulAdd(v, product, vab);
    rab = mulAdd(r, product, rab);
    product = f64x2.mul(b, b);
    bb = f64x2.add(bb, product);
    ubb = mulAdd(u, product, ubb);
    vbb = mulAdd(v, product, vbb);
    rbb = mulAdd(r, product, rbb);
    product = f64x2.mul(a, c);
    ac = f64x2.add(ac, product);
    uac = mulAdd(u, product, uac);
    vac = mulAdd(v, product, vac);
    product = f64x2.mul(b, c);
    bc = f64x2.add(bc, product);
    ubc = mulAdd(u, product, ubc);
    vbc = mulAdd(v, product, vbc);
    cc = mulAdd(c, c, cc);
    ea = mulAdd(e, a, ea);
    eb = mulAdd(e, b, eb);
    ec = mulAdd(e, c, ec);
    fa = mulAdd(f, a, fa);
    fb = mulAdd(f, b, fb);
    fc = mulAdd(f, c, fc);
    ga = mulAdd(g, a, ga);
    gb = mulAdd(g, b, gb);
    squares = mulAdd(e, e, mulAdd(f, f, squares));
  } while ((i += 2) < count);

  setSums(BLOCK, 0, aa, ab);
  setSums(BLOCK, 2, bb, ac);
  setSums(BLOCK, 4, bc, cc);
  setSums(SEVENTH, 0, uaa, vaa);
  setSums(SEVENTH, 2, uab, vab);
  setSums(SEVENTH, 4, uac, vac);
  setSums(EIGHTH, 0, uab, vab);
  setSums(EIGHTH, 2, ubb, vbb);
  setSums(EIGHTH, 4, ubc, vbc);
  setSums(ERRORS, 0, ea, fa);
  setSums(ERRORS, 2, eb, fb);
  setSums(ERRORS, 4, ec, fc);
  setSums(CORNER, 0, raa, rab);
  setSums(CORNER, 2, rbb, ga);
  setSums(CORNER, 4, gb, zero);
  const explained = solveInto(matrix);
  return explained == 0.0 ? 0.0 : explained / sumLanes(squares);
}

function applyRow(matrix: usize, first: i32, a: v128, b: v128, c: v128): v128 {
  const row = f64Address(matrix, first);
  return mulAdd(getSplat(row, 0), a, mulAdd(getSplat(row, 1), b, f64x2.mul(getSplat(row, 2), c)));
}
