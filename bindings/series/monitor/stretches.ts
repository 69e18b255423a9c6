// The signals that sum up the last stretch of points, and so find what no single point shows.
import { outwards, type Direction } from "../direction.js";
import type { TakeCells } from "./cells.js";
import { Envelope } from "./envelope.js";
import { RankedRecent, Recent } from "./recent.js";

/** The points that each signal sums up. */
const SHORT = 6;
const LONG = 36;
const MEDIAN = 49;
const ROUGHNESS = 200;
/** One incident shows in several blocks of these signals, so their records count for more. */
const FENCES = { margin: 0.25, youth: 20, record: 1.3 };
/**
 * The least fences, in the usual jump between points. A young envelope has seen few independent
 * stretches, and chance alone takes a signal nearly this far.
 */
const LEVEL_CHANCES = [4 / Math.sqrt(SHORT), 4 / Math.sqrt(LONG), 0.7];
const ROUGHNESS_CHANCE = 0.45;

const enum At {
  Points,
  Last,
  Roughness,
  End,
}

export class Stretches {
  readonly #cells: Float64Array;
  readonly #short: Recent;
  readonly #long: Recent;
  readonly #ranked: RankedRecent;
  readonly #seasonal: Recent;
  /** For the short mean, the long one and the median. */
  readonly #levels: Envelope[];
  readonly #seasonalMeans: Envelope;
  readonly #roughness: Envelope;

  constructor(
    take: TakeCells,
    private readonly direction: Direction,
  ) {
    this.#cells = take(At.End);
    this.#short = new Recent(take, SHORT);
    this.#long = new Recent(take, LONG);
    this.#ranked = new RankedRecent(take, MEDIAN);
    this.#seasonal = new Recent(take, SHORT);
    this.#levels = LEVEL_CHANCES.map(() => new Envelope(take, FENCES));
    this.#seasonalMeans = new Envelope(take, FENCES);
    this.#roughness = new Envelope(take, FENCES);
  }

  /** The usual size of the change from one point to the next. */
  get usualJump(): number {
    return this.#roughness.center;
  }

  /** How far a point takes the means and the median, in fences. The means take it as `tamed`. */
  judgeLevel(value: number, tamed: number, least: number): number {
    const { direction, usualJump } = this;
    let furthest = 0;
    // One loop, so that the engine inlines each step once.
    for (let signal = 0; signal < LEVEL_CHANCES.length; signal++) {
      const recent = signal === 0 ? this.#short : this.#long;
      const isMean = signal < 2;
      if (isMean) recent.add(tamed);
      else this.#ranked.add(value);
      if (!(isMean ? recent.isFull : this.#ranked.isFull)) continue;
      const level = isMean ? recent.mean : this.#ranked.sorted[MEDIAN >> 1];
      const envelope = this.#levels[signal];
      const place = envelope.place(
        level,
        value,
        Math.max(least, LEVEL_CHANCES[signal] * usualJump),
      );
      envelope.add(level);
      furthest = Math.max(furthest, outwards(place, direction));
    }
    return furthest;
  }

  /** The same for the mean error of a season's forecasts. */
  judgeSeason(error: number, tamed: number, least: number): number {
    this.#seasonal.add(tamed);
    if (!this.#seasonal.isFull) return 0;
    const { mean } = this.#seasonal;
    const place = this.#seasonalMeans.place(mean, error, least);
    this.#seasonalMeans.add(mean);
    return outwards(place, this.direction);
  }

  /**
   * The same for the mean jump, of which none counts for over `most` beyond the usual. Noise that
   * grows or dies away has no direction.
   */
  judgeRoughness(value: number, least: number, most: number): number {
    const cells = this.#cells;
    const jumps = cells[At.Points]++;
    const jump = Math.min(Math.abs(value - cells[At.Last]), this.usualJump + most);
    cells[At.Last] = value;
    if (jumps < 1) return 0;
    cells[At.Roughness] += (jump - cells[At.Roughness]) * Math.max(1 / jumps, 2 / ROUGHNESS);
    if (jumps < LONG) return 0;
    const floor = Math.max(least, ROUGHNESS_CHANCE * this.usualJump);
    const place = this.#roughness.place(cells[At.Roughness], jump, floor);
    this.#roughness.add(cells[At.Roughness]);
    return this.direction === "both" ? Math.abs(place) : 0;
  }

  forgetSeason(): void {
    this.#seasonalMeans.forget();
  }
}
