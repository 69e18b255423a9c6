import { f64, i32, join, POSITIVE } from "../../data/bytes.js";
import type { ModelForm } from "../../data/method.js";
import { reserveColumns, type Columns } from "../../wasm/columns.js";
import { NEIGHBOURS } from "../../wasm/generated/neighbours.js";
import { withScratch, type Pointer, type Scratch } from "../../wasm/scratch.js";
import {
  loadRow,
  makeScorer,
  type Explains,
  type Scorer,
  type ScorerState,
  type ScoreWindow,
} from "../scorer.js";
import { readUnits, standardiseRows, type Units } from "../standardise.js";
import {
  indexPoints,
  MAX_NEIGHBORS,
  PointIndex,
  unindexPoints,
  type IndexSize,
} from "./point-index.js";

export interface LofScorer extends Scorer<"localOutlierFactor">, Explains {
  /** The number of neighbours used. */
  readonly neighbors: number;
}

export interface LofState extends ScorerState<"localOutlierFactor">, IndexSize {
  /** If the columns are scaled. */
  readonly units?: Units;
  /** The power of two that rows are then multiplied by. */
  readonly scale: number;
  /** Then they are rounded to multiples of this, unless it is 0. */
  readonly grid: number;
  /** A copy of the `PointIndex`. */
  readonly block: Float64Array;
}

/** The rows in the index's terms, row-major. */
function toQueries(scratch: Scratch, { units, scale, grid }: LofState, data: Columns): Pointer {
  const { rows, cols } = data;
  const standard = units ? reserveColumns(scratch, rows, cols) : data;
  if (units) standardiseRows(scratch, units, data, standard);
  const queries = scratch.reserveF64(rows * cols);
  scratch
    .use(NEIGHBOURS)
    .scaleRows(standard.pointer, standard.stride, cols, rows, scale, grid, queries);
  return queries;
}

function prepareLof(scratch: Scratch, state: LofState, total: number): ScoreWindow {
  const kernels = scratch.use(NEIGHBOURS);
  const index = new PointIndex(scratch, state, scratch.resident(state.block));
  index.prepareFor(total);
  return (window, out) =>
    withScratch(() => {
      const { rows, cols } = window;
      const queries = toQueries(scratch, state, window);
      for (let start = 0; start < rows;) {
        // Each row's place in `out` holds its radius, then its mean reach, then its factor.
        const [from, to] = [queries + 8 * start * cols, out + 8 * start];
        const { count, lists } = index.search(from, rows - start, to);
        kernels.meanReaches(index.workspace, from, count, lists, to, to);
        kernels.outlierFactors(index.workspace, count, lists, to, to);
        start += count;
      }
    });
}

/** Each column's part in the squared distances from the row to its neighbours. */
function blameColumns(state: LofState, row: ArrayLike<number>): number[] {
  return withScratch((scratch) => {
    const index = new PointIndex(scratch, state, scratch.resident(state.block));
    const { cols } = state;
    const query = toQueries(scratch, state, loadRow(scratch, row));
    const out = scratch.reserveF64(cols);
    const { lists } = index.search(query, 1, out);
    scratch.use(NEIGHBOURS).blameColumns(index.workspace, query, lists, scratch.getF64(out), out);
    return scratch.readNumbers(out, cols);
  });
}

export function makeLofScorer<Details extends object>(
  state: LofState,
  details: Details,
): LofScorer & Details {
  const { neighbors } = state;
  const scoring = {
    prepare: (scratch: Scratch, rows: number) => prepareLof(scratch, state, rows),
    blame: (row: ArrayLike<number>) => blameColumns(state, row),
  };
  return makeScorer(state, scoring, { neighbors, ...details }) as LofScorer & Details;
}

/** What the neighbour kernels can take without overflow. Fitted models stay well inside. */
const MAX_COORDINATE = 1e150;
const MAX_WEIGHT = 1e9;
const DISTANCES = [1e-160, 1e160] as const;

export const lofForm: ModelForm<LofState, LofScorer> = {
  version: 2,
  rowsPerTask: 256,
  write(state) {
    const { count, neighbors, rows, perPoint } = unindexPoints(state, state.block);
    const { threshold, scale, grid, units } = state;
    const scaling = units ? [units.origins, units.factors] : [];
    return [f64(threshold, scale, grid), i32(count, neighbors), rows, perPoint, ...scaling];
  },
  read(reader, head, version) {
    const [threshold, scale] = reader.numbers("threshold or scale", 2, POSITIVE);
    const [grid] = version > 1 ? reader.numbers("grid", 1, 0, MAX_COORDINATE) : [0];
    const count = reader.count("the number of rows", 1);
    const most = Math.min(count - 1, MAX_NEIGHBORS);
    const size = { count, cols: head.cols, neighbors: reader.count("neighbors", 0, most) };
    const rows = reader.numbers("row", count * head.cols, -MAX_COORDINATE, MAX_COORDINATE);
    const weights = reader.numbers("weight", count, 1, MAX_WEIGHT);
    const distances = reader.numbers("distance", 2 * count, ...DISTANCES);
    const perPoint = new Float64Array(join([weights, distances]).buffer);
    return {
      ...head,
      ...size,
      threshold,
      units: version > 1 && !reader.isDone ? readUnits(reader, head.cols) : undefined,
      scale,
      grid,
      block: indexPoints({ ...size, rows, perPoint }),
    };
  },
  revive: makeLofScorer,
};
