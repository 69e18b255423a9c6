// Whether a model of matches could be luck. Chance is the same points, wrongly paired (after Moisan
// and Stival, 2004), which also explains a model that gathers many matches to one spot.
import type { Random } from "../data/random.js";
import { MIN_DENSITY_RATIO } from "../search/chance.js";
import { Evidence } from "../search/evidence.js";
import { subsample } from "../search/sampling.js";
import { findDistinct } from "../stats/distinct.js";
import { leastHolding } from "../stats/summaries.js";
import {
  columnPointer,
  gatherRows,
  reserveColumns,
  sliceColumns,
  type Column,
  type Columns,
} from "../wasm/columns.js";
import { exp, log, logChoose } from "../wasm/math.js";
import type { Pointer, Scratch } from "../wasm/scratch.js";

/** How often random matches may pass. */
const FALSE_ALARMS = 0.002;
const ENOUGH_INLIERS = 128;
/** A clear case needs few wrong pairs, and only a doubtful one gets more. */
const PAIRS = [64, 4096];
/** Where a band holds fewer wrong pairs than this, its share is scaled from the band that does. */
const MIN_HITS = 8;

/** Keeps the first of the listed rows that are equal in `part`. Returns their number, and the most copies. */
function keepDistinct(
  scratch: Scratch,
  part: Columns,
  rows: Pointer,
  count: number,
): [kept: number, copies: number] {
  const [firsts, places] = [scratch.reserveI32(count), scratch.reserveI32(count)];
  const { pointer, stride, cols } = gatherRows(scratch, part, rows, count);
  const kept = findDistinct({ pointer, stride, cols, rows: count, step: 8 }, firsts, places);
  const heap = scratch.heapI32;
  const [list, tally] = [rows >>> 2, firsts >>> 2];
  for (let i = 0; i < kept; i++) heap[list + i] = heap[list + heap[tally + i]];
  heap.fill(0, tally, tally + kept);
  let copies = 0;
  for (let i = 0; i < count; i++)
    copies = Math.max(copies, ++heap[tally + heap[(places >>> 2) + i]]);
  return [kept, copies];
}

export interface Thinned<H> {
  /** In random order. */
  readonly matches: Evidence<H>;
  /** The most inliers that shared a keypoint. */
  readonly shared: number;
}

/** Leaves one inlier for each keypoint of either image, as no more than one can be true, and no copies. */
export function oneForEachKeypoint<H>(
  all: Evidence<H>,
  model: H,
  band: number,
  random: Random,
): Thinned<H> {
  const { scratch, data, listed } = all;
  const cols = data.cols / 2;
  const image = (first: number): Columns => sliceColumns(data, first, cols);
  const [sources, inFirst] = keepDistinct(scratch, image(0), listed, all.list(model, band));
  const [inliers, inSecond] = keepDistinct(scratch, image(cols), listed, sources);
  const rest = listed + 4 * inliers;
  const count = inliers + keepDistinct(scratch, data, rest, all.listOutside(model, band, rest))[0];
  random.shuffle(scratch.heapI32, count, listed >>> 2, count);
  return { matches: all.listedRows(count), shared: Math.max(inFirst, inSecond) };
}

/** The same, of a sample with enough inliers to judge the model by. */
export function thinnedSample<H>(
  all: Evidence<H>,
  model: H,
  band: number,
  random: Random,
): Thinned<H> {
  const { scratch, geometry, data, rows } = all;
  const count = Math.ceil((rows * ENOUGH_INLIERS) / all.count(model, band));
  const some =
    count < rows ? new Evidence(scratch, geometry, subsample(scratch, data, count, random)) : all;
  return oneForEachKeypoint(some, model, band, random);
}

/** The residuals of at least `least` wrong pairs, or of all that there are. */
function mispair<H>(
  { scratch, geometry, data, rows }: Evidence<H>,
  model: H,
  least: number,
): Column {
  const turns = Math.min(rows - 1, Math.ceil(least / rows));
  const pointer = scratch.reserveF64(turns * rows);
  const wrong = reserveColumns(scratch, rows, data.cols);
  for (let turn = 1; turn <= turns; turn++) {
    for (let c = 0; c < data.cols; c++) {
      const [from, to] = [columnPointer(data, c) >>> 3, columnPointer(wrong, c) >>> 3];
      const shift = 2 * c < data.cols ? 0 : turn;
      scratch.heapF64.copyWithin(to, from + shift, from + rows);
      scratch.heapF64.copyWithin(to + rows - shift, from, from + shift);
    }
    geometry.residuals(model, wrong, pointer + (turn - 1) * rows * 8);
  }
  return { pointer, rows: turns * rows };
}

function shareWithin(scratch: Scratch, pairs: Column, band: number, directions: number): number {
  const hits = scratch.kernels.countInBand(pairs.pointer, pairs.rows, band);
  const least = Math.min(MIN_HITS, pairs.rows);
  if (hits >= least) return hits / pairs.rows;
  const scaled = least * exp(directions * log(band / leastHolding(scratch, pairs, least)));
  return Math.max(hits, scaled) / pairs.rows;
}

/**
 * Whether more matches agree with the model, or agree better, than would if they were wrongly paired.
 * They are those that `thinnedSample` leaves of `all`.
 */
export function beatsMispairing<H>(
  all: Evidence<H>,
  { matches }: Thinned<H>,
  model: H,
  threshold: number,
  directions: number,
): boolean {
  const { scratch, geometry, data, rows, listed } = all;
  const { minimalSize } = geometry;
  const inside = matches.count(model, threshold);
  if (inside <= minimalSize) {
    // A minimal set leaves nothing to test, so it passes if it is all that there is.
    return (
      all.list(model, threshold) === rows &&
      keepDistinct(scratch, data, listed, rows)[0] <= minimalSize
    );
  }
  const spare = inside - minimalSize;
  // The fit has drawn towards its rows. This is about how far the last lay from the others' fit.
  const band = (matches.bandHolding(model, inside) * inside) / spare;
  return PAIRS.some((least) => {
    const chance = shareWithin(scratch, mispair(matches, model, least), band, directions);
    // How many sets of that many matches would agree so well by luck.
    const sets = logChoose(matches.rows, inside) + spare * log(chance);
    // A search cannot double so many inliers by luck. So only sets that no other match joins count.
    const isDense =
      inside >= Math.max(ENOUGH_INLIERS / 2, MIN_DENSITY_RATIO * chance * matches.rows);
    return sets + (isDense ? (matches.rows - inside) * log(1 - chance) : 0) < log(FALSE_ALARMS);
  });
}
