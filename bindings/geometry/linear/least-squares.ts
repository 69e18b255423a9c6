import { columnPointer, type Columns } from "../../wasm/columns.js";
import { LINEAR } from "../../wasm/generated/linear.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import type { LinearModel } from "./linear-model.js";

/** Few enough rows for an engine to swap in optimised code during its first long fit. */
const ROWS_PER_CALL = 8192;

/**
 * The QR solver. Its data is X's `cols` columns, then y, then the weights if there is one column
 * more. The weights must be positive, and neither huge nor tiny.
 */
export class LeastSquares {
  /** Of the last solve: its fit, its rows, and its independent columns with the intercept's. */
  solution: LinearModel = [];
  rows = 0;
  rank = 0;
  /** The root of its weighted sum of squared residuals. */
  residualLength = 0;
  readonly workspace: Pointer;
  private readonly model: Pointer;

  constructor(
    private readonly scratch: Scratch,
    private readonly cols: number,
    private readonly fitIntercept: boolean,
  ) {
    this.workspace = scratch.reserve(scratch.use(LINEAR).qrBytes(cols));
    this.model = scratch.reserveF64(2 + 2 * cols);
  }

  begin(): void {
    this.rows = 0;
    this.scratch.use(LINEAR).qrBegin(this.workspace, this.cols, this.fitIntercept);
  }

  /** Adds the `count` rows that `rows` lists. `reweighted` replaces the data's own weights. */
  absorb(data: Columns, rows: Pointer, count: number, reweighted?: Pointer): void {
    const { qrAbsorb } = this.scratch.use(LINEAR);
    const own = data.cols > this.cols + 1 ? columnPointer(data, this.cols + 1) : 0;
    const weights = reweighted ?? own;
    this.rows += count;
    for (let done = 0; done < count; done += ROWS_PER_CALL) {
      const some = Math.min(ROWS_PER_CALL, count - done);
      qrAbsorb(this.workspace, data.pointer, data.stride, weights, rows + done * 4, some);
    }
  }

  solve(): LinearModel {
    const { scratch, model, cols } = this;
    this.rank = scratch.use(LINEAR).qrSolve(this.workspace, model);
    this.residualLength = scratch.getF64(model, 1 + 2 * cols);
    return (this.solution = scratch.readNumbers(model, 1 + 2 * cols));
  }

  /** One of `rank` models whose predictions are orthonormal on the last solve's weighted rows. */
  basis(index: number): LinearModel {
    this.scratch.use(LINEAR).qrBasis(this.workspace, index, this.model);
    return this.scratch.readNumbers(this.model, 1 + 2 * this.cols);
  }

  fit(data: Columns, rows: Pointer, count: number, reweighted?: Pointer): LinearModel {
    this.begin();
    this.absorb(data, rows, count, reweighted);
    return this.solve();
  }
}
