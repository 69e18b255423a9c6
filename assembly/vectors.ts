// Vectors of float64 that are padded with zeros to `bytes`, a multiple of 32.
import { sumLanes } from "./memory";

/** a · b + c, rounded twice. */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

export function dot(a: usize, b: usize, bytes: usize): f64 {
  let even = f64x2.splat(0.0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += 32) {
    even = f64x2.add(even, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  return sumLanes(f64x2.add(even, odd));
}

export function addMultiple(address: usize, multiple: v128, pair: v128): void {
  v128.store(address, f64x2.add(v128.load(address), f64x2.mul(multiple, pair)));
}

/** target += multiple · source */
export function addScaled(target: usize, multiple: v128, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 32) {
    addMultiple(target + at, multiple, v128.load(source + at));
    addMultiple(target + at + 16, multiple, v128.load(source + at, 16));
  }
}

/** The bytes that `count` values take, with their padding. */
export function paddedBytes(count: i32): usize {
  return (<usize>((count + 3) & ~3)) << 3;
}
