// Before and after the fit of a transform: pairing points up, and applying what was found.
import { cellError, copyTable } from "../data/cells.js";
import { plural } from "../data/describe.js";
import { reject } from "../data/options.js";
import { pointTable, type Points } from "../data/points.js";
import { checkSize, isVector, type NumericTable } from "../data/table.js";
import { InputError } from "../errors.js";

/** Row-major. */
export interface FlatPoints {
  readonly data: Float64Array<ArrayBuffer>;
  readonly cols: number;
  readonly rows: number;
}

interface HasMatrix {
  readonly matrix: ArrayLike<number>;
}

/** A determinant under this share of its terms' sizes is their rounding. */
const SINGULAR = 16 * Number.EPSILON;

/** Tables with the same rows, side by side. A missing value is NaN. */
function flatten(tables: NumericTable[]): FlatPoints {
  const [{ rows, label }] = tables;
  const cols = tables.reduce((sum, table) => sum + table.cols, 0);
  checkSize(label, rows, cols);
  const data = new Float64Array(rows * cols);
  let column = 0;
  for (const table of tables) {
    const values = new Float64Array(rows * table.cols);
    copyTable(table, values, 0);
    const [rowStep, columnStep] = table.layout === "flat" ? [table.cols, 1] : [1, rows];
    for (let c = 0; c < table.cols; c++, column++) {
      for (let row = 0; row < rows; row++) {
        const value = values[row * rowStep + c * columnStep];
        if (Math.abs(value) === Infinity) throw cellError(table, row, c, value);
        data[row * cols + column] = value;
      }
    }
  }
  return { data, cols, rows };
}

/** The rows that a transform, a homography or a fundamental matrix is fitted to: each point, then its match. */
export function pairPoints(from: Points, to: Points): FlatPoints {
  const tables = [pointTable(from, "from"), pointTable(to, "to")];
  const [expected, received] = tables.map(
    ({ rows, cols }) => `${plural(rows, "point")} of ${plural(cols, "coordinate")}`,
  );
  if (received !== expected) {
    throw new InputError(`to has ${received}; expected ${expected}, like from.`);
  }
  return flatten(tables);
}

function rowsOf(params: HasMatrix): number[][] {
  const values = isVector(params?.matrix) ? Array.from(params.matrix) : [];
  const side = Math.sqrt(values.length);
  if ((side !== 3 && side !== 4) || !values.every(Number.isFinite)) {
    reject("params", params, "a fit's params, whose matrix has 9 or 16 finite numbers");
  }
  return Array.from({ length: side }, (_, r) => values.slice(r * side, (r + 1) * side));
}

/** Where a transform or a homography takes each point. One that lacks a coordinate comes out as NaN. */
export function transformPoints(params: HasMatrix, points: Points): FlatPoints {
  const matrix = rowsOf(params);
  const axes = matrix.length - 1;
  const table = pointTable(points, "points");
  if (table.cols !== axes) {
    throw new InputError(
      `points has ${plural(table.cols, "column")}; expected ${axes} for a ${axes + 1} × ${axes + 1} matrix.`,
    );
  }
  const result = flatten([table]);
  const { data } = result;
  const image = new Float64Array(axes + 1);
  for (let at = 0; at < data.length; at += axes) {
    for (let r = 0; r <= axes; r++) {
      const row = matrix[r];
      let sum = row[axes];
      for (let c = 0; c < axes; c++) sum += row[c] * data[at + c];
      image[r] = sum;
    }
    for (let c = 0; c < axes; c++) data[at + c] = image[c] / image[axes];
  }
  return result;
}

function without(matrix: number[][], row: number, column: number): number[][] {
  return matrix.filter((_, r) => r !== row).map((values) => values.filter((_, c) => c !== column));
}

/** By Laplace's expansion. With a `sign` of 1 no term is subtracted. */
function determinant(matrix: number[][], sign = -1): number {
  if (matrix.length === 0) return 1;
  const term = (value: number, c: number): number =>
    (c % 2 ? sign : 1) * value * determinant(without(matrix, 0, c), sign);
  return matrix[0].reduce((sum, value, c) => sum + term(value, c), 0);
}

/** The transform or homography that takes the second points back to the first. */
export function invertTransform<Values extends readonly number[]>(params: {
  readonly matrix: Values;
}): { matrix: { -readonly [K in keyof Values]: number } } {
  const matrix = rowsOf(params);
  const whole = determinant(matrix);
  const sizes = matrix.map((row) => row.map(Math.abs));
  if (!(Math.abs(whole) > SINGULAR * determinant(sizes, 1))) {
    throw new InputError("params.matrix is singular; expected a transform that has an inverse.");
  }
  const adjugate = matrix.flatMap((_, r) =>
    matrix.map((_, c) => ((r + c) % 2 ? -1 : 1) * determinant(without(matrix, c, r))),
  );
  // As from a fit, the last entry is 1 unless it is 0.
  const divisor = adjugate[adjugate.length - 1] || whole;
  const inverse = adjugate.map((value) => value / divisor + 0);
  return { matrix: inverse as { -readonly [K in keyof Values]: number } };
}
