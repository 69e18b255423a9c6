import { SORT } from "../wasm/generated/sort.js";
import { withScratch } from "../wasm/scratch.js";

/** The values that are not NaN, ascending. They may be a view of Wasm memory. */
export function sortedValues(values: Float64Array): Float64Array {
  const sorted = values.slice();
  return withScratch((scratch) => {
    const pointer = scratch.push(sorted);
    const count = scratch.use(SORT).sortValues(pointer, sorted.length);
    sorted.set(scratch.f64(pointer, count));
    return sorted.subarray(0, count);
  });
}
