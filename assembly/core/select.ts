import { getF64, getPair, setF64, setI32 } from "../memory";

export function medianOfThree(a: f64, b: f64, c: f64): f64 {
  return max(min(a, b), min(max(a, b), c));
}

/** Lomuto's partition without a branch. Returns the index of the first value not moved left. */
export function partition(values: usize, low: i32, high: i32, pivot: f64, orEqual: bool): i32 {
  let split = low;
  for (let i = low; i < high; i++) {
    const value = getF64(values, i);
    setF64(values, i, getF64(values, split));
    setF64(values, split, value);
    split += i32(orEqual ? value <= pivot : value < pivot);
  }
  return split;
}

export function nextScatter(scatter: u64): u64 {
  return scatter * 6364136223846793005 + 1442695040888963407;
}

/** From scattered places, so that sorted and periodic input are no slower than random. */
export function choosePivot(values: usize, low: i32, high: i32, scatter: u64): f64 {
  const third = (high - low) / 3;
  const at = low + <i32>(((scatter >> 32) * <u64>(high - low - 2 * third)) >> 32);
  return medianOfThree(
    getF64(values, at),
    getF64(values, at + third),
    getF64(values, at + 2 * third),
  );
}

/**
 * Quickselect: returns the value of the given rank (from 0), and leaves it at that index with no
 * larger value before it and no smaller one after. The values must not be NaN.
 */
export function selectInPlace(values: usize, count: i32, rank: i32): f64 {
  assert(rank >= 0 && rank < count);
  let low = 0;
  let high = count;
  let scatter: u64 = <u64>count;
  while (high - low > 1) {
    scatter = nextScatter(scatter);
    const pivot = choosePivot(values, low, high, scatter);
    const split = inline.always(partition(values, low, high, pivot, false));
    if (rank < split) {
      high = split;
    } else if (split > low) {
      low = split;
    } else {
      // The pivot is the minimum: peel off all its copies, or ties would never shrink the range.
      low = inline.always(partition(values, low, high, pivot, true));
      if (rank < low) break;
    }
  }
  return getF64(values, rank);
}

/**
 * Copies the values from `low` to `high` to `out`. Writes two counts to `tally`: of the values
 * under `low`, and of those copied.
 */
export function collectBetween(
  values: usize,
  count: i32,
  low: f64,
  high: f64,
  out: usize,
  tally: usize,
): void {
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  let under = i64x2.splat(0);
  let to = out;
  // NaN is neither under nor between, so it pads an odd count.
  const after = getF64(values, count);
  setF64(values, count, NaN);
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(values, i);
    const isUnder = f64x2.lt(pair, lows);
    const kept = i64x2.bitmask(v128.andnot(f64x2.le(pair, highs), isUnder));
    under = i64x2.sub(under, isUnder);
    v128.store64_lane(to, pair, 0);
    to += (kept & 1) << 3;
    v128.store64_lane(to, pair, 1);
    to += (kept & 2) << 2;
  }
  setF64(values, count, after);
  setI32(tally, 0, i32x4.extract_lane(under, 0) + i32x4.extract_lane(under, 2));
  setI32(tally, 1, <i32>((to - out) >> 3));
}
