// How large a cloud is, which stands in for a threshold until there is one.
import { NARROWEST_BAND } from "../search/evidence.js";
import { medianOf, quantileOf } from "../stats/summaries.js";
import { columnPointer, type Columns } from "../wasm/columns.js";

/** What round-off can leave of an exact fit, as shares of a column's spread and of its size. */
const ROUND_OFF = { spread: 1e-9, size: 8 * Number.EPSILON };

export interface Extent {
  /** The largest interquartile range of a column. */
  readonly spread: number;
  readonly roundOff: number;
}

export function extentOf(data: Columns, hasLikeUnits: boolean): Extent {
  const columns = Array.from({ length: data.cols }, (_, c) => {
    const column = { pointer: columnPointer(data, c), rows: data.rows };
    const spread = quantileOf(column, 0.75) - quantileOf(column, 0.25);
    return {
      spread,
      level: ROUND_OFF.spread * spread + ROUND_OFF.size * Math.abs(medianOf(column)),
    };
  });
  const levels = columns
    .map(({ level }) => level)
    .filter((level) => level > 0)
    .sort((a, b) => a - b);
  // A residual in unknown units may be as fine as the finest column.
  const roundOff = Math.max(levels[hasLikeUnits ? levels.length - 1 : 0] ?? 0, NARROWEST_BAND);
  return { spread: Math.max(...columns.map(({ spread }) => spread)), roundOff };
}
