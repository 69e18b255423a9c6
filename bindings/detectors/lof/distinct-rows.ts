import { loadColumns } from "../../data/load.js";
import type { NumericTable } from "../../data/table.js";
import type { Missing } from "../../data/types.js";
import { InputError } from "../../errors.js";
import { findDistinct, roundOffGrid } from "../../stats/distinct.js";
import { madOf, rangeOf } from "../../stats/summaries.js";
import { fitTail, sortedSample, widthAt, type Tail } from "../../stats/tail.js";
import { columnPointer, type Columns } from "../../wasm/columns.js";
import { NEIGHBOURS } from "../../wasm/generated/neighbours.js";
import { unitScale } from "../../wasm/math.js";
import { withScratch, type Pointer, type Scratch } from "../../wasm/scratch.js";
import { standardiseRows, type Units } from "../standardise.js";

/**
 * The largest value is scaled to about 2^400, which leaves squares the most room both ways. But a
 * sentinel such as 1e308 must not push typical values under 2^-300: it is clamped instead.
 */
const PEAK = 2.5822498780869086e120;
const LEAST_TYPICAL = 4.909093465297727e-91;
const MAX_SCALE = 8.98846567431158e307;
/** A column's spread is the width of its middle 95%. */
const SPREAD_Z = 2;

function chooseScale(scratch: Scratch, data: Columns): number {
  let peak = 0;
  let typical = 0;
  for (let c = 0; c < data.cols; c++) {
    const column = { pointer: columnPointer(data, c), rows: data.rows };
    const [least, most] = rangeOf(scratch, column);
    peak = Math.max(peak, -least, most);
    typical = Math.max(typical, madOf(column, 0));
  }
  const lowest = unitScale(typical || peak) * LEAST_TYPICAL;
  return Math.min(Math.max(unitScale(peak) * PEAK, lowest), MAX_SCALE);
}

/** A spread from the tail model, since the MAD of a 0/1 column, or of one that is mostly zero, is 0. */
function chooseUnits(scratch: Scratch, data: Columns): Units {
  const tails = Array.from({ length: data.cols }, (_, c) =>
    fitTail(sortedSample(scratch, { pointer: columnPointer(data, c), rows: data.rows })),
  );
  const factorOf = (tail: Tail): number =>
    1 /
    Math.min(
      Math.max(widthAt(tail, SPREAD_Z) || Math.abs(tail.center) || 1, 1 / MAX_SCALE),
      MAX_SCALE,
    );
  return {
    origins: Float64Array.from(tails, ({ center }) => center),
    factors: Float64Array.from(tails, factorOf),
  };
}

interface Distinct {
  readonly count: number;
  /** Scaled and row-major. */
  readonly points: Pointer;
  readonly units?: Units;
  readonly scale: number;
  readonly grid: number;
  readonly copies: Pointer;
  /** For each complete row, its distinct row. */
  readonly merged: Pointer;
  readonly dropped: number[];
}

/** Copies the table in, with equal rows merged, and those that only round-off tells apart. */
export function loadDistinct(
  scratch: Scratch,
  table: NumericTable,
  options: { missing?: Missing; scale?: boolean },
): Distinct {
  const points = scratch.reserveF64(table.rows * table.cols);
  const copies = scratch.reserveF64(table.rows);
  const merged = scratch.reserveI32(table.rows);
  return withScratch(() => {
    const { data, dropped } = loadColumns(scratch, [table], options.missing);
    const { rows, cols } = data;
    if (rows < 2) throw new InputError("X has 1 complete row; expected at least 2.");
    const units = options.scale ? chooseUnits(scratch, data) : undefined;
    if (units) standardiseRows(scratch, units, data, data);
    const scale = chooseScale(scratch, data);
    const { scaleRows, mergeCopies } = scratch.use(NEIGHBOURS);
    const scaled = { pointer: points, stride: 8, step: 8 * cols, rows, cols };
    const firsts = scratch.reserveI32(rows);
    const countOn = (grid: number): number => {
      scaleRows(data.pointer, data.stride, cols, rows, scale, grid, points);
      return findDistinct(scaled, firsts, merged);
    };
    // Rows stay exactly as they are unless rounding shows that some are copies.
    const fine = roundOffGrid(data) * scale;
    const rounded = countOn(fine);
    if (rounded === rows) scaleRows(data.pointer, data.stride, cols, rows, scale, 0, points);
    let count = rounded < rows ? countOn(0) : rows;
    const grid = rounded < count ? fine : 0;
    if (grid) count = countOn(grid);
    mergeCopies(points, rows, cols, merged, copies);
    return { count, points, units, scale, grid, copies, merged, dropped };
  });
}
