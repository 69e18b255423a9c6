// The one script that every runtime runs. Each scenario takes the library and returns its results.
import { detection } from "./detection.js";
import { regression } from "./regression.js";
import { shapes } from "./shapes.js";

const SCENARIOS = {
  regression,
  detection,
  shapes,
};

function asBits(_, value) {
  if (ArrayBuffer.isView(value)) return Array.from(value);
  // A NaN's bits are the engine's choice.
  if (typeof value !== "number" || Number.isNaN(value)) return value;
  return new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16);
}

/** Every scenario's results as JSON, with each number written as its bits. */
export function runScenarios(inlier) {
  const results = Object.entries(SCENARIOS).map(([name, run]) => [name, run(inlier)]);
  return JSON.stringify(Object.fromEntries(results), asBits);
}
