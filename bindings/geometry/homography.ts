import type { Random } from "../data/random.js";
import { WARM_UP, type Effort, type Skipped } from "../search/loop.js";
import { WIDE_SWEEP } from "../search/strategy.js";
import { lengthOf } from "../stats/vectors.js";
import type { Columns } from "../wasm/columns.js";
import { HOMOGRAPHY } from "../wasm/generated/homography.js";
import type { Pointer } from "../wasm/scratch.js";
import { builtIn } from "./built-in.js";
import { KernelGeometry, type Values } from "./kernel-geometry.js";
import type { Setting } from "./model.js";

export interface Homography {
  /** 3 × 3, row-major. The last is 1, unless it is 0. */
  readonly matrix: [number, number, number, number, number, number, number, number, number];
}

/** Outliers scatter over a whole image, so wide bands admit few and are tried alone. */
const EFFORT: Effort = {
  trigger: 1,
  warmUp: WARM_UP,
  widenings: WIDE_SWEEP,
  tolerance: 0.02,
  resamples: 1,
  refitRows: 64,
};

/** After the generator's four words, `skipSamples` writes how many samples gave a model. */
const FITTED_WORD = 4;

export class HomographyGeometry extends KernelGeometry {
  private readonly state: Pointer;

  constructor(setting: Setting) {
    super(setting, HOMOGRAPHY, { minimalSize: 4, size: 9, hasMixedUnits: true });
    this.state = setting.scratch.reserveI32(FITTED_WORD + 1);
  }

  countWithin(model: Values, { pointer, stride, rows }: Columns, band: number): number {
    return this.scratch.use(HOMOGRAPHY).countWithin(this.place(model), pointer, stride, rows, band);
  }

  skip(
    data: Columns,
    probe: Columns,
    band: number,
    least: number,
    most: number,
    random: Random,
  ): Skipped {
    const { scratch, state } = this;
    const { skipSamples } = scratch.use(HOMOGRAPHY);
    const trials = random.lend(scratch.heapI32, state >>> 2, () =>
      skipSamples(
        data.pointer,
        data.stride,
        data.rows,
        probe.pointer,
        probe.stride,
        probe.rows,
        band,
        least,
        most,
        state,
      ),
    );
    return { trials, fitted: scratch.heapI32[(state >>> 2) + FITTED_WORD] };
  }
}

/** The map between two views of a plane. Rows are x1, y1, x2, y2; distances are in the second. */
export const homographyModel = builtIn<Homography, "homography">({
  name: "homography",
  columns: 4,
  layout: "x1, y1, x2, y2",
  command: { title: "Homographies", axes: [["x1", "y1", "x2", "y2"]] },
  scattersWidely: true,
  rows: "matches",
  directions: () => 2,
  effort: EFFORT,
  minimalSize: () => 4,
  geometry: (setting) => new HomographyGeometry(setting),
  toParams: (values) => ({ matrix: [...values] as Homography["matrix"] }),
  fromParams: ({ matrix }) => matrix,
  residual({ matrix: m }, p) {
    const row = (k: number): number => m[k] * p[0] + (m[k + 1] * p[1] + m[k + 2]);
    const w = row(6);
    return lengthOf([row(0) - w * p[2], row(3) - w * p[3]]) / Math.abs(w);
  },
  embed: ({ matrix }) => matrix.slice(0, 8),
});
