import { f64Address, getF64, setF64 } from "../memory";

const MAX_SWEEPS = 30;
/** An entry this much smaller than the two diagonal ones that it joins is rounding. */
const NEGLIGIBLE = 1e-16;

/** Turns two runs of `size` values, each `step` values apart, through an angle. */
function turn(first: usize, second: usize, size: i32, step: i32, cos: f64, sin: f64): void {
  for (let k = 0; k < size * step; k += step) {
    const a = getF64(first, k);
    const b = getF64(second, k);
    setF64(first, k, cos * a - sin * b);
    setF64(second, k, sin * a + cos * b);
  }
}

/**
 * The unit eigenvector of a symmetric matrix's least eigenvalue, by Jacobi's rotations, which
 * overwrite the matrix. Returns the gap to the next eigenvalue as a share of their whole range: near
 * 0, or NaN, if the vector is not determined. `work` has room for another such matrix.
 */
export function leastEigenvector(matrix: usize, size: i32, out: usize, work: usize): f64 {
  const diagonal = size + 1;
  for (let k = 0; k < size * size; k++) setF64(work, k, <f64>i32(k % diagonal == 0));
  for (let sweep = 0, isSettled = false; !isSettled && sweep < MAX_SWEEPS; sweep++) {
    isSettled = true;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const pp = getF64(matrix, p * diagonal);
        const qq = getF64(matrix, q * diagonal);
        const pq = getF64(matrix, p * size + q);
        if (!(abs(pq) > NEGLIGIBLE * (abs(pp) + abs(qq)))) continue;
        isSettled = false;
        const half = 0.5 * (qq - pp);
        const tan = pq / (half + copysign(sqrt(half * half + pq * pq), half));
        const cos = 1.0 / sqrt(1.0 + tan * tan);
        const sin = tan * cos;
        turn(f64Address(matrix, p), f64Address(matrix, q), size, size, cos, sin);
        turn(f64Address(matrix, p * size), f64Address(matrix, q * size), size, 1, cos, sin);
        turn(f64Address(work, p * size), f64Address(work, q * size), size, 1, cos, sin);
        setF64(matrix, p * size + q, 0.0);
      }
    }
  }

  let least = Infinity;
  let next = Infinity;
  let most = -Infinity;
  for (let k = 0; k < size; k++) {
    const value = getF64(matrix, k * diagonal);
    if (value < least) memory.copy(out, f64Address(work, k * size), size << 3);
    next = min(next, max(least, value));
    least = min(least, value);
    most = max(most, value);
  }
  return (next - least) / (most - least);
}
