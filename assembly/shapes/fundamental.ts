// A fundamental matrix is nine numbers, row-major, of rank 2 and at any scale. A match of (x, y) with
// (u, v) fits it if (u, v, 1) F (x, y, 1)ᵀ = 0.
import {
  centreRows,
  descend,
  isLastStep,
  leastEigenvector,
  multiplyColumns,
  startDescent,
} from "../imports/fitting";
import { columnAt, f64Address, getF64, getI32, getPair, getSplat } from "../memory";
import { setF64, setI32, setPair } from "../memory";
import { unitScale } from "../scalars";
import { asDistance, mulAdd, presence } from "../vectors";
import { CENTROID, columnBytes, COPY, MATRIX, SPARE, VECTOR, workBytes } from "./support/work";

const ENTRIES = 9;
const SAMPLE = 7;
/** Where the matches span about 1, an equation that the others reduce to less says nothing new. */
const MIN_PIVOT = 1e-9;
/** The same for many matches, as a gap between the eigenvalues of their squares. */
const MIN_GAP = 1e-14;
/** Steps converge quadratically, so one that removes less than this share leaves nothing to gain. */
const TOLERANCE = 0.05;
/** Of a matrix of about unit length. */
const ROUNDING = 1e-17;
const MAX_NEWTON_STEPS = 20;
/** Keeps a match of the two epipoles, which has no gradient, from dividing by zero. */
const SMALLEST_SQUARE = 1e-300;

export function fitWorkBytes(cols: i32, count: i32): f64 {
  return workBytes(cols + ENTRIES + 1, count);
}

/** Entries `first` and `first + step`, times x and y, plus the entry after. */
function line(matrix: usize, first: i32, step: i32, x: v128, y: v128): v128 {
  const rest = mulAdd(getSplat(matrix, first + step), y, getSplat(matrix, first + 2 * step));
  return mulAdd(getSplat(matrix, first), x, rest);
}

function sumOfSquares(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(mulAdd(a, a, f64x2.mul(b, b)), mulAdd(c, c, f64x2.mul(d, d)));
}

/** Sampson's distance: how far a match must move, in all four coordinates, to first order. */
export function residuals(
  model: usize,
  data: usize,
  stride: usize,
  cols: i32,
  count: i32,
  out: usize,
): void {
  assert(cols == 4);
  for (let i = 0; i < count; i += 2, data += 16) {
    const x = v128.load(data);
    const y = v128.load(data + stride);
    const u = v128.load(data + 2 * stride);
    const v = v128.load(data + 3 * stride);
    const a = inline.always(line(model, 0, 1, x, y));
    const b = inline.always(line(model, 3, 1, x, y));
    const c = inline.always(line(model, 0, 3, u, v));
    const d = inline.always(line(model, 1, 3, u, v));
    const miss = mulAdd(a, u, mulAdd(b, v, inline.always(line(model, 6, 1, x, y))));
    const slope = f64x2.sqrt(inline.always(sumOfSquares(a, b, c, d)));
    setPair(out, i, asDistance(f64x2.div(miss, slope)));
  }
}

/** Writes each entry's cofactor, which is the determinant's derivative by it. Returns the determinant. */
function findCofactors(m: usize, out: usize): f64 {
  for (let i = 0, j = 3, k = 6; i < ENTRIES; j = k, k = i, i += 3) {
    const a = f64Address(m, j);
    const b = f64Address(m, k);
    setF64(out, i, getF64(a, 1) * getF64(b, 2) - getF64(a, 2) * getF64(b, 1));
    setF64(out, i + 1, getF64(a, 2) * getF64(b, 0) - getF64(a, 0) * getF64(b, 2));
    setF64(out, i + 2, getF64(a, 0) * getF64(b, 1) - getF64(a, 1) * getF64(b, 0));
  }
  return (
    getF64(m, 0) * getF64(out, 0) + getF64(m, 1) * getF64(out, 1) + getF64(m, 2) * getF64(out, 2)
  );
}

function dotEntries(a: usize, b: usize): f64 {
  let sum = 0.0;
  for (let k = 0; k < ENTRIES; k++) sum += getF64(a, k) * getF64(b, k);
  return sum;
}

/** out = amount · a + keep · b */
function blend(out: usize, amount: f64, a: usize, keep: f64, b: usize): void {
  for (let k = 0; k < ENTRIES; k++) setF64(out, k, amount * getF64(a, k) + keep * getF64(b, k));
}

/** Rewrites the matrix for matches p such that scale · p + shift · `origin` are those it took before. */
function changeFrame(matrix: usize, scale: f64, shift: f64, origin: usize): void {
  for (let image = 0, step = 1, next = 3; image < 4; image += 2, step = 3, next = 1) {
    const x = shift * getF64(origin, image);
    const y = shift * getF64(origin, image + 1);
    for (let k = 0; k < 3; k++) {
      const at = f64Address(matrix, k * next);
      setF64(at, 2 * step, getF64(at, 0) * x + getF64(at, step) * y + getF64(at, 2 * step));
      setF64(at, 0, getF64(at, 0) * scale);
      setF64(at, step, getF64(at, step) * scale);
    }
  }
}

/**
 * Reduces six equations in eight unknowns, by Gauss-Jordan elimination on each one's largest entry,
 * and writes two matrices that span their solutions. False if the equations are not independent.
 */
function findPencil(equations: usize, pivots: usize, pencil: usize): bool {
  let free = 0xff;
  for (let r = 0; r < 6; r++) {
    const row = f64Address(equations, 8 * r);
    // The low bits of a magnitude make way for its column, so that one maximum finds both.
    let largest: i64 = 0;
    for (let c = 0; c < 8; c++) {
      largest = max(largest, (load<i64>(f64Address(row, c)) & (i64.MAX_VALUE - 7)) | c);
    }
    if (!(reinterpret<f64>(largest) > MIN_PIVOT)) return false;
    const pivot = (<i32>largest) & 7;
    setI32(pivots, r, pivot);
    free &= ~(1 << pivot);
    const inverse = f64x2.splat(-1.0 / getF64(row, pivot));
    const a = f64x2.mul(getPair(row, 0), inverse);
    const b = f64x2.mul(getPair(row, 2), inverse);
    const c = f64x2.mul(getPair(row, 4), inverse);
    const d = f64x2.mul(getPair(row, 6), inverse);
    for (let other = equations; other < f64Address(equations, 48); other += 64) {
      const amount = getSplat(other, pivot);
      setPair(other, 0, mulAdd(amount, a, getPair(other, 0)));
      setPair(other, 2, mulAdd(amount, b, getPair(other, 2)));
      setPair(other, 4, mulAdd(amount, c, getPair(other, 4)));
      setPair(other, 6, mulAdd(amount, d, getPair(other, 6)));
    }
    setPair(row, 0, a);
    setPair(row, 2, b);
    setPair(row, 4, c);
    setPair(row, 6, d);
  }
  for (let k = 0; k < 2 * ENTRIES; k += 2) setPair(pencil, k, f64x2.splat(0.0));
  for (; free != 0; free &= free - 1, pencil = f64Address(pencil, ENTRIES)) {
    setF64(pencil, ctz(free), 1.0);
    for (let r = 0; r < 6; r++) {
      setF64(pencil, getI32(pivots, r), getF64(equations, 8 * r + ctz(free)));
    }
  }
  return true;
}

/** Writes the real roots of x³ + a x² + b x + c, and returns their number. */
function solveCubic(a: f64, b: f64, c: f64, roots: usize): i32 {
  // With x = t − a / 3 it is t³ + p t + q. Newton's method falls to its outermost root from above.
  const shift = a / 3.0;
  const p = b - a * shift;
  const q = c - shift * (b - 2.0 * shift * shift);
  // A third of the exponent gives a cube root that is at most 6% too large.
  const roughRoot = reinterpret<f64>(reinterpret<u64>(abs(q)) / 3 + ((<u64>682) << 52));
  let t = roughRoot + sqrt(max(-p, 0.0));
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    const before = t;
    t = (2.0 * t * t * t + abs(q)) / (3.0 * t * t + p);
    if (!(before - t > 1e-8 * t)) break;
  }
  t = copysign(t, -q);
  const half = sqrt(-0.75 * t * t - p);
  setF64(roots, 0, t - shift);
  setF64(roots, 1, half - 0.5 * t - shift);
  setF64(roots, 2, -half - 0.5 * t - shift);
  return half >= 0.0 ? 3 : 1;
}

/** A sum of three entries, with weights that no ordinary camera motion cancels. */
function mixEntries(row: usize): f64 {
  return getF64(row, 0) + Math.SQRT2 * getF64(row, 1) + Math.PI * getF64(row, 2);
}

/**
 * Points that both cameras face all lie on the same half of their epipolar lines (Chum, Werner and
 * Matas, 2004). Most samples with a wrong match fail this. The first match is the origin.
 */
function isOriented(m: usize, matches: usize, cofactors: usize): bool {
  // Each column of cofactors is the second epipole, times an entry of the first. Any one may be 0.
  findCofactors(m, cofactors);
  const ex = mixEntries(cofactors);
  const ey = mixEntries(f64Address(cofactors, 3));
  const ew = mixEntries(f64Address(cofactors, 6));
  const side = getF64(m, 2) * ey - getF64(m, 5) * ex;
  let flipped = 0;
  for (let r = 0; r < 6; r++) {
    const match = f64Address(matches, 4 * r);
    const a = getF64(m, 0) * getF64(match, 0) + getF64(m, 1) * getF64(match, 1) + getF64(m, 2);
    const b = getF64(m, 3) * getF64(match, 0) + getF64(m, 4) * getF64(match, 1) + getF64(m, 5);
    flipped |= i32(
      side * (a * (ey - ew * getF64(match, 3)) - b * (ex - ew * getF64(match, 2))) < 0.0,
    );
  }
  return flipped == 0;
}

/** A listed row's point in the image whose x is the column at `data`. */
function pointAt(data: usize, stride: usize, rows: usize, index: i32): v128 {
  const from = f64Address(data, getI32(rows, index));
  return v128.load64_lane(from + stride, v128.load64_splat(from), 1);
}

/** The seven-point method. With the first match as the origin of both images, the last entry is 0. */
function solveSeven(data: usize, stride: usize, rows: usize, work: usize, models: usize): i32 {
  const origin = work + CENTROID;
  const matches = work + COPY;
  let peaks = f64x2.splat(0.0);
  for (let image = 0; image < 4; image += 2, data += 2 * stride) {
    const first = pointAt(data, stride, rows, 0);
    setPair(origin, image, first);
    for (let r = 0; r < 6; r++) {
      const point = f64x2.sub(inline.always(pointAt(data, stride, rows, r + 1)), first);
      setPair(matches, 4 * r + image, point);
      peaks = f64x2.pmax(peaks, f64x2.abs(point));
    }
  }
  const scale = unitScale(f64x2.extract_lane(peaks, 0) + f64x2.extract_lane(peaks, 1));
  const equations = work + MATRIX;
  for (let r = 0; r < 6; r++) {
    const row = f64Address(equations, 8 * r);
    const from = f64x2.mul(getPair(matches, 4 * r), f64x2.splat(scale));
    const to = f64x2.mul(getPair(matches, 4 * r + 2), f64x2.splat(scale));
    setPair(matches, 4 * r, from);
    setPair(matches, 4 * r + 2, to);
    const byU = f64x2.mul(from, f64x2.splat(f64x2.extract_lane(to, 0)));
    const byV = f64x2.mul(from, f64x2.splat(f64x2.extract_lane(to, 1)));
    setPair(row, 0, byU);
    setPair(row, 2, v128.shuffle<f64>(to, byV, 0, 2));
    setPair(row, 4, v128.shuffle<f64>(byV, to, 1, 3));
    setPair(row, 6, from);
  }
  let first = work + SPARE;
  let second = f64Address(first, ENTRIES);
  const cofactors = f64Address(second, ENTRIES);
  if (!findPencil(equations, work + VECTOR, first)) return 0;

  // det(x · first + second) = 0, with the two in the order that keeps the roots from infinity.
  let cubic = findCofactors(first, cofactors);
  let square = dotEntries(cofactors, second);
  let constant = findCofactors(second, cofactors);
  let linear = dotEntries(cofactors, first);
  if (abs(cubic) < abs(constant)) {
    // prettier-ignore
    const matrix = first, leading = cubic, next = square;
    first = second;
    second = matrix;
    cubic = constant;
    constant = leading;
    square = linear;
    linear = next;
  }
  const roots = solveCubic(square / cubic, linear / cubic, constant / cubic, work + VECTOR);
  let found = 0;
  for (let k = 0; k < roots; k++) {
    const model = f64Address(models, ENTRIES * found);
    blend(model, getF64(work + VECTOR, k), first, 1.0, second);
    if (!isOriented(model, matches, cofactors)) continue;
    changeFrame(model, scale, -scale, origin);
    found++;
  }
  return found;
}

/** Moves to the nearby matrix of rank 2 and unit length. Leaves the unit normal to those in `normal`. */
function dropRank(matrix: usize, normal: usize): void {
  blend(matrix, 1.0 / sqrt(dotEntries(matrix, matrix)), matrix, 0.0, matrix);
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    const determinant = findCofactors(matrix, normal);
    const inverse = 1.0 / sqrt(dotEntries(normal, normal));
    blend(normal, inverse, normal, 0.0, normal);
    blend(matrix, -determinant * inverse, normal, 1.0, matrix);
    if (!(abs(determinant) > ROUNDING)) break;
  }
}

/** Stores three entries' derivatives. Returns their part along the normal. */
function setDerivatives(
  at: usize,
  bytes: usize,
  normal: usize,
  first: v128,
  second: v128,
  third: v128,
): v128 {
  v128.store(at, first);
  v128.store(at + bytes, second);
  v128.store(at + 2 * bytes, third);
  const rest = mulAdd(second, getSplat(normal, 1), f64x2.mul(third, getSplat(normal, 2)));
  return mulAdd(first, getSplat(normal, 0), rest);
}

/** The derivatives of the signed Sampson distances along the matrices of rank 2, then the distances. */
function linearise(copy: usize, count: i32, model: usize, normal: usize, columns: usize): void {
  const bytes = columnBytes(count);
  for (let i = 0; i < count; i += 2, copy += 16, columns += 16) {
    const x = v128.load(copy);
    const y = v128.load(copy + bytes);
    const u = v128.load(copy + 2 * bytes);
    const v = v128.load(copy + 3 * bytes);
    const a = inline.always(line(model, 0, 1, x, y));
    const b = inline.always(line(model, 3, 1, x, y));
    const c = inline.always(line(model, 0, 3, u, v));
    const d = inline.always(line(model, 1, 3, u, v));
    const squares = f64x2.add(
      inline.always(sumOfSquares(a, b, c, d)),
      f64x2.splat(SMALLEST_SQUARE),
    );
    const weight = f64x2.div(presence(i, count), f64x2.sqrt(squares));
    const miss = mulAdd(a, u, mulAdd(b, v, inline.always(line(model, 6, 1, x, y))));
    const distance = f64x2.mul(miss, weight);
    const back = f64x2.neg(f64x2.mul(distance, weight));
    // The match's first point, moved onto its epipolar line; and the second's move, likewise.
    const nearX = f64x2.mul(mulAdd(back, c, x), weight);
    const nearY = f64x2.mul(mulAdd(back, d, y), weight);
    const moveU = f64x2.mul(f64x2.mul(back, a), weight);
    const moveV = f64x2.mul(f64x2.mul(back, b), weight);
    // prettier-ignore
    const along = f64x2.neg(f64x2.add(f64x2.add(
      inline.always(setDerivatives(columns, bytes, normal,
        mulAdd(u, nearX, f64x2.mul(moveU, x)), mulAdd(u, nearY, f64x2.mul(moveU, y)), mulAdd(u, weight, moveU))),
      inline.always(setDerivatives(columns + 3 * bytes, bytes, normal + 24,
        mulAdd(v, nearX, f64x2.mul(moveV, x)), mulAdd(v, nearY, f64x2.mul(moveV, y)), mulAdd(v, weight, moveV)))),
      inline.always(setDerivatives(columns + 6 * bytes, bytes, normal + 48, nearX, nearY, weight))));
    let at = columns;
    for (let k = 0; k < ENTRIES; k++, at += bytes) {
      v128.store(at, mulAdd(along, getSplat(normal, k), v128.load(at)));
    }
    v128.store(at, distance);
  }
}

/** The eight-point method on centred matches (Hartley, 1997). False if they leave a choice. */
function fitLinear(work: usize, count: i32, columns: usize, model: usize): bool {
  const bytes = columnBytes(count);
  for (let i = 0; i < count; i += 2) {
    for (let k = 0; k < ENTRIES; k++) {
      const from = k % 3 < 2 ? getPair(columnAt(work + COPY, bytes, k % 3), i) : presence(i, count);
      const to = k < 6 ? getPair(columnAt(work + COPY, bytes, 2 + k / 3), i) : f64x2.splat(1.0);
      setPair(columnAt(columns, bytes, k), i, f64x2.mul(from, to));
    }
  }
  multiplyColumns(columns, count, ENTRIES, work + MATRIX);
  return leastEigenvector(work + MATRIX, ENTRIES, model, work + SPARE) > MIN_GAP;
}

/** Least squares on Sampson's distance. Both images share one scale, as they do in that distance. */
export function fit(
  data: usize,
  stride: usize,
  cols: i32,
  rows: usize,
  count: i32,
  work: usize,
  model: usize,
  hasStart: bool,
): i32 {
  if (count == SAMPLE && !hasStart) return solveSeven(data, stride, rows, work, model);
  const columns = columnAt(work + COPY, columnBytes(count), cols);
  const scale = centreRows(data, stride, cols, rows, count, work + COPY, work + CENTROID);
  if (scale == 0.0) return 0;
  if (hasStart) changeFrame(model, 1.0 / scale, 1.0, work + CENTROID);
  else if (!fitLinear(work, count, columns, model)) return 0;

  startDescent(work + SPARE, ENTRIES, TOLERANCE);
  do {
    dropRank(model, work + VECTOR);
    linearise(work + COPY, count, model, work + VECTOR, columns);
  } while (descend(work + SPARE, model, columns, count) && !isLastStep(work + SPARE));
  dropRank(model, work + VECTOR);
  changeFrame(model, scale, -scale, work + CENTROID);
  return 1;
}
