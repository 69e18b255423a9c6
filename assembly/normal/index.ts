// The chance that a standard normal value is beyond ±z, to 1.2% (Börjesson and Sundberg, 1979).
// It is kept as a logarithm, which does not underflow.
import { getF64, getPair, setF64, setPair } from "../memory";
import { mulAdd } from "../vectors";
import { logPair } from "./log-pair";

const LOG_ROOT_HALF_PI = 0.22579135264472744;
const NEWTON_STEPS = 4;

/** The density at z over the chance of a greater value. */
function hazards(z: v128): v128 {
  const root = f64x2.sqrt(mulAdd(z, z, f64x2.splat(2.0 * Math.PI)));
  return mulAdd(f64x2.splat(1.0 - 1.0 / Math.PI), z, f64x2.div(root, f64x2.splat(Math.PI)));
}

function logChancesAt(z: v128, hazard: v128): v128 {
  const exponent = f64x2.mul(f64x2.mul(f64x2.splat(-0.5), z), z);
  return f64x2.sub(f64x2.sub(exponent, f64x2.splat(LOG_ROOT_HALF_PI)), logPair(hazard));
}

export function logChanceBeyond(z: f64): f64 {
  const both = f64x2.splat(z);
  return f64x2.extract_lane(logChancesAt(both, hazards(both)), 0);
}

/** The same for the sizes of many. */
export function logChancesBeyond(zs: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i += 2) {
    const z = f64x2.abs(getPair(zs, i));
    setPair(out, i, logChancesAt(z, hazards(z)));
  }
}

function firstGuess(logChance: f64): f64 {
  return sqrt(max(-2.0 * logChance, 0.0) + 2.0 / Math.PI) - sqrt(2.0 / Math.PI);
}

function newtonSteps(z: v128, logChances: v128): v128 {
  const hazard = hazards(z);
  return f64x2.add(z, f64x2.div(f64x2.sub(logChancesAt(z, hazard), logChances), hazard));
}

/** The inverse of `logChanceBeyond`. */
export function zForLogChance(logChance: f64): f64 {
  let z = f64x2.splat(firstGuess(logChance));
  for (let step = 0; step < NEWTON_STEPS; step++) z = newtonSteps(z, f64x2.splat(logChance));
  return max(f64x2.extract_lane(z, 0), 0.0);
}

/** The same for many. Each step is taken for all of them, so that their long chains overlap. */
export function zForLogChances(logChances: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setF64(out, i, firstGuess(getF64(logChances, i)));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    for (let i = 0; i < count; i += 2)
      setPair(out, i, newtonSteps(getPair(out, i), getPair(logChances, i)));
  }
  for (let i = 0; i < count; i++) setF64(out, i, max(getF64(out, i), 0.0));
}
