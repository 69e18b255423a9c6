// A series reduced to one level for each block of rows, and back.
import { selectInPlace } from "../core/select";
import { f64Address, getF64, setF64 } from "../memory";

/**
 * The level and the middle time of some blocks of `size` rows, spread evenly from end to end. A
 * level is the mean once the outer tenths are clipped, as the median of a square wave jumps between
 * its two levels. `work` holds `size` values.
 */
export function blockLevels(
  values: usize,
  times: usize,
  count: i32,
  size: i32,
  blocks: i32,
  work: usize,
  levels: usize,
  middles: usize,
): void {
  const outer = (size + 5) / 10;
  for (let block = 0; block < blocks; block++) {
    const start = <i32>((<i64>block * (count - size)) / max(blocks - 1, 1));
    memory.copy(work, f64Address(values, start), (<usize>size) << 3);
    const low = selectInPlace(work, size, outer);
    const high = selectInPlace(work, size, size - 1 - outer);
    let sum = 0.0;
    for (let i = 0; i < size; i++) sum += min(max(getF64(work, i), low), high);
    setF64(levels, block, sum / size);
    setF64(middles, block, 0.5 * (getF64(times, start) + getF64(times, start + size - 1)));
  }
}

/** The second divided difference at an inner knot. */
function bendAt(levels: usize, middles: usize, knot: i32): f64 {
  const before = getF64(middles, knot) - getF64(middles, knot - 1);
  const after = getF64(middles, knot + 1) - getF64(middles, knot);
  if (before == 0.0 || after == 0.0) return 0.0;
  const rise = (getF64(levels, knot + 1) - getF64(levels, knot)) / after;
  return (rise - (getF64(levels, knot) - getF64(levels, knot - 1)) / before) / (before + after);
}

/**
 * Parabolas from knot to knot, and on past the outer ones. Each bends as little as the two nearest
 * bends agree on, so a step does not ring. Neither list of times may fall.
 */
export function joinKnots(
  levels: usize,
  middles: usize,
  knots: i32,
  times: usize,
  count: i32,
  out: usize,
): void {
  for (let knot = 0, row = 0; row < count; knot++) {
    const next = min(knot + 1, knots - 1);
    const from = getF64(middles, knot);
    const to = getF64(middles, next);
    const level = getF64(levels, knot);
    const slope = to > from ? (getF64(levels, next) - level) / (to - from) : 0.0;
    const inner = min(max(knot, 1), knots - 3);
    const a = knots < 4 ? 0.0 : bendAt(levels, middles, inner);
    const b = knots < 4 ? 0.0 : bendAt(levels, middles, inner + 1);
    const bend = min(max(0.0, min(a, b)), max(a, b));
    for (; row < count && (next == knots - 1 || getF64(times, row) < to); row++) {
      const time = getF64(times, row);
      setF64(out, row, level + (time - from) * (slope + bend * (time - to)));
    }
  }
}
