// A 16-bit copy of the points, to rule out distant pairs eight products an instruction.
//
// A row is pulled into a ball around a recent query, which brings no two rows further apart,
// and rounded, which moves it at most √cols / 2 steps. So a coarse distance, less √cols steps, is a
// lower bound on the true one.
import { f64Address, getF64, setI32 } from "../memory";
import { pointAt, Search, TILE_STEP } from "./search";

/** Points are stored in blocks: for each pair of columns, that pair of each point. */
export const BLOCK = 16;
/** Blocks are padded to a multiple of this. */
export const STRIDE = 16;
export const PAIR_BYTES: usize = <usize>(4 * BLOCK);
/** Queries share each block while it is in the first-level cache. */
export const QUERIES = BLOCK;
/** In steps. Twice a coordinate fits 16 bits, and a squared distance 31. */
const BALL_STEPS = 16000.0;
/**
 * A ball is this many radii of the query at its centre, divided by the columns: distances crowd
 * together as √cols while the rounding error grows as √cols, so wide data needs finer steps.
 */
const BALL_RADII = 512.0;
const MIN_BALL_RADII = 2.0;
const MAX_BALL_RADII = 24.0;
/** Steps of a smaller one would have squares that underflow. */
export const MIN_BALL = 1e-140;
/** With this many hands of points, few of the nearest share one, so their minima bound tightly. */
export const HANDS_PER_NEIGHBOUR = 4;
const HEADER_BYTES: usize = 64;

@unmanaged
export class Coarse {
  pairs!: i32;
  blockCount!: i32;
  /** A query's minima: one for each block, or for each quartet where blocks are too few to bound. */
  length!: i32;
  ball!: f64;
  /** The float64 work that the ball has not spared since it was placed, in scans of all the points. */
  missed!: f64;
  center!: usize;
  /** For each block: its points' squared norms, then its pairs of columns. */
  blocks!: usize;
  /** For each query: its pairs of columns, times -2. */
  queries!: usize;
  /** For each query: its least coarse distances, less its own squared norm. */
  minima!: usize;
  /** Room for what `measureBlock` writes, for each query and four blocks. */
  quartets!: usize;
  norms!: usize;
  /** See piles.ts; 0 when not in use. They are complete for the points before `piled`. */
  piles!: usize;
  piled!: i32;
}

export function blockBytes(pairs: i32): usize {
  return <usize>(pairs + 1) * PAIR_BYTES;
}

export function stepsOf(coarse: Coarse, distance: f64): f64 {
  return (distance / coarse.ball) * BALL_STEPS;
}

/**
 * Rounds a row whose values are `step` bytes apart. Writes them times `factor`, with each pair
 * `pairStep` bytes after the last, and returns the squared norm.
 */
export function roundRow(
  coarse: Coarse,
  cols: i32,
  row: usize,
  step: usize,
  factor: i32,
  out: usize,
  pairStep: usize,
): i32 {
  let squares = 0.0;
  for (let c = 0; c < cols; c++) {
    const offset = load<f64>(row + <usize>c * step) - getF64(coarse.center, c);
    squares += offset * offset;
  }
  const scale = BALL_STEPS / max(sqrt(squares), coarse.ball);
  let norm = 0;
  for (let c = 0; c < cols; c++) {
    const value = <i32>(
      nearest((load<f64>(row + <usize>c * step) - getF64(coarse.center, c)) * scale)
    );
    store<i16>(out + <usize>(c >> 1) * pairStep + <usize>(2 * (c & 1)), value * factor);
    norm += value * value;
  }
  return norm;
}

/** In steps, with one to spare for the rounding of float64. */
export function roundingError(cols: i32): f64 {
  return sqrt(<f64>cols) + 1.0;
}

export function coarseBytes(count: i32, cols: i32): usize {
  const words =
    (count + BLOCK * STRIDE + QUERIES) * (cols / 2 + 2 + QUERIES / 4) + 2 * cols + BLOCK * QUERIES;
  return HEADER_BYTES + <usize>(4 * words);
}

export function beginCoarse(workspace: usize, room: usize): void {
  const search = changetype<Search>(workspace);
  const coarse = changetype<Coarse>(room);
  const cols = search.cols;
  const pairs = (cols + 1) >> 1;
  const slots = (search.count + BLOCK * STRIDE - 1) & (-BLOCK * STRIDE);
  memory.fill(room, 0, coarseBytes(search.count, cols));
  coarse.pairs = pairs;
  coarse.blockCount = slots / BLOCK;
  coarse.length = coarse.blockCount << (coarse.blockCount < HANDS_PER_NEIGHBOUR * search.k ? 2 : 0);
  coarse.blocks = room + HEADER_BYTES;
  coarse.minima = coarse.blocks + <usize>(4 * (slots * (pairs + 1)));
  coarse.quartets = coarse.minima + <usize>(4 * (coarse.length * QUERIES));
  coarse.center = coarse.quartets + <usize>(4 * BLOCK * QUERIES);
  coarse.norms = f64Address(coarse.center, cols);
  coarse.queries = coarse.norms + <usize>(4 * QUERIES);
  coarse.missed = Infinity;
}

/** Centres the ball on a query whose neighbours are within `radius`, and rounds the points anew. */
export function placeBall(search: Search, coarse: Coarse, query: usize, radius: f64): void {
  const cols = search.cols;
  const pairs = coarse.pairs;
  memory.copy(coarse.center, query, <usize>(8 * cols));
  const radii = min(max(BALL_RADII / <f64>cols, MIN_BALL_RADII), MAX_BALL_RADII);
  coarse.ball = max(radius * radii, MIN_BALL);
  coarse.missed = 0.0;
  if (coarse.piled > 0) coarse.piles = 0;
  for (let point = 0; point < BLOCK * coarse.blockCount; point++) {
    const block = coarse.blocks + <usize>(point / BLOCK) * blockBytes(pairs);
    const out = block + PAIR_BYTES + <usize>(4 * (point % BLOCK));
    const norm =
      point < search.count
        ? roundRow(coarse, cols, pointAt(search, point), TILE_STEP, 1, out, PAIR_BYTES)
        : i32.MAX_VALUE;
    setI32(block, point % BLOCK, norm);
  }
}
