// Least squares on centred matches: the columns x, y, u, v of one copy, where (x, y) maps to (u, v).
// The matrix ends in 1, which is safe there: the centroid of points in view is not on the horizon.
import { f64Address, getF64, getPair, getSplat, setF64, setPair, sumLanes } from "../../memory";
import { mulAdd, presence } from "../../vectors";
import { paddedLength } from "../support/centre";

const UNKNOWNS = 8;
/** The normal equations have the right-hand side as one more row. */
const EQUATION_VALUES = (UNKNOWNS + 1) * UNKNOWNS;
/** An unknown is undetermined if the others leave less than this share of its diagonal. */
const SINGULAR = 1e-13;

/** Solves by LDLᵀ from the lower triangle, leaving the answer in the last row. Returns bᵀx, or NaN. */
function solveEquations(equations: usize): f64 {
  const answer = f64Address(equations, UNKNOWNS * UNKNOWNS);
  let explained = 0.0;
  for (let j = 0; j < UNKNOWNS; j++) {
    // The part of row j above the diagonal is free, and takes L's column j.
    const pivotRow = f64Address(equations, j * UNKNOWNS);
    const floor = SINGULAR * getF64(pivotRow, j);
    let inverse = 0.0;
    for (let i = j; i <= UNKNOWNS; i++) {
      const row = f64Address(equations, i * UNKNOWNS);
      let rest = getF64(row, j);
      for (let k = 0; k < j; k++) rest -= getF64(row, k) * getF64(equations, k * UNKNOWNS + j);
      setF64(row, j, rest);
      if (i == j) {
        if (!(rest > floor)) return NaN;
        inverse = 1.0 / rest;
      } else if (i < UNKNOWNS) {
        setF64(pivotRow, i, rest * inverse);
      } else {
        explained += rest * rest * inverse;
      }
    }
  }
  for (let j = UNKNOWNS - 1; j >= 0; j--) {
    const row = f64Address(equations, j * UNKNOWNS);
    let value = getF64(answer, j) / getF64(row, j);
    for (let i = j + 1; i < UNKNOWNS; i++) value -= getF64(row, i) * getF64(answer, i);
    setF64(answer, j, value);
  }
  return explained;
}

function setEntry(equations: usize, row: i32, column: i32, sum: v128): void {
  setF64(equations, row * UNKNOWNS + column, sumLanes(sum));
}

/**
 * One Gauss-Newton step on the distances in the second image. With `isLinear` the matrix must be
 * zero but for its last entry, and the step is the direct linear fit. Returns the share of the
 * squared error that the step removes, or NaN if the matches determine no homography.
 */
export function stepHomography(
  copy: usize,
  count: i32,
  matrix: usize,
  equations: usize,
  isLinear: bool,
): f64 {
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

  // The last two unknowns are solved for with their signs flipped.
  for (let k = 0; k < EQUATION_VALUES; k += 2) setPair(equations, k, zero);
  for (let k = 0; k < 6; k += 3) {
    setEntry(equations, k, k, aa);
    setEntry(equations, k + 1, k, ab);
    setEntry(equations, k + 1, k + 1, bb);
    setEntry(equations, k + 2, k, ac);
    setEntry(equations, k + 2, k + 1, bc);
    setEntry(equations, k + 2, k + 2, cc);
    setEntry(equations, 6, k, k ? vaa : uaa);
    setEntry(equations, 6, k + 1, k ? vab : uab);
    setEntry(equations, 6, k + 2, k ? vac : uac);
    setEntry(equations, 7, k, k ? vab : uab);
    setEntry(equations, 7, k + 1, k ? vbb : ubb);
    setEntry(equations, 7, k + 2, k ? vbc : ubc);
    setEntry(equations, 8, k, k ? fa : ea);
    setEntry(equations, 8, k + 1, k ? fb : eb);
    setEntry(equations, 8, k + 2, k ? fc : ec);
  }
  setEntry(equations, 6, 6, raa);
  setEntry(equations, 7, 6, rab);
  setEntry(equations, 7, 7, rbb);
  setEntry(equations, 8, 6, ga);
  setEntry(equations, 8, 7, gb);

  const explained = solveEquations(equations);
  for (let k = 0; k < UNKNOWNS; k++) {
    const step = getF64(equations, UNKNOWNS * UNKNOWNS + k);
    setF64(matrix, k, getF64(matrix, k) + (k < 6 ? step : -step));
  }
  return explained == 0.0 ? 0.0 : explained / sumLanes(squares);
}

function applyRow(matrix: usize, first: i32, a: v128, b: v128, c: v128): v128 {
  const row = f64Address(matrix, first);
  return mulAdd(getSplat(row, 0), a, mulAdd(getSplat(row, 1), b, f64x2.mul(getSplat(row, 2), c)));
}
