// The chance that a standard normal value is beyond ±z, to 1.2% (Börjesson and Sundberg, 1979).
// It is kept as a logarithm, which does not underflow.
import { getF64, setF64 } from "../memory";

const LOG_ROOT_HALF_PI = 0.22579135264472744;
const NEWTON_STEPS = 4;

/** The density at z over the chance of a greater value. */
function hazard(z: f64): f64 {
  return (1.0 - 1.0 / Math.PI) * z + sqrt(z * z + 2.0 * Math.PI) / Math.PI;
}

export function logChanceBeyond(z: f64): f64 {
  return -0.5 * z * z - LOG_ROOT_HALF_PI - Math.log(hazard(z));
}

function firstGuess(logChance: f64): f64 {
  return sqrt(max(-2.0 * logChance, 0.0) + 2.0 / Math.PI) - sqrt(2.0 / Math.PI);
}

function newtonStep(z: f64, logChance: f64): f64 {
  return z + (logChanceBeyond(z) - logChance) / hazard(z);
}

/** The inverse of `logChanceBeyond`. */
export function zForLogChance(logChance: f64): f64 {
  let z = firstGuess(logChance);
  for (let step = 0; step < NEWTON_STEPS; step++) z = newtonStep(z, logChance);
  return max(z, 0.0);
}

/** The same for many. Each step is taken for all of them, so that their long chains overlap. */
export function zForLogChances(logChances: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setF64(out, i, firstGuess(getF64(logChances, i)));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    for (let i = 0; i < count; i++)
      setF64(out, i, newtonStep(getF64(out, i), getF64(logChances, i)));
  }
  for (let i = 0; i < count; i++) setF64(out, i, max(getF64(out, i), 0.0));
}
