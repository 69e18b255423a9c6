// Accuracy and time of homographies and fundamental matrices, beside OpenCV.
// Usage: npm run bench:pairs
import { median } from "inlier";
import { Bench } from "tinybench";
import { readImagePairs } from "./support/data.js";
import { hasPeer, INSTALL_HELP, runPeer } from "./support/peers.js";
import { markdownTable } from "./support/table.js";
import { draws } from "./support/draws.js";
import type { ImagePairs } from "./support/workload.js";
import { pairTrial } from "./workloads/shapes.js";

const ORDERS = 30;
const TIMING_MILLISECONDS = 1000;
const OPENCV = ["RANSAC", "USAC_FAST", "USAC_MAGSAC"];

function row(method: string, errors: number[], milliseconds: number): Record<string, string> {
  return {
    Method: method,
    "Mean error (px)": (errors.reduce((a, b) => a + b) / errors.length).toFixed(2),
    "Median error (px)": median(errors).toFixed(2),
    "Time (ms)": milliseconds.toFixed(1),
  };
}

/** Each pair in many orders of its rows. OpenCV takes no seed, and one run says little of either side. */
function inManyOrders(pairs: number[][][]): number[][][] {
  const { uniform } = draws(0);
  const shuffled = (rows: number[][]): number[][] =>
    rows
      .map((match) => ({ match, key: uniform() }))
      .sort((a, b) => a.key - b.key)
      .map(({ match }) => match);
  return Array.from({ length: ORDERS }, () => pairs.map(shuffled)).flat();
}

function compare(name: keyof ImagePairs, pairs: ImagePairs, withPeers: boolean): void {
  const trial = pairTrial(name, { ...pairs, [name]: inManyOrders(pairs[name]) });
  const bench = new Bench({
    time: TIMING_MILLISECONDS,
    iterations: 3,
    warmup: false,
    throws: true,
  });
  const errors = trial.errors(trial.answer(trial.run()));
  const [{ result }] = bench.add("inlier", trial.run).runSync();
  const rows = [row("inlier", errors, ("latency" in result ? result.latency.p50 : NaN) / ORDERS)];
  for (const method of withPeers ? OPENCV : []) {
    const run = runPeer(
      `shapes.${name}_${method.toLowerCase()}`,
      trial.inputs,
      TIMING_MILLISECONDS,
    );
    const title = `OpenCV ${run.versions.cv2} ${method}`;
    rows.push(row(title, trial.errors(run.answer), median(run.times) / ORDERS));
  }
  console.log(`${name}, ${pairs[name].length} pairs\n${markdownTable(rows)}\n`);
}

const pairs = readImagePairs();
if (!pairs) throw new Error("Set INLIER_DATA to the folder of reference data sets.");
const withPeers = hasPeer("shapes.homography_ransac");
if (!withPeers) console.log(INSTALL_HELP);
compare("homography", pairs, withPeers);
compare("fundamental", pairs, withPeers);
