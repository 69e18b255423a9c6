// The body of each kind of file, as docs/saving.md gives it. Reading checks all that kernels rely on.
import type { Schema } from "../data/table.js";
import { Forest, MAX_ROWS_PER_TREE, MAX_TREES } from "../detectors/forest/model.js";
import { makeForestScorer, type ForestState } from "../detectors/forest/scorer.js";
import { indexPoints, MAX_NEIGHBORS, unindexPoints } from "../detectors/lof/point-index.js";
import { makeLofScorer, type LofState } from "../detectors/lof/scorer.js";
import { makeRuleScorer, type RuleState } from "../detectors/rule-scorer.js";
import { makeLinearFit, type LinearState } from "../regression/linear-fit.js";
import { checkSaved, f64, i32, join, type Field, type Reader } from "./bytes.js";

export interface Codec<State extends { kind: string }> {
  write(state: State): Field[];
  read(reader: Reader, head: Schema & Pick<State, "kind">): object;
}

const ANY_FINITE = -Number.MAX_VALUE;
const POSITIVE = Number.MIN_VALUE;

/** What the neighbour kernels can take without overflow. Fitted models stay well inside. */
const MAX_COORDINATE = 1e150;
const MAX_WEIGHT = 1e9;
const DISTANCES = [1e-160, 1e160] as const;

export const linearCodec: Codec<LinearState> = {
  write: ({ model }) => [Float64Array.from(model)],
  read(reader, head) {
    const model = [...reader.numbers("coefficient", 1 + 2 * head.cols, ANY_FINITE)];
    return makeLinearFit({ ...head, model }, {});
  },
};

export const ruleCodec: Codec<RuleState> = {
  write: ({ threshold, from, to, spread, lower, upper }) => [
    f64(threshold, from, to, spread, lower, upper),
  ],
  read(reader, head) {
    const [threshold] = reader.numbers("threshold", 1, POSITIVE);
    const [from, to, spread] = reader.numbers("centre or spread", 3, ANY_FINITE);
    const [lower, upper] = reader.f64s(2);
    const isOrdered = lower <= from && from <= to && to <= upper && spread >= 0;
    checkSaved(isOrdered && head.cols === 1, "it has impossible fences");
    return makeRuleScorer({ ...head, threshold, from, to, spread, lower, upper }, {});
  },
};

export const forestCodec: Codec<ForestState> = {
  write({ threshold, forest }) {
    const { trees, rowsPerTree, ranges, columns, values } = forest.toTrees();
    return [f64(threshold), i32(trees, rowsPerTree, columns.length), ranges, columns, values];
  },
  read(reader, head) {
    const [threshold] = reader.numbers("threshold", 1, 0, 1);
    const trees = reader.count("the number of trees", 1, MAX_TREES);
    const rowsPerTree = reader.count("rowsPerTree", 2, MAX_ROWS_PER_TREE);
    const nodes = reader.count("the number of nodes", trees);
    const ranges = reader.numbers("range", 2 * head.cols, ANY_FINITE);
    const isOrdered = ranges.every((value, i) => i % 2 === 0 || value >= ranges[i - 1]);
    checkSaved(isOrdered, "it has an impossible range");
    const [columns, values] = [reader.i32s(nodes), reader.f64s(nodes)];
    const forest = new Forest({ trees, rowsPerTree, ranges, columns, values });
    return makeForestScorer({ ...head, threshold, forest }, {});
  },
};

export const lofCodec: Codec<LofState> = {
  write(state) {
    const { count, neighbors, rows, perPoint } = unindexPoints(state, state.block);
    return [f64(state.threshold, state.scale), i32(count, neighbors), rows, perPoint];
  },
  read(reader, head) {
    const [threshold, scale] = reader.numbers("threshold or scale", 2, POSITIVE);
    const count = reader.count("the number of rows", 1);
    const most = Math.min(count - 1, MAX_NEIGHBORS);
    const shape = { count, cols: head.cols, neighbors: reader.count("neighbors", 0, most) };
    const rows = reader.numbers("row", count * head.cols, -MAX_COORDINATE, MAX_COORDINATE);
    const weights = reader.numbers("weight", count, 1, MAX_WEIGHT);
    const distances = reader.numbers("distance", 2 * count, ...DISTANCES);
    const perPoint = new Float64Array(join([weights, distances]).buffer);
    const block = indexPoints({ ...shape, rows, perPoint });
    return makeLofScorer({ ...head, ...shape, threshold, scale, block }, {});
  },
};
