// Quicksort with no branch on a value, which takes a third of the time of a typed array's own sort.
import { choosePivot, nextScatter, partition } from "../core/select";
import { getSplat, setF64 } from "../memory";

const FEW_VALUES = 12;

/** Sinks each value through all those before it. */
function sortFew(values: usize, low: i32, high: i32): void {
  for (let i = low + 1; i < high; i++) {
    let sinking = getSplat(values, i);
    for (let j = i; j > low; j--) {
      const other = getSplat(values, j - 1);
      setF64(values, j, f64x2.extract_lane(f64x2.pmax(other, sinking), 0));
      sinking = f64x2.pmin(sinking, other);
    }
    setF64(values, low, f64x2.extract_lane(sinking, 0));
  }
}

function sortRange(values: usize, low: i32, high: i32, scatter: u64): void {
  while (high - low > FEW_VALUES) {
    scatter = nextScatter(scatter);
    const pivot = choosePivot(values, low, high, scatter);
    const split = inline.always(partition(values, low, high, pivot, false));
    if (split == low) {
      low = inline.always(partition(values, low, high, pivot, true));
    } else if (split - low < high - split) {
      sortRange(values, low, split, scatter);
      low = split;
    } else {
      sortRange(values, split, high, scatter);
      high = split;
    }
  }
  sortFew(values, low, high);
}

/** Moves the values that are not NaN to the front, ascending, and returns their number. */
export function sortValues(values: usize, count: i32): i32 {
  const present = partition(values, 0, count, Infinity, true);
  sortRange(values, 0, present, <u64>present);
  return present;
}
