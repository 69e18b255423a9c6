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

/** A determinant under this share of one of its terms is their rounding. */
const SINGULAR = 64 * Number.EPSILON;
const SPLITTER = 2 ** 27 + 1;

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

/** What rounding takes from a · b, by Dekker's splitting (1971). */
function lostFromProduct(a: number, b: number): number {
  const [highA, highB] = [a, b].map((value) => SPLITTER * value - (SPLITTER * value - value));
  const [lowA, lowB] = [a - highA, b - highB];
  return highA * highB - a * b + highA * lowB + lowA * highB + lowA * lowB;
}

function cofactor(matrix: number[][], row: number, column: number): number {
  const minor = matrix
    .filter((_, r) => r !== row)
    .map((values) => values.filter((_, c) => c !== column));
  return ((row + column) % 2 ? -1 : 1) * determinant(minor);
}

function determinant(matrix: number[][]): number {
  if (matrix.length > 2) {
    return matrix[0].reduce((sum, value, c) => sum + value * cofactor(matrix, 0, c), 0);
  }
  // For a homography in map coordinates, the two products share most of their digits.
  const [[a, b], [c, d]] = matrix;
  return a * d - b * c + (lostFromProduct(a, d) - lostFromProduct(b, c));
}

/** The transform or homography that takes the second points back to the first. */
export function invertTransform<Values extends readonly number[]>(params: {
  readonly matrix: Values;
}): { matrix: { -readonly [K in keyof Values]: number } } {
  const matrix = rowsOf(params);
  const whole = determinant(matrix);
  const adjugate = matrix.flatMap((_, r) => matrix.map((_, c) => cofactor(matrix, c, r)));
  const terms = matrix.flatMap((_, r) =>
    matrix.map((row, c) => row[r] * adjugate[r * matrix.length + c]),
  );
  if (!terms.every((term) => Math.abs(whole) > SINGULAR * Math.abs(term))) {
    throw new InputError("params.matrix is singular; expected a transform that has an inverse.");
  }
  // As from a fit, the last entry is 1 unless it is 0.
  const divisor = adjugate[adjugate.length - 1] || whole;
  const inverse = adjugate.map((value) => value / divisor + 0);
  return { matrix: inverse as { -readonly [K in keyof Values]: number } };
}
