// Standard deviations of surprise, and the chances that they stand for. Good to about 0.005.
import { NORMAL } from "../wasm/generated/normal.js";
import { exp, log } from "../wasm/math.js";
import { pureKernels } from "../wasm/scratch.js";

/** The chance that a standard normal value is beyond ±z. */
export function chanceBeyond(z: number): number {
  return exp(pureKernels(NORMAL).logChanceBeyond(z));
}

/** The z that a standard normal value is beyond, either way, with this positive chance. */
export function zForChance(chance: number): number {
  return pureKernels(NORMAL).zForLogChance(log(chance));
}
