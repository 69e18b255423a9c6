// Points come as any Matrix, and in two more forms: those of three.js and of point-cloud loaders.
import { InputError } from "../errors.js";
import { plainCells } from "./arrow.js";
import { plural } from "./describe.js";
import { reject, wholeNumber } from "./options.js";
import { checkSize, isVector, matrixTable, type NumericTable } from "./table.js";
import type { Matrix, Vector } from "./types.js";

type Coordinate = number | null | undefined;

export interface PointObject {
  readonly x: Coordinate;
  readonly y: Coordinate;
  readonly z?: Coordinate;
}

/** Each point is `cols` values, `offset` into its `stride`. The values between are never read. */
export interface StridedPoints {
  readonly data: Vector;
  readonly cols: number;
  readonly stride: number;
  readonly offset?: number;
  readonly rows?: number;
}

export type Points = Matrix | readonly PointObject[] | StridedPoints;

function isPointObject(value: unknown): value is PointObject {
  return typeof value === "object" && value !== null && "x" in value && "y" in value;
}

function objectColumns(points: readonly unknown[], label: string): Matrix {
  const objects = Array.from(points, (point, row) =>
    isPointObject(point) ? point : reject(`${label}, row ${row}`, point, "{ x, y }, like row 0"),
  );
  const names: (keyof PointObject)[] = ["x", "y"];
  if (objects.some(({ z }) => z !== undefined)) names.push("z");
  return { columns: names.map((name) => objects.map((point) => point[name])), names };
}

function stridedColumns(points: StridedPoints, label: string): Matrix {
  if (!isVector(points.data)) reject(`${label}.data`, points.data, "an array or typed array");
  const data = plainCells(points.data) as ArrayLike<number>;
  const cols = wholeNumber(1)(points.cols, `${label}.cols`);
  const offset = wholeNumber(0)(points.offset ?? 0, `${label}.offset`);
  const stride = wholeNumber(offset + cols)(points.stride, `${label}.stride`);
  // The last point may lack its padding, but no coordinate.
  const { rows = Math.ceil(data.length / stride) } = points;
  checkSize(label, wholeNumber(0)(rows, `${label}.rows`), cols);
  const needed = (rows - 1) * stride + offset + cols;
  if (data.length < needed) {
    throw new InputError(
      `${label}.data has ${plural(data.length, "value")}; expected ${needed} for ${plural(rows, "point")}.`,
    );
  }
  const isNumeric = ArrayBuffer.isView(data) && typeof data[0] === "number";
  const columns = Array.from({ length: cols }, (_, c) => {
    const column = isNumeric ? new Float64Array(rows) : new Array<number>(rows);
    for (let row = 0; row < rows; row++) column[row] = data[row * stride + offset + c];
    return column;
  });
  return { columns };
}

export function pointTable(points: unknown, label: string): NumericTable {
  if (Array.isArray(points) && isPointObject(points[0])) {
    return matrixTable(objectColumns(points, label), label);
  }
  const isStrided =
    (points as Partial<StridedPoints> | null)?.stride !== undefined && !isVector(points);
  return matrixTable(isStrided ? stridedColumns(points as StridedPoints, label) : points, label);
}
