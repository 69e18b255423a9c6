// A structure is judged by contrast, not support: its band must be denser than what lies on either
// side of it. A slope or a rim in the clutter's density is denser than one side only.
import { surprise } from "../../stats/significance.js";
import { log, logChoose } from "../../wasm/math.js";

/** In thresholds: the flanks reach this far, and their inner part, the shoulders, this far. */
export const FLANK = 6;
export const SHOULDER = 2;
/**
 * The middle of the band. A threshold is usually generous, so the core is tested on its own too, and
 * searches score by it: in the whole band, a loose model can outscore both structures it straddles.
 */
export const CORE = 0.5;
/** The false alarms that each test allows. */
const FALSE_ALARMS = 0.05;
/** With many rows any bump is significant, so a band must also be this many times as dense. */
const MIN_FLANK_RATIO = 2;
const MIN_SHOULDER_RATIO = 1.5;

/**
 * The share of a band's even clutter that lies within `part` of its width. With `scattersWidely` it
 * is part^1.5: clutter fills an area, but repeated patterns line some of it up.
 */
export function evenShare(part: number, scattersWidely: boolean): number {
  return scattersWidely ? part * Math.sqrt(part) : part;
}

/** A running count of the rows around a model. */
export class Contrast {
  private core = 0;
  private band = 0;
  /** The rows past the band, on each side. */
  private readonly shoulders = [0, 0];
  private readonly flanks = [0, 0];
  private readonly logTries: number;

  /** The model is the best of all those that samples of `rows` rows could give. */
  constructor(
    rows: number,
    private readonly minimalSize: number,
    private readonly scattersWidely: boolean,
  ) {
    this.logTries = logChoose(rows, minimalSize);
  }

  /** `distance` is in thresholds, and at most FLANK. */
  add(distance: number, side: 0 | 1): void {
    if (distance <= CORE) this.core++;
    if (distance <= 1) this.band++;
    else this.flanks[side]++;
    if (distance > 1 && distance <= SHOULDER) this.shoulders[side]++;
  }

  /** Whether chance cannot explain the band, or else its core. */
  standsOut(): boolean {
    return this.standsOutWithin(1, this.band) || this.standsOutWithin(CORE, this.core);
  }

  private standsOutWithin(width: number, inside: number): boolean {
    const { band, shoulders, flanks, minimalSize, scattersWidely } = this;
    /** How far the rows inside refute that they are at most `ratio` times as dense as the rest. */
    const margin = (ratio: number, reach: number, outside: number): number => {
      const share = evenShare(width / reach, scattersWidely);
      const chance = (ratio * share) / (ratio * share + 1 - share);
      const draws = band + outside - minimalSize;
      return surprise(inside - minimalSize, draws, chance) + log(FALSE_ALARMS);
    };
    return (
      inside > minimalSize &&
      margin(1, FLANK, flanks[0] + flanks[1]) > this.logTries &&
      margin(MIN_FLANK_RATIO, FLANK, 2 * Math.max(...flanks)) > 0 &&
      margin(MIN_SHOULDER_RATIO, SHOULDER, 2 * Math.max(...shoulders)) > 0
    );
  }
}
