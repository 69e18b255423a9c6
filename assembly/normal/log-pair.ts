// Two logarithms at once, by the steps of Math.log (Sun's fdlibm), and so with the same bits.
import { log } from "../imports/math";
import { mulAdd } from "../vectors";

const ONE_BITS: i64 = 0x3ff0_0000_0000_0000;
/** The fraction is brought between √½ and √2. */
const ROOT_HALF_BITS: i64 = 0x3fe6_a09e_0000_0000;
const FRACTION_MASK: i64 = 0x000f_ffff_ffff_ffff;
const TWO_TO_52 = 1.0 / f64.EPSILON;
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

function step(w: v128, higher: v128, coefficient: f64): v128 {
  return mulAdd(w, higher, f64x2.splat(coefficient));
}

export function logPair(x: v128): v128 {
  const isNormal = v128.and(
    f64x2.ge(x, f64x2.splat(f64.MIN_NORMAL_VALUE)),
    f64x2.le(x, f64x2.splat(f64.MAX_VALUE)),
  );
  if (!i64x2.all_true(isNormal)) {
    return f64x2(log(f64x2.extract_lane(x, 0)), log(f64x2.extract_lane(x, 1)));
  }
  const bits = i64x2.add(x, i64x2.splat(ONE_BITS - ROOT_HALF_BITS));
  const biased = v128.or(i64x2.shr_u(bits, 52), f64x2.splat(TWO_TO_52));
  const exponent = f64x2.sub(biased, f64x2.splat(TWO_TO_52 + 1023.0));
  const fraction = i64x2.add(
    v128.and(bits, i64x2.splat(FRACTION_MASK)),
    i64x2.splat(ROOT_HALF_BITS),
  );

  const f = f64x2.sub(fraction, f64x2.splat(1.0));
  const halfSquare = f64x2.mul(f64x2.mul(f64x2.splat(0.5), f), f);
  const s = f64x2.div(f, f64x2.add(f64x2.splat(2.0), f));
  const z = f64x2.mul(s, s);
  const w = f64x2.mul(z, z);
  let even = step(w, f64x2.splat(0.15313837699209373), 0.22222198432149784);
  even = step(w, even, 0.3999999999940942);
  let odd = step(w, f64x2.splat(0.14798198605116586), 0.1818357216161805);
  odd = step(w, step(w, odd, 0.2857142874366239), 0.6666666666666735);
  const series = mulAdd(z, odd, f64x2.mul(w, even));
  const low = mulAdd(s, f64x2.add(halfSquare, series), f64x2.mul(exponent, f64x2.splat(LN2_LOW)));
  return mulAdd(exponent, f64x2.splat(LN2_HIGH), f64x2.add(f64x2.sub(low, halfSquare), f));
}
