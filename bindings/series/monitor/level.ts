import type { TakeCells } from "./cells.js";

/** The level moves as a line fitted to this many points would. */
const MEMORY_POINTS = 72;
/** A level gives way after this many points in a row that are far from it. */
const PATIENCE = 3;

const enum At {
  Level,
  Slope,
  Points,
  Far,
  End,
}

/** Holt's level and slope, which a brief fault hardly moves, and which jump to a lasting one. */
export class Level {
  readonly #cells: Float64Array;

  /** Without `hasSlope` it is a running mean. */
  constructor(
    take: TakeCells,
    private readonly hasSlope: boolean,
  ) {
    this.#cells = take(At.End);
  }

  /** The forecast of the next point. NaN before the first. */
  get value(): number {
    const cells = this.#cells;
    return cells[At.Points] > 0 ? cells[At.Level] : NaN;
  }

  /** A value further than `reach` from the forecast is far from it. */
  follow(value: number, reach: number): void {
    const cells = this.#cells;
    const level = cells[At.Level];
    const error = value - level;
    const isFar = Math.abs(error) > reach;
    const far = isFar ? cells[At.Far] + 1 : 0;
    const before = cells[At.Points];
    let slope = cells[At.Slope];
    cells[At.Points] = before + 1;
    if (far >= PATIENCE || before < 1) {
      cells[At.Far] = 0;
      cells[At.Level] = value + slope;
      return;
    }
    // These gains give the least-squares line through the points so far.
    const points = before < MEMORY_POINTS - 1 ? before + 1 : MEMORY_POINTS;
    const step = (isFar ? Math.sign(error) * reach : error) / (points * (points + 1));
    if (this.hasSlope) cells[At.Slope] = slope += 6 * step;
    cells[At.Far] = far;
    cells[At.Level] = level + ((4 * points - 2) * step + slope);
  }
}
