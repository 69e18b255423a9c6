// The minimum covariance determinant, by FAST-MCD (Rousseeuw and Van Driessen, 1999), and its reweighting.
import type { Random } from "../../data/random.js";
import type { OnProgress } from "../../data/types.js";
import { converge, gainsUnder, haveSameInliers } from "../../search/converge.js";
import { subsample } from "../../search/sampling.js";
import { chanceBeyond } from "../../stats/normal.js";
import { medianOf, rankOf, ROUNDING } from "../../stats/summaries.js";
import { listAllRows, type Column, type Columns } from "../../wasm/columns.js";
import { exp, log } from "../../wasm/math.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import {
  fitEllipsoid,
  radiusOf,
  widened,
  writeDistances,
  type Ellipsoid,
  type Flat,
} from "./ellipsoid.js";

/** The paper's starts, and its concentration steps for each, on this many rows. */
const STARTS = 500;
const FIRST_STEPS = 2;
const FIRST_ROWS = 300;
/** Its finalists, which converge on this many rows. */
const FINALISTS = 10;
const FINAL_ROWS = 1500;
const ROWS_PER_COLUMN = 10;
/** With many columns a random start is seldom clean and always dear, so there are fewer. */
const START_WORK = 1e8;
const MAX_STEPS = 100;
/** The volume has settled once the mean radius shrinks by less than this share. */
const SETTLED = 1e-4;
/** Reweighting keeps the rows within the 97.5% quantile, which is this many standard deviations. */
const KEPT = { share: 0.975, z: 1.96 };

interface Concentrated {
  readonly ellipsoid: Ellipsoid;
  /** The reciprocal of its mean radius. */
  readonly gain: number;
}

/** Some standardised rows, and the steps of the search over them. */
class Cloud {
  readonly half: number;
  readonly distances: Column;
  readonly list: Pointer;

  constructor(
    private readonly scratch: Scratch,
    readonly data: Columns,
    private readonly onFlat: (flat: Flat) => null,
  ) {
    const { rows, cols } = data;
    this.half = (rows + cols + 1) >> 1;
    this.distances = { pointer: scratch.reserveF64(rows), rows };
    this.list = listAllRows(scratch, rows);
  }

  /** Fits the rows within `reach` of the ellipsoid, or else the nearer half. */
  refit(ellipsoid: Ellipsoid, reach = 0): (Concentrated & { inliers: number }) | null {
    const { scratch, data, distances, list, half } = this;
    writeDistances(ellipsoid, data, distances.pointer);
    const isEnough = scratch.kernels.countInBand(distances.pointer, data.rows, reach) >= half;
    const band = isEnough ? reach : rankOf(distances, half - 1) * (1 + ROUNDING);
    const inliers = scratch.kernels.listInBand(distances.pointer, data.rows, band, list);
    const found = fitEllipsoid(data, list, inliers);
    return "dependent" in found
      ? this.onFlat(found)
      : { ellipsoid: found, gain: 1 / radiusOf(found), inliers };
  }

  concentrate(ellipsoid: Ellipsoid, steps: number): Concentrated {
    const step = (fit: Concentrated): Concentrated | null => this.refit(fit.ellipsoid);
    return converge({ ellipsoid, gain: 0 }, steps, step, gainsUnder(SETTLED));
  }

  /** Fits the fewest random rows that are not flat. */
  draw(random: Random): Ellipsoid | undefined {
    const { scratch, data, list } = this;
    scratch.kernels.listAllRows(list, data.rows);
    for (let size = data.cols + 1; size <= this.half; size *= 2) {
      random.shuffle(scratch.i32(list, data.rows), size);
      const found = fitEllipsoid(data, list, size);
      if (!("dependent" in found)) return found;
    }
    return undefined;
  }
}

/** The distance that a normal row passes as seldom as one value passes z (Wilson and Hilferty, 1931). */
function normalDistance(cols: number, z: number): number {
  const root = 1 - 2 / (9 * cols) + z * Math.sqrt(2 / (9 * cols));
  return Math.sqrt(cols * root * root * root);
}

/** The same for a row that had no part in an ellipsoid fitted to `rows` others, by Paulson (1942). */
export function predictedDistance(cols: number, rows: number, z: number): number {
  const [a, b] = [2 / (9 * cols), 2 / (9 * (rows - cols))];
  const divisor = (1 - b) * (1 - b) - z * z * b;
  if (!(divisor > 0 && b > 0)) return Number.MAX_VALUE;
  const root = ((1 - a) * (1 - b) + z * Math.sqrt((1 - a) * (1 - a) * b + a * divisor)) / divisor;
  return Math.sqrt((root * root * root * cols * (rows + 1)) / (rows - cols));
}

/** What undoes the narrowing of normal rows by the reweighting's cut (Croux and Haesbroeck, 1999). */
function consistency(cols: number): number {
  const reach = normalDistance(cols, KEPT.z);
  const spread = 2 / (9 * (cols + 2));
  const z = (exp(log((reach * reach) / (cols + 2)) / 3) - 1 + spread) / Math.sqrt(spread);
  return Math.sqrt(KEPT.share / (1 - chanceBeyond(z) / 2));
}

function searchRaw(
  scratch: Scratch,
  all: Cloud,
  random: Random,
  onProgress?: OnProgress,
): Ellipsoid {
  const { rows, cols } = all.data;
  const cloudOf = (size: number): Cloud => {
    const count = Math.min(rows, Math.max(size, ROWS_PER_COLUMN * cols));
    // A subsample may be flat by chance, which only ends that start.
    return count < rows
      ? new Cloud(scratch, subsample(scratch, all.data, count, random), () => null)
      : all;
  };
  const [first, final] = [cloudOf(FIRST_ROWS), cloudOf(FINAL_ROWS)];
  const best = (candidates: Concentrated[], count: number): Ellipsoid[] =>
    candidates
      .sort((a, b) => b.gain - a.gain)
      .slice(0, count)
      .map(({ ellipsoid }) => ellipsoid);

  // The ball around the medians is a start that needs no luck.
  const lower = new Float64Array(cols * cols).map((_, at) => Number(at % (cols + 1) === 0));
  const candidates = [first.concentrate({ mean: new Float64Array(cols), lower }, FIRST_STEPS)];
  const starts = Math.min(STARTS, Math.ceil(START_WORK / (first.data.rows * cols * cols)));
  for (let start = 0; start < starts; start++) {
    onProgress?.(start, starts + 1);
    const drawn = first.draw(random);
    if (drawn) candidates.push(first.concentrate(drawn, FIRST_STEPS));
  }
  const [winner] = best(
    best(candidates, FINALISTS).map((one) => final.concentrate(one, MAX_STEPS)),
    1,
  );
  // Further steps would only polish a start for the reweighting, which runs until it settles.
  const { ellipsoid } = all.concentrate(winner, 1);
  onProgress?.(starts + 1, starts + 1);
  return ellipsoid;
}

/** The ellipsoid of standardised rows, and how many of them it was fitted to. `onFlat` throws. */
export function fitMcd(
  scratch: Scratch,
  data: Columns,
  random: Random,
  onFlat: (flat: Flat) => never,
  onProgress?: OnProgress,
): { ellipsoid: Ellipsoid; inliers: number } {
  const { cols } = data;
  const all = new Cloud(scratch, data, onFlat);
  const raw = searchRaw(scratch, all, random, onProgress);
  writeDistances(raw, data, all.distances.pointer);
  const start = widened(raw, medianOf(all.distances) / normalDistance(cols, 0));

  // On few rows the best half is too narrow, and one reweighting would not win the others back.
  const factor = consistency(cols);
  const reweight = (fit: { ellipsoid: Ellipsoid; inliers: number }): typeof fit | null => {
    const next = all.refit(fit.ellipsoid, predictedDistance(cols, fit.inliers, KEPT.z));
    return next && { ellipsoid: widened(next.ellipsoid, factor), inliers: next.inliers };
  };
  return converge({ ellipsoid: start, inliers: all.half }, MAX_STEPS, reweight, haveSameInliers);
}
