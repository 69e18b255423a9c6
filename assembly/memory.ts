// Every kernel works on memory that the caller reserved. Matrices are column-major, with `stride`
// bytes between columns. Columns and buffers are 16-byte aligned and padded, so a kernel may read
// and write up to the next multiple of eight values, as long as padding never reaches a result.
// The optimiser inlines all of these accessors.

export function f64Address(array: usize, index: i32): usize {
  return array + ((<usize>index) << 3);
}

export function getF64(array: usize, index: i32): f64 {
  return load<f64>(array + ((<usize>index) << 3));
}

export function setF64(array: usize, index: i32, value: f64): void {
  store<f64>(array + ((<usize>index) << 3), value);
}

export function getI32(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function setI32(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

/** Values `index` and `index + 1`. */
export function getPair(array: usize, index: i32): v128 {
  return v128.load(array + ((<usize>index) << 3));
}

export function setPair(array: usize, index: i32, pair: v128): void {
  v128.store(array + ((<usize>index) << 3), pair);
}

export function setQuartet(array: usize, index: i32, low: v128, high: v128): void {
  v128.store(array + ((<usize>index) << 3), low);
  v128.store(array + ((<usize>index) << 3), high, 16);
}

/** The values at the two indices that start `offset` bytes into a list. */
export function gatherPair(array: usize, list: usize, offset: usize): v128 {
  const low = v128.load64_zero(f64Address(array, load<i32>(list + offset)));
  return v128.load64_lane(f64Address(array, load<i32>(list + offset, 4)), low, 1);
}

/** Value `index` in both lanes. */
export function getSplat(array: usize, index: i32): v128 {
  return v128.load64_splat(array + ((<usize>index) << 3));
}

export function columnAt(data: usize, stride: usize, column: i32): usize {
  return data + stride * <usize>column;
}

export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function addLanes(sums: usize, index: i32, pair: v128): void {
  setF64(sums, index, getF64(sums, index) + sumLanes(pair));
}
