// Among few inliers, nearly every sample is refused or holds too few rows. Passing over those here
// spares each several calls from JavaScript.
import { getI32, setI32 } from "../../memory";
import { fit } from "./fit";
import { countWithin } from "./residuals";

const SAMPLE = memory.data(16, 16);
const FRAME = memory.data(48, 16);
const MODEL = memory.data(80, 16);

/**
 * Draws samples of `rows` rows just as bindings/search/sampling.ts would, from the four words of
 * generator at `state`. It stops after `most`, or before one whose model may hold `least` of the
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
      if (<f64>countWithin(MODEL, probe, probeStride, probeRows, band) >= least) break;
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
