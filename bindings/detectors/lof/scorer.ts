import { withScratch, type Scratch } from "../../wasm/scratch.js";
import {
  loadRow,
  makeScorer,
  type Explains,
  type Scorer,
  type ScorerState,
  type ScoreWindow,
} from "../scorer.js";
import { PointIndex, type Shape } from "./point-index.js";

export interface LofScorer extends Scorer<"localOutlierFactor">, Explains {
  /** The number of neighbours used. */
  readonly neighbors: number;
}

export interface LofState extends ScorerState<"localOutlierFactor">, Shape {
  /** The power of two that rows are multiplied by. */
  readonly scale: number;
  /** A copy of the `PointIndex`. */
  readonly block: Float64Array;
}

function prepareLof(scratch: Scratch, state: LofState, total: number): ScoreWindow {
  const { kernels } = scratch;
  const index = new PointIndex(scratch, state, scratch.resident(state.block));
  index.prepareFor(total);
  return ({ pointer, stride, cols, rows }, out) =>
    withScratch(() => {
      const queries = scratch.reserveF64(rows * cols);
      kernels.scaleRows(pointer, stride, cols, rows, state.scale, queries);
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
    const { pointer: query, stride, cols } = loadRow(scratch, row);
    const out = scratch.reserveF64(cols);
    scratch.kernels.scaleRows(query, stride, cols, 1, state.scale, query);
    const { lists } = index.search(query, 1, out);
    scratch.kernels.blameColumns(index.workspace, query, lists, scratch.getF64(out), out);
    return scratch.readNumbers(out, cols);
  });
}

export function makeLofScorer<Details extends object>(
  state: LofState,
  details: Details,
): LofScorer & Details {
  const { neighbors } = state;
  const method = {
    prepare: (scratch: Scratch, rows: number) => prepareLof(scratch, state, rows),
    blame: (row: ArrayLike<number>) => blameColumns(state, row),
  };
  return makeScorer(state, method, { neighbors, ...details }) as LofScorer & Details;
}
