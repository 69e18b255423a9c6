import { exp } from "../wasm/math.js";

const SQRT_TWO_PI = 2.5066282746310007;

function normalDensity(z: number): number {
  return exp((-z * z) / 2) / SQRT_TWO_PI;
}

/** The normal distribution's share between 0 and z, over its density at z: Marsaglia's series (2004). */
function shareOverDensity(z: number): number {
  let sum = z;
  for (let term = z, odd = 3; term > 1e-12 * sum; odd += 2) sum += term *= (z * z) / odd;
  return sum;
}

/** The share of a normal distribution within z standard deviations. */
export function centralShare(z: number): number {
  return 2 * shareOverDensity(z) * normalDensity(z);
}

/** The standard deviation of what a standard normal distribution has within ±z. */
export function truncatedDeviation(z: number): number {
  const whole = 7;
  return z > whole ? 1 : Math.sqrt(1 - z / shareOverDensity(z));
}

/** The standard deviation of the central `share` of a standard normal distribution. */
export function trimmedDeviation(share: number): number {
  if (share >= 1) return 1;
  // Newton's method climbs this concave function from below, and never overshoots.
  let z = 0;
  for (let step = 1; step > 1e-6; z += step) {
    step = (share - centralShare(z)) / (2 * normalDensity(z));
  }
  return truncatedDeviation(z);
}

/** For 1, 2, … degrees of freedom, where the expansion below is off by more than 0.1%. */
const SMALL_STUDENT_CUTS = [235.8, 19.207, 9.219, 6.62, 5.507, 4.904];

/** The value of Student's t that is as rare as three standard deviations of a normal distribution. */
export function studentCut(freedom: number): number {
  if (freedom <= SMALL_STUDENT_CUTS.length) return SMALL_STUDENT_CUTS[Math.max(freedom, 1) - 1];
  // Abramowitz and Stegun 26.7.5, at x = 3.
  return 3 + (7.5 + (17.25 + (31.375 + 45.671875 / freedom) / freedom) / freedom) / freedom;
}
