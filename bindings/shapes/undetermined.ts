// Most inliers may leave a model undetermined, as matches along one edge leave a homography. A clean
// sample then gives a wrong model that they all support, and the search stops there. The few rows
// that fix the model are among its outliers.
import type { Random } from "../data/random.js";
import { Evidence } from "../search/evidence.js";
import type { Geometry } from "../search/geometry.js";
import { findConsensus } from "../search/loop.js";
import { MsacEstimator } from "../search/msac.js";
import { affordable } from "../search/options.js";
import { polish } from "../search/search.js";
import { RIVAL_SEARCH, WIDE_SWEEP } from "../search/strategy.js";
import { gatherRows } from "../wasm/columns.js";
import { withScratch, type Pointer } from "../wasm/scratch.js";
import { isBlend } from "./blend.js";

/** The noise of a minimal sample spoils most tests. */
const TESTS = 16;

/** The model has spent its freedom on the inliers' noise, so a rival's squared error may be this many times its own. */
const MAX_LOSS = 1.5;

/** If the model's inliers would take in any far row, the fit to them that takes in the most. */
export function rivalsFromOutliers<H>(
  all: Evidence<H>,
  model: H,
  band: number,
  random: Random,
): H[] {
  return withScratch((scratch) => {
    const { geometry, data, rows, listed } = all;
    const { minimalSize } = geometry;
    const far = scratch.reserveI32(rows);
    // Local optimisation has tried the nearer ones.
    const farCount = all.listOutside(model, WIDE_SWEEP[0] * band, far);
    const inliers = all.list(model, band);
    if (farCount < 2 || inliers <= 2 * minimalSize) return [];

    const sample = scratch.reserveI32(2 * minimalSize);
    const pick = scratch.reserveI32(1);
    /** A fit to `some` far rows, whose places in `far` are at `places`, and to random inliers. */
    const fitWith = (places: Pointer, some: number): readonly H[] => {
      const count = minimalSize - some;
      const heap = scratch.heapI32;
      const from = listed >>> 2;
      const to = sample >>> 2;
      random.shuffle(heap, count, from, inliers);
      for (let i = 0; i < count; i++) heap[to + i] = heap[from + i];
      for (let i = 0; i < some; i++)
        heap[to + count + i] = heap[(far >>> 2) + heap[(places >>> 2) + i]];
      return geometry.solve(data, sample, minimalSize);
    };
    const most = (inliers + minimalSize) / 2;
    const holdsMost = (fit: H): boolean =>
      (geometry.countWithin?.(fit, data, band) ?? rows) > most && all.count(fit, band) > most;
    for (let tests = 0; ; tests++) {
      if (tests === TESTS) return [];
      scratch.heapI32[pick >>> 2] = random.below(farCount);
      if (fitWith(pick, 1).some(holdsMost)) break;
    }

    const pairs: Geometry<H> = {
      minimalSize: 2,
      solve: (_, pair) => fitWith(pair, 2),
      refit: () => null,
      residuals: (fit, some, out) => geometry.residuals(fit, some, out),
      countWithin: geometry.countWithin?.bind(geometry),
    };
    const others = new Evidence(scratch, pairs, gatherRows(scratch, data, far, farCount));
    const { best } = findConsensus(new MsacEstimator(others, band, 2, random), {
      ...RIVAL_SEARCH,
      maxTrials: Math.min(affordable(RIVAL_SEARCH.maxTrials, minimalSize), farCount * farCount),
    });
    if (!best) return [];
    // A refit to only some of its inliers could miss the few that fix it.
    const rival = polish(all, best.model, band);
    return isBlend(all, model, rival, band, MAX_LOSS) ? [] : [rival];
  });
}
