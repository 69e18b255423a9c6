// From the models that a method found to the structures that the user sees.
import type { Evidence } from "../../search/evidence.js";
import type { Fitted } from "../../geometry/model.js";

export interface Group {
  readonly model: Fitted;
  readonly inliers: number[];
}

/** The rows within the threshold of a model. */
interface Band {
  readonly model: Fitted;
  readonly rows: Int32Array;
  readonly residuals: Float64Array;
}

function bandOf(all: Evidence<Fitted>, model: Fitted, threshold: number): Band {
  const count = all.list(model, threshold);
  const rows = all.scratch.i32(all.listed, count).slice();
  const ofAll = all.scratch.f64(all.residuals(model), all.rows);
  const residuals = new Float64Array(count);
  for (let i = 0; i < count; i++) residuals[i] = ofAll[rows[i]];
  return { model, rows, residuals };
}

/** Gives each row to the nearest model within the threshold. Returns the largest group first. */
function groupRows(rowCount: number, bands: readonly Band[]): (Group & { band: Band })[] {
  const labels = new Int32Array(rowCount).fill(-1);
  const least = new Float64Array(rowCount).fill(Infinity);
  bands.forEach(({ rows, residuals }, index) => {
    for (let i = 0; i < rows.length; i++) {
      if (residuals[i] >= least[rows[i]]) continue;
      least[rows[i]] = residuals[i];
      labels[rows[i]] = index;
    }
  });
  const groups = bands.map((band) => ({ band, model: band.model, inliers: [] as number[] }));
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0) groups[labels[row]].inliers.push(row);
  }
  return groups.sort((a, b) => b.inliers.length - a.inliers.length);
}

/** At most `count` groups of at least `minInliers` rows. Those kept take what they can of the rest. */
export function largestGroups(
  all: Evidence<Fitted>,
  models: Fitted[],
  threshold: number,
  { count = Infinity, minInliers = 1 },
): Group[] {
  const bands = models.map((model) => bandOf(all, model, threshold));
  let groups = groupRows(all.rows, bands);
  while (groups.length > count || groups.some(({ inliers }) => inliers.length < minInliers)) {
    const kept = groups.slice(0, Math.min(count, groups.length - 1)).map(({ band }) => band);
    groups = groupRows(all.rows, kept);
  }
  return groups;
}
