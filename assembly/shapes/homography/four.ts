// The exact map of four matches. Each vector holds a value of the first image, and then the second's.
import { f64Address, getI32, setF64, setPair } from "../../memory";
import { mulAdd } from "../../vectors";

/** Twice the area of the thinnest triangle that counts, where the matches span about 1. */
const MIN_AREA = 1e-9;

/** A listed row's value in two columns: those of x and u, or of y and v. */
function inBothImages(column: usize, stride: usize, rows: usize, index: i32): v128 {
  const from = f64Address(column, getI32(rows, index));
  return v128.load64_lane(from + 2 * stride, v128.load64_splat(from), 1);
}

/** Twice the signed area of the triangle of the origin, a and b. */
function cross(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f64x2.sub(f64x2.mul(ax, by), f64x2.mul(ay, bx));
}

function first(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0);
}

function second(pair: v128): f64 {
  return f64x2.extract_lane(pair, 1);
}

function largest(a: v128, b: v128, c: v128): v128 {
  return f64x2.pmax(f64x2.abs(a), f64x2.pmax(f64x2.abs(b), f64x2.abs(c)));
}

/** As `unitScale`, for both images. */
function unitScales(magnitudes: v128): v128 {
  const exponents = i64x2.sub(i64x2.splat(2046), i64x2.shr_u(magnitudes, 52));
  return i64x2.shl(i32x4.max_s(exponents, i64x2.splat(1)), 52);
}

/** One bit for each of two triangles: whether it is flipped between the images. */
function flips(a: v128, b: v128): i32 {
  return i64x2.bitmask(v128.xor(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3)));
}

/**
 * Solves through the projective bases, with the last match for the origin. `frame` takes that match
 * and the images' scales, as `fit` reads them. False if three points are collinear.
 */
export function solveFour(
  data: usize,
  stride: usize,
  rows: usize,
  frame: usize,
  matrix: usize,
): bool {
  const ys = data + stride;
  const x = inline.always(inBothImages(data, stride, rows, 3));
  const y = inline.always(inBothImages(ys, stride, rows, 3));
  let ax = f64x2.sub(inline.always(inBothImages(data, stride, rows, 0)), x);
  let ay = f64x2.sub(inline.always(inBothImages(ys, stride, rows, 0)), y);
  let bx = f64x2.sub(inline.always(inBothImages(data, stride, rows, 1)), x);
  let by = f64x2.sub(inline.always(inBothImages(ys, stride, rows, 1)), y);
  let cx = f64x2.sub(inline.always(inBothImages(data, stride, rows, 2)), x);
  let cy = f64x2.sub(inline.always(inBothImages(ys, stride, rows, 2)), y);
  const peaks = f64x2.pmax(largest(ax, bx, cx), largest(ay, by, cy));
  const scales = unitScales(peaks);
  ax = f64x2.mul(ax, scales);
  ay = f64x2.mul(ay, scales);
  bx = f64x2.mul(bx, scales);
  by = f64x2.mul(by, scales);
  cx = f64x2.mul(cx, scales);
  cy = f64x2.mul(cy, scales);
  const ab = cross(ax, ay, bx, by);
  const bc = cross(bx, by, cx, cy);
  const ca = cross(cx, cy, ax, ay);
  const abc = f64x2.add(ab, f64x2.add(bc, ca));

  // Two views of a plane flip all of its triangles or none (Chum, Werner and Matas, 2004). Most
  // samples with a wrong match end here.
  if (popcnt(flips(ab, bc) | (flips(ca, abc) << 2)) & 3) return false;
  const least = f64x2.min(
    f64x2.min(f64x2.abs(ab), f64x2.abs(bc)),
    f64x2.min(f64x2.abs(ca), f64x2.abs(abc)),
  );
  if (!i64x2.all_true(f64x2.gt(least, f64x2.splat(MIN_AREA)))) return false;

  // The sum, over a, b and c, of a weight · its target · the line through the other two.
  const weightA = second(bc) / (first(bc) * second(abc));
  const weightB = second(ca) / (first(ca) * second(abc));
  const weightC = second(ab) / (first(ab) * second(abc));
  const lineA = weightedLine(weightA, bx, by, cx, cy);
  const lineB = weightedLine(weightB, cx, cy, ax, ay);
  const lineC = weightedLine(weightC, ax, ay, bx, by);
  setPair(matrix, 0, combine(lineA, ax, lineB, bx, lineC, cx));
  setPair(matrix, 3, combine(lineA, ay, lineB, by, lineC, cy));
  setPair(matrix, 6, f64x2.add(lineA, f64x2.add(lineB, lineC)));
  for (let k = 2; k < 9; k += 3) setF64(matrix, k, <f64>i32(k == 8));
  setPair(frame, 0, f64x2(first(x), first(y)));
  setPair(frame, 2, f64x2(second(x), second(y)));
  setPair(frame, 4, scales);
  return true;
}

/** The normal of the line through p and q in the first image. */
function weightedLine(weight: f64, px: v128, py: v128, qx: v128, qy: v128): v128 {
  return f64x2(weight * first(f64x2.sub(py, qy)), weight * first(f64x2.sub(qx, px)));
}

/** The sum of three lines, each times a coordinate in the second image. */
function combine(lineA: v128, a: v128, lineB: v128, b: v128, lineC: v128, c: v128): v128 {
  const sum = mulAdd(lineA, f64x2.splat(second(a)), f64x2.mul(lineB, f64x2.splat(second(b))));
  return mulAdd(lineC, f64x2.splat(second(c)), sum);
}
