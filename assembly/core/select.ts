import { f64Address, getF64, getI32, setF64, setI32 } from "../memory";
import { larger, smaller } from "../scalars";
import { appendRows } from "./row-lists";

export function medianOfThree(a: f64, b: f64, c: f64): f64 {
  return larger(smaller(a, b), smaller(larger(a, b), c));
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
  // Listing rows takes fewer steps than packing values. The copies never overtake the list.
  const list = out + <usize>(4 * count);
  let end = list;
  let unders = i32x4.splat(0);
  let i = 0;
  do {
    const a = v128.load(f64Address(values, i));
    const b = v128.load(f64Address(values, i), 16);
    let isUnder = v128.shuffle<i32>(f64x2.lt(a, lows), f64x2.lt(b, lows), 0, 2, 4, 6);
    let isLow = v128.shuffle<i32>(f64x2.le(a, highs), f64x2.le(b, highs), 0, 2, 4, 6);
    if (i + 4 > count) {
      const isRow = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - i));
      isUnder = v128.and(isUnder, isRow);
      isLow = v128.and(isLow, isRow);
    }
    unders = i32x4.sub(unders, isUnder);
    end = inline.always(appendRows(end, i, i32x4.bitmask(v128.andnot(isLow, isUnder))));
  } while ((i += 4) < count);
  unders = i32x4.add(unders, v128.shuffle<i32>(unders, unders, 2, 3, 0, 1));
  const under = i32x4.extract_lane(unders, 0) + i32x4.extract_lane(unders, 1);
  const kept = <i32>((end - list) >> 2);
  for (let k = 0; k < kept; k++) setF64(out, k, getF64(values, getI32(list, k)));
  setI32(tally, 0, under);
  setI32(tally, 1, kept);
}
