import { f64Address, getF64, setF64, sumLanes } from "../memory";
import { addMultiple, addScaled, dot } from "../vectors";
import { Qr } from "./workspace";

/** Scaled columns peak above 1e-30, so a sum of squares this small is cancellation's debris. */
const NEGLIGIBLE_SQUARES = 1e-200;

/**
 * Applies a reflection to one entry of the triangle, given the dot product of the reflector and
 * the tile's column below it. Returns the multiple of the reflector to add to that column.
 */
function reflectEntry(entry: usize, tileDot: f64, head: f64, factor: f64): v128 {
  const multiple = (head * load<f64>(entry) + tileDot) * factor;
  store<f64>(entry, load<f64>(entry) + multiple * head);
  return f64x2.splat(multiple);
}

function reflectOne(v: usize, a: usize, bytes: usize, entry: usize, head: f64, factor: f64): void {
  const multiple = inline.always(reflectEntry(entry, dot(v, a, bytes), head, factor));
  addScaled(a, multiple, v, bytes);
}

/** Four neighbouring columns at once, which share each load of the reflector `v`. */
function reflectFour(
  v: usize,
  a: usize,
  stride: usize,
  bytes: usize,
  entries: usize,
  head: f64,
  factor: f64,
): void {
  const b = a + stride;
  const c = b + stride;
  const d = c + stride;
  let dotA = f64x2.splat(0.0);
  let dotB = dotA;
  let dotC = dotA;
  let dotD = dotA;
  for (let at: usize = 0; at < bytes; at += 16) {
    const reflector = v128.load(v + at);
    dotA = f64x2.add(dotA, f64x2.mul(reflector, v128.load(a + at)));
    dotB = f64x2.add(dotB, f64x2.mul(reflector, v128.load(b + at)));
    dotC = f64x2.add(dotC, f64x2.mul(reflector, v128.load(c + at)));
    dotD = f64x2.add(dotD, f64x2.mul(reflector, v128.load(d + at)));
  }
  const timesA = inline.always(reflectEntry(entries, sumLanes(dotA), head, factor));
  const timesB = inline.always(reflectEntry(entries + 8, sumLanes(dotB), head, factor));
  const timesC = inline.always(reflectEntry(entries + 16, sumLanes(dotC), head, factor));
  const timesD = inline.always(reflectEntry(entries + 24, sumLanes(dotD), head, factor));
  for (let at: usize = 0; at < bytes; at += 16) {
    const reflector = v128.load(v + at);
    addMultiple(a + at, timesA, reflector);
    addMultiple(b + at, timesB, reflector);
    addMultiple(c + at, timesC, reflector);
    addMultiple(d + at, timesD, reflector);
  }
}

/** Folds `count` rows of the tile into the triangle: one Householder reflection for each unknown. */
export function foldTile(qr: Qr, count: i32): void {
  assert(count % 4 == 0 && count <= qr.tileRows);
  const width = qr.width;
  const bytes = (<usize>count) << 3;
  const stride = (<usize>qr.tileRows) << 3;
  for (let k = 0; k < width - 1; k++) {
    // The reflector is (head, the tile's column k). It moves that column into the diagonal.
    const v = qr.tileColumn(k);
    const squares = dot(v, v, bytes);
    if (squares < NEGLIGIBLE_SQUARES) continue;
    const row = qr.triangleRow(k);
    const diagonal = getF64(row, k);
    const reflected = -copysign(sqrt(diagonal * diagonal + squares), diagonal);
    const head = diagonal - reflected;
    const factor = 1.0 / (reflected * head);
    setF64(row, k, reflected);

    // Reflect every later column.
    let j = k + 1;
    for (; j + 4 <= width; j += 4) {
      reflectFour(v, qr.tileColumn(j), stride, bytes, f64Address(row, j), head, factor);
    }
    for (; j < width; j++) reflectOne(v, qr.tileColumn(j), bytes, f64Address(row, j), head, factor);
  }
}
