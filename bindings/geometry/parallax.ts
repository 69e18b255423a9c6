// A plane's matches fit a whole family of fundamental matrices. Where one plane holds most of a scene,
// the search can stop at a wrong member, well supported as it is (Chum, Werner and Matas, 2005).
import type { Random } from "../data/random.js";
import { Evidence } from "../search/evidence.js";
import type { Geometry } from "../search/geometry.js";
import { findConsensus, type Candidate, type LoopOptions } from "../search/loop.js";
import { MsacEstimator } from "../search/msac.js";
import { RIVAL_SEARCH } from "../search/strategy.js";
import { lengthOf } from "../stats/vectors.js";
import { gatherRows, readRow, type Columns } from "../wasm/columns.js";
import { withScratch } from "../wasm/scratch.js";
import { HomographyGeometry } from "./homography.js";
import type { Values } from "./kernel-geometry.js";

/** In thresholds. A homography's residual has the noise of both images, in two directions. */
const PLANE_BAND = 3;
/** Enough to find a plane that holds half of the inliers. Short of that, plenty of samples leave it. */
const PLANE_SEARCH = { ...RIVAL_SEARCH, maxTrials: 72 };

/**
 * The matrix [e]× H. A match off the plane, and where the plane would have put it, are in line with
 * the epipole e, so two of them fix it. The second image is measured from the first of those points.
 */
function fromParallax(h: Values, first: number[], second: number[]): Values[] {
  const [, , left, top] = first;
  const rowX = [0, 1, 2].map((c) => h[c] - left * h[6 + c]);
  const rowY = [0, 1, 2].map((c) => h[3 + c] - top * h[6 + c]);
  const rowW = h.slice(6);
  const [[ax, ay], [bx, by]] = [first, second].map(([x, y, u, v]) => {
    const apply = (row: Values): number => row[0] * x + row[1] * y + row[2];
    const w = apply(rowW);
    const parallax = [apply(rowX) - w * (u - left), apply(rowY) - w * (v - top)];
    const length = lengthOf(parallax);
    return [parallax[0] / length, parallax[1] / length];
  });
  const reach = (second[2] - left) * by - (second[3] - top) * bx;
  const [ex, ey, ew] = [reach * ax, reach * ay, ax * by - ay * bx];
  const matrix = new Array<number>(9);
  for (let c = 0; c < 3; c++) {
    matrix[c] = ey * rowW[c] - ew * rowY[c];
    matrix[3 + c] = ew * rowX[c] - ex * rowW[c];
    matrix[6 + c] = ex * rowY[c] - ey * rowX[c] - left * matrix[c] - top * matrix[3 + c];
  }
  return [matrix];
}

/** If a plane holds most of the model's inliers, the best matrix for it and the matches off it. */
export function offPlaneRivals(
  { geometry, data }: Evidence<Values>,
  model: Values,
  threshold: number,
  random: Random,
): Values[] {
  return withScratch((scratch) => {
    const planeBand = PLANE_BAND * threshold;
    const search = (
      kind: Geometry<Values>,
      rows: Columns,
      band: number,
      options: LoopOptions<Values>,
    ): Candidate<Values> | null => {
      if (rows.rows < kind.minimalSize) return null;
      const evidence = new Evidence(scratch, kind, rows);
      return findConsensus(new MsacEstimator(evidence, band, kind.minimalSize, random), options)
        .best;
    };

    const planes = new HomographyGeometry({ scratch, cols: 4, threshold, random });
    const all = new Evidence(scratch, geometry, data);
    const inliers = gatherRows(scratch, data, all.listed, all.list(model, threshold));
    const plane = search(planes, inliers, planeBand, PLANE_SEARCH);
    if (!plane || plane.support < 0.5) return [];

    const offPlane = new Evidence(scratch, planes, data).listOutside(
      plane.model,
      planeBand,
      all.listed,
    );
    const epipoles: Geometry<Values> = {
      minimalSize: 2,
      solve(rows, sample) {
        const [first, second] = [0, 1].map((i) => scratch.heapI32[(sample >>> 2) + i]);
        return fromParallax(
          plane.model,
          readRow(scratch, rows, first),
          readRow(scratch, rows, second),
        );
      },
      refit: () => null,
      residuals: (matrix, rows, out) => geometry.residuals(matrix, rows, out),
    };
    const others = gatherRows(scratch, data, all.listed, offPlane);
    const best = search(epipoles, others, threshold, { ...RIVAL_SEARCH, starts: [model] });
    return best && best.model !== model ? [best.model] : [];
  });
}
