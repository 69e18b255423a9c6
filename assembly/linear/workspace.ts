import { f64Address, setF64 } from "../memory";
import { tileBytes } from "../moments";

const HEADER_BYTES: usize = 96;
/** A tile of this many values stays in the first-level cache. */
const TILE_VALUES = 3072;

/**
 * A least-squares problem in progress. Rows arrive a tile at a time and are folded into one
 * triangle (Demmel, Grigori, Hoemmen and Langou, 2012), so memory does not depend on their number.
 * The columns are the intercept's ones if any, then X, then y.
 */
@unmanaged
export class Qr {
  width!: i32;
  /** 1 with an intercept, else 0: the index of the first column of X. */
  firstFeature!: i32;
  tileRows!: i32;
  rows!: f64;
  /** Once solved: the number of independent columns, with the intercept's. */
  rank!: i32;
  /** width × width, row-major. */
  triangle!: usize;
  /** Per column: the value subtracted from it. */
  origins!: usize;
  /** Per column: the power of two that it is multiplied by, to keep squares in range. */
  scales!: usize;
  /** Per column: its largest magnitude so far. */
  peaks!: usize;
  /** Per row of the tile: the square root of its weight. */
  rootWeights!: usize;
  tile!: usize;

  /** Whether the rows so far are in `moments`, and not in the triangle. See gram.ts. */
  isSumming!: bool;
  rowsAtTry!: f64;
  /** Per column: what the sums subtract from it, its coefficient, and the most its squares may be. */
  centers!: usize;
  slopes!: usize;
  limits!: usize;
  /** Lower triangles. */
  moments!: usize;
  spare!: usize;
  gramTile!: usize;

  tileColumn(column: i32): usize {
    return f64Address(this.tile, column * this.tileRows);
  }

  /** Solving frees the tile. It then holds a solution, and the column of each pivot. */
  get pivots(): usize {
    return this.tileColumn(this.width >> 1);
  }

  triangleRow(row: i32): usize {
    return f64Address(this.triangle, row * this.width);
  }
}

function tileRowsFor(width: i32): i32 {
  return max(64, min(512, TILE_VALUES / width) & ~7);
}

/** Three square matrices and six vectors, in whole pairs. */
function matrixValues(width: i32): i32 {
  return (3 * width * (width + 2) + 1) & ~1;
}

/** The size of a workspace for `cols` columns of X. */
export function qrBytes(cols: i32): usize {
  const width = cols + 2;
  const tileValues = (width + 1) * tileRowsFor(width);
  return f64Address(HEADER_BYTES + tileBytes(width), matrixValues(width) + tileValues);
}

/** Starts a problem with no rows. */
export function qrBegin(workspace: usize, cols: i32, hasIntercept: bool): void {
  assert(offsetof<Qr>() <= HEADER_BYTES);
  const qr = changetype<Qr>(workspace);
  const width = cols + 1 + i32(hasIntercept);
  qr.width = width;
  qr.firstFeature = i32(hasIntercept);
  qr.tileRows = tileRowsFor(cols + 2);
  qr.rows = qr.rowsAtTry = 0.0;
  qr.isSumming = false;
  qr.triangle = workspace + HEADER_BYTES;
  qr.origins = f64Address(qr.triangle, width * width);
  qr.peaks = f64Address(qr.origins, width);
  qr.scales = f64Address(qr.peaks, width);
  qr.centers = f64Address(qr.scales, width);
  qr.slopes = f64Address(qr.centers, width);
  qr.limits = f64Address(qr.slopes, width);
  qr.moments = f64Address(qr.limits, width);
  qr.spare = f64Address(qr.moments, width * width);
  qr.gramTile = f64Address(qr.triangle, matrixValues(width));
  qr.rootWeights = qr.gramTile + tileBytes(width);
  qr.tile = f64Address(qr.rootWeights, qr.tileRows);
  for (let i = 0, zeros = width * (width + 2); i < zeros; i++) setF64(qr.triangle, i, 0.0);
  for (let c = 0; c < width; c++) setF64(qr.scales, c, 1.0);
}
