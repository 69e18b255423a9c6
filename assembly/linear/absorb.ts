import { unitScale } from "../scalars";
import { columnAt, f64Address, gatherPair, getF64, getI32, setF64, setQuartet } from "../memory";
import { medianOfThree } from "../core/select";
import { endSums, takeBySums } from "./gram";
import { foldTile } from "./householder";
import { Qr } from "./workspace";

/** Columns are left unscaled while their peak is within this factor of 1. */
const SAFE_MAGNITUDE = 1e30;
/** Sums of products start from the fit of earlier rows, so rows come in blocks. */
const BLOCK_ROWS = 1024;

/**
 * Centres each column on one of its own values. Unlike a mean, that is subtracted exactly from
 * timestamps and map coordinates; the intercept's reflection then finishes the centring.
 */
function chooseOrigins(qr: Qr, data: usize, stride: usize, rows: usize, count: i32): void {
  for (let c = 1; c < qr.width; c++) {
    const column = columnAt(data, stride, c - 1);
    const first = getF64(column, getI32(rows, 0));
    const middle = getF64(column, getI32(rows, count >> 1));
    const last = getF64(column, getI32(rows, count - 1));
    setF64(qr.origins, c, medianOfThree(first, middle, last));
  }
}

/** Writes (value - origin) · √weight for each listed row, and returns the largest magnitude. */
function gatherColumn(qr: Qr, c: i32, source: usize, rows: usize, count: i32): f64 {
  const target = qr.tileColumn(c);
  const rootWeights = qr.rootWeights;
  const origin = getF64(qr.origins, c);
  const origins = f64x2.splat(origin);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  let peaks = f64x2.splat(0.0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const four = rows + <usize>(4 * i);
    const weights = f64Address(rootWeights, i);
    const low = f64x2.mul(
      f64x2.sub(inline.always(gatherPair(source, four, 0)), origins),
      v128.load(weights),
    );
    const high = f64x2.mul(
      f64x2.sub(inline.always(gatherPair(source, four, 8)), origins),
      v128.load(weights, 16),
    );
    peaks = f64x2.pmax(peaks, f64x2.pmax(v128.and(low, magnitude), v128.and(high, magnitude)));
    setQuartet(target, i, low, high);
  }
  let peak = max(f64x2.extract_lane(peaks, 0), f64x2.extract_lane(peaks, 1));
  for (; i < count; i++) {
    const value = (getF64(source, getI32(rows, i)) - origin) * getF64(rootWeights, i);
    setF64(target, i, value);
    peak = max(peak, abs(value));
  }
  return peak;
}

/** Scales a column of the tile, and first that of the triangle if the scale has to change. */
function keepInRange(qr: Qr, c: i32, tilePeak: f64, count: i32): void {
  const peak = max(getF64(qr.peaks, c), tilePeak);
  const wasZero = getF64(qr.peaks, c) == 0.0;
  setF64(qr.peaks, c, peak);
  let scale = getF64(qr.scales, c);
  if (peak > 0.0 && (peak * scale > SAFE_MAGNITUDE || peak * scale < 1.0 / SAFE_MAGNITUDE)) {
    const change = wasZero ? 1.0 : unitScale(peak) / scale;
    for (let r = 0; r <= c; r++) {
      setF64(qr.triangleRow(r), c, getF64(qr.triangleRow(r), c) * change);
    }
    scale = unitScale(peak);
    setF64(qr.scales, c, scale);
  }
  if (scale == 1.0) return;
  const column = qr.tileColumn(c);
  for (let i = 0; i < count; i++) setF64(column, i, getF64(column, i) * scale);
}

function fillTile(
  qr: Qr,
  data: usize,
  stride: usize,
  weights: usize,
  rows: usize,
  count: i32,
): void {
  const rootWeights = qr.rootWeights;
  const ones = f64x2.splat(1.0);
  if (weights) {
    for (let i = 0; i < count; i++) setF64(rootWeights, i, sqrt(getF64(weights, getI32(rows, i))));
  } else {
    for (let i = 0; i < count; i += 4) setQuartet(rootWeights, i, ones, ones);
  }
  if (qr.firstFeature) memory.copy(qr.tile, rootWeights, <usize>(8 * count));
  for (let c = qr.firstFeature; c < qr.width; c++) {
    const source = columnAt(data, stride, c - qr.firstFeature);
    keepInRange(qr, c, gatherColumn(qr, c, source, rows, count), count);
  }
  // Rows of zeros change no fit, and spare the reflections a remainder loop.
  for (let i = count; i & 3; i++) {
    for (let c = 0; c < qr.width; c++) setF64(qr.tileColumn(c), i, 0.0);
  }
}

function reflectRows(
  qr: Qr,
  data: usize,
  stride: usize,
  weights: usize,
  rows: usize,
  count: i32,
): void {
  endSums(qr);
  for (let done = 0; done < count; done += qr.tileRows) {
    const tileCount = min(qr.tileRows, count - done);
    fillTile(qr, data, stride, weights, rows + ((<usize>done) << 2), tileCount);
    foldTile(qr, (tileCount + 3) & ~3);
  }
}

/**
 * Adds the listed rows of `data` (X, then y) to the problem. `weights` is 0 for none. Returns, for
 * tests, whether the last of them went in by sums of products.
 */
export function qrAbsorb(
  workspace: usize,
  data: usize,
  stride: usize,
  weights: usize,
  rows: usize,
  count: i32,
): bool {
  const qr = changetype<Qr>(workspace);
  if (count > 0 && qr.rows == 0.0 && qr.firstFeature) chooseOrigins(qr, data, stride, rows, count);
  for (let done = 0; done < count; done += BLOCK_ROWS) {
    const block = rows + ((<usize>done) << 2);
    const size = min(BLOCK_ROWS, count - done);
    if (weights || !qr.firstFeature || !takeBySums(qr, data, stride, block, size))
      reflectRows(qr, data, stride, weights, block, size);
    qr.rows += <f64>size;
  }
  return qr.isSumming;
}

/** Leaves every row in the triangle, for a caller that reads it in place of solving. */
export function qrFlush(workspace: usize): void {
  endSums(changetype<Qr>(workspace));
}
