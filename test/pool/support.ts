import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createPool } from "inlier/pool";
import { onTestFinished } from "vitest";
import { draws } from "../../bench/support/draws.js";
import { range, seeded } from "../support/generate.js";

/** A pool that lasts as long as the test. */
export function testPool(options) {
  const pool = createPool(options);
  onTestFinished(pool.close);
  return pool;
}

/** y = 1 + 2a - b, with every fifth row far off. */
export function plane(rows, seed = 0) {
  const { normal, normalRows } = seeded(seed);
  const X = normalRows(rows, 2);
  return { X, y: X.map(([a, b], i) => 1 + 2 * a - b + normal(0.05) + (i % 5 ? 0 : 9)) };
}

export const flat = (rows) => ({ data: Float64Array.from(rows.flat()), cols: rows[0].length });
export const columnsOf = (rows) => range(rows[0].length, (c) => rows.map((row) => row[c]));

/** Arguments for `ransacRegression` that keep a thread busy for minutes: noise, searched to the end. */
export function endless(options) {
  const { normalMatrix, normal } = draws(1);
  const y = new Float64Array(2000).map(() => normal());
  return [normalMatrix(2000, 20), y, { threshold: 1e-6, maxTrials: 10_000_000, ...options }];
}

/** Runs a module in a new Node process, and parses the JSON that it prints. */
export async function runProgram(code, ...flags) {
  const args = [...flags, "--input-type=module", "--eval", code];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
    timeout: 110_000,
  });
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}
