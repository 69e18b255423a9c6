// Among few inliers, nearly every sample is refused or holds too few rows. Passing over those here
// spares each several calls from JavaScript.
import { f64Address, getI32, getSplat, setI32, sumLanes } from "../../memory";
import { mulAdd, presence } from "../../vectors";
import { fit } from "./fit";
import { countWithin } from "./residuals";

const SAMPLE = memory.data(16, 16);
const FRAME = memory.data(48, 16);
const MODEL = memory.data(80, 16);

/** The gain here is rounded in another way than the search's. */
const ROUNDING = 1.000001;

/** The sum of 1 - (residual / band)² over the rows within the band. */
function gainOf(data: usize, stride: usize, count: i32, band: f64): f64 {
  const zero = f64x2.splat(0.0);
  const one = f64x2.splat(1.0);
  const bands = f64x2.splat(band);
  let gains = zero;
  let i = 0;
  do {
    const from = f64Address(data, i);
    const x = v128.load(from);
    const y = v128.load(from + stride);
    const w = inline.always(applyRow(6, x, y));
    const inverse = f64x2.div(one, f64x2.mul(w, bands));
    const du = f64x2.mul(
      f64x2.sub(inline.always(applyRow(0, x, y)), f64x2.mul(w, v128.load(from + 2 * stride))),
      inverse,
    );
    const dv = f64x2.mul(
      f64x2.sub(inline.always(applyRow(3, x, y)), f64x2.mul(w, v128.load(from + 3 * stride))),
      inverse,
    );
    const most = i + 1 < count ? one : presence(i, count);
    gains = f64x2.add(gains, f64x2.pmax(zero, f64x2.sub(most, mulAdd(du, du, f64x2.mul(dv, dv)))));
  } while ((i += 2) < count);
  return sumLanes(gains);
}

function applyRow(first: i32, x: v128, y: v128): v128 {
  const rest = mulAdd(getSplat(MODEL, first + 1), y, getSplat(MODEL, first + 2));
  return mulAdd(getSplat(MODEL, first), x, rest);
}

/**
 * Draws samples of `rows` rows just as bindings/search/sampling.ts would, from the four words of
 * generator at `state`. It stops after `most`, or before one whose model may gain `least` on the
 * `probeRows` rows at `probe`. Returns how many it passed, and writes after `state` how many gave a model.
 */
export function skipSamples(
  data: usize,
  stride: usize,
  rows: i32,
  probe: usize,
  probeStride: usize,
  probeRows: i32,
  band: f64,
  least: f64,
  most: i32,
  state: usize,
): i32 {
  let a = getI32(state, 0);
  let b = getI32(state, 1);
  let c = getI32(state, 2);
  let counter = getI32(state, 3);
  let fitted = 0;
  let passed = 0;
  for (; passed < most; passed++) {
    let sample = i32x4.splat(-1);
    let size = 0;
    do {
      const next = a + b + counter++;
      a = b ^ (b >>> 9);
      b = c + (c << 3);
      c = rotl(c, 21) + next;
      const row = i32x4.splat(<i32>((<u64>(<u32>next) * <u64>rows) >> 32));
      if (v128.any_true(i32x4.eq(sample, row))) continue;
      sample = v128.shuffle<i32>(sample, row, 1, 2, 3, 4);
      size++;
    } while (size < 4);
    v128.store(SAMPLE, sample);
    if (fit(data, stride, 4, SAMPLE, 4, FRAME, MODEL, false)) {
      const holdsEnough = <f64>countWithin(MODEL, probe, probeStride, probeRows, band) >= least;
      if (holdsEnough && ROUNDING * gainOf(probe, probeStride, probeRows, band) >= least) break;
      fitted++;
    }
    setI32(state, 0, a);
    setI32(state, 1, b);
    setI32(state, 2, c);
    setI32(state, 3, counter);
  }
  setI32(state, 4, fitted);
  return passed;
}
