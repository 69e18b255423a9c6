// Rewrites a forest for assembly/forest/slice.ts, which scores many rows faster than a walk does.
import { sortedValues } from "../../stats/sort.js";
import { FOREST } from "../../wasm/generated/forest.js";
import type { Scratch } from "../../wasm/scratch.js";
import type { ScoreWindow } from "../scorer.js";
import { LEAF, type Forest } from "./model.js";

const SET_BYTES = 32;
const LEVELS = 8;
const CODES = 1 << LEVELS;
const TREES_PER_PASS = 4;
/** Fewer rows do not repay the plan, and more trees would make it large. */
const MIN_ROWS = 1024;
const MAX_TREES = 2048;

export function isWorthSlicing({ depth, trees }: Forest, rows: number): boolean {
  return rows >= MIN_ROWS && depth <= LEVELS && trees <= MAX_TREES;
}

/** Every split, column by column and ascending, and where each column's start. */
function sortSplits(forest: Forest, cols: number): { splits: Float64Array; starts: Int32Array } {
  const starts = new Int32Array(cols + 1);
  for (let node = 0; node < forest.nodes; node++) {
    if (forest.columnOf(node) !== LEAF) starts[forest.columnOf(node)]++;
  }
  for (let c = 0; c < cols; c++) starts[c + 1] += starts[c];
  const splits = new Float64Array(starts[cols]);
  for (let node = 0; node < forest.nodes; node++) {
    const column = forest.columnOf(node);
    if (column !== LEAF) splits[--starts[column]] = forest.valueAt(node);
  }
  for (let c = 0; c < cols; c++) {
    splits.set(sortedValues(splits.subarray(starts[c], starts[c + 1])), starts[c]);
  }
  return { splits, starts };
}

export function prepareSlices(scratch: Scratch, forest: Forest): ScoreWindow {
  const kernels = scratch.use(FOREST);
  const cols = forest.ranges.length / 2;
  const { splits, starts } = sortSplits(forest, cols);
  const trees = Math.ceil(forest.trees / TREES_PER_PASS) * TREES_PER_PASS;
  const [sorted, columnStarts] = [scratch.push(splits), scratch.push(starts)];
  const work = scratch.reserve(kernels.sliceWorkBytes(splits.length, cols));
  const steps = scratch.reserveI32(3 * splits.length);
  const treeStarts = scratch.reserveI32(trees + 1);
  const tables = scratch.reserveF64(trees * CODES);

  // A split becomes a step: its node, its set of rows and its level. A leaf goes into its tree's
  // table under its code. The trees that pad the last pass are one leaf of length 0.
  const stepList = scratch.i32(steps, 3 * splits.length);
  const startList = scratch.i32(treeStarts, trees + 1).fill(splits.length);
  const paths = scratch.f64(tables, trees * CODES).fill(0, forest.trees * CODES);
  const [codes, levels] = [new Uint8Array(2 * CODES), new Uint8Array(2 * CODES)];
  for (let tree = 0, step = 0; tree < forest.trees; tree++) {
    startList[tree] = step / 3;
    for (let i = 0, end = 1, node = forest.roots[tree]; i < end; i++, node++) {
      const column = forest.columnOf(node);
      const value = forest.valueAt(node);
      if (column === LEAF) {
        paths[tree * CODES + codes[i]] = value;
        continue;
      }
      const first = starts[column];
      const place = first + kernels.placeOf(sorted + 8 * first, starts[column + 1] - first, value);
      stepList[step++] = i * SET_BYTES;
      stepList[step++] = (place + column + 1) * SET_BYTES;
      stepList[step++] = levels[i] * SET_BYTES;
      codes[end] = codes[i];
      codes[end + 1] = codes[i] | (1 << levels[i]);
      levels[end++] = levels[end++] = levels[i] + 1;
    }
  }

  const plan = [sorted, columnStarts, steps, treeStarts, tables, trees, work] as const;
  return ({ pointer, stride, rows }, out) =>
    kernels.sliceForest(...plan, pointer, stride, cols, rows, out);
}
