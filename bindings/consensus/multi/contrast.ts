// A structure is judged by contrast, not support: its band must be denser than the flanks beside it.
// That needs only residuals, and holds however uneven the clutter is at larger scales.
import { log, logChoose } from "../../wasm/math.js";
import { surprise } from "../chance.js";

/** In thresholds: the flanks reach this far, and their inner part, the shoulder, this far. */
export const FLANK = 6;
export const SHOULDER = 2;
/** A threshold is usually generous, so the middle of the band is tested on its own as well. */
export const CORE = 0.5;
/** The false alarms allowed among all the possible samples. */
const FALSE_ALARMS = 0.05;
/** A band along the rim of even clutter has one flank only, and so holds this share of the rows. */
const RIM_SHARE = 2 / (FLANK + 1);
/** With many rows any bump is significant, so a band must also be this many times as dense. */
const MIN_FLANK_RATIO = 2.5;
const MIN_SHOULDER_RATIO = 1.5;

/** How many rows lie within CORE, 1, SHOULDER and FLANK thresholds of a model. */
export interface Contrast {
  readonly core: number;
  readonly band: number;
  readonly shoulder: number;
  readonly flank: number;
}

/** The log of the number of models that chance could try on `rows` rows. */
export function priceOfModel(rows: number, minimalSize: number): number {
  return logChoose(rows, minimalSize) - log(FALSE_ALARMS);
}

/** By how much, in nats, a contrast beats chance. Only a structure's is positive. */
export function marginOverChance(contrast: Contrast, rows: number, minimalSize: number): number {
  const { core, band, shoulder, flank } = contrast;
  const price = priceOfModel(rows, minimalSize);
  const marginWithin = (width: number, inside: number): number => {
    const isDenser = (ratio: number, reach: number, within: number): boolean =>
      inside * (reach - width) >= ratio * width * (within - inside);
    const against = (share: number): number =>
      surprise(inside - minimalSize, flank - minimalSize, width * share);
    const isSharp =
      isDenser(MIN_FLANK_RATIO, FLANK, flank) && isDenser(MIN_SHOULDER_RATIO, SHOULDER, shoulder);
    if (!isSharp || inside <= minimalSize) return -Infinity;
    // Few bands run along a rim, so that test allows for far fewer tries.
    return Math.min(against(1 / FLANK) - price, against(RIM_SHARE) - log(rows));
  };
  return Math.max(marginWithin(1, band), marginWithin(CORE, core));
}
