// Writes rows back by copying their text, so every cell, quote and line ending stays as it was.
import type { OnProgress } from "../../internal.js";
import type { Sheet } from "./read.js";
import { textOf } from "./records.js";

/** Columns to append, by name. NaN is written as an empty cell. */
export type Extras = Record<string, (row: number) => number | string>;

const CHUNK_CHARACTERS = 1 << 16;
/** An added sentence starts with a user's heading, which a spreadsheet must not run. */
const FORMULA = /^[=+\-@]/;

function unusedName(name: string, { columns }: Sheet): string {
  const taken = new Set(columns.map(({ heading }) => heading.toLowerCase()));
  let candidate = name;
  for (let n = 2; taken.has(candidate); n++) candidate = `${name}_${n}`;
  return candidate;
}

/** All that is above the data, the rows that `keep` passes, then the footnotes, in pieces of bounded size. */
export function* writeRows(
  sheet: Sheet,
  keep: (row: number) => boolean,
  extras: Extras = {},
  onProgress?: OnProgress,
): Generator<string> {
  const { bytes, layout, decimal, starts, ends, widths } = sheet;
  const { delimiter, header, body } = layout;
  const fullWidth = Math.max(layout.width, layout.usualCells);
  const format = (value: number | string): string => {
    if (Number.isNaN(value)) return "";
    const isText = typeof value === "string";
    const cell = isText ? value.replace(FORMULA, "'$&") : String(value).replace(".", decimal);
    const needsQuotes = cell.includes(delimiter) || (isText && /["\r\n,;]/.test(cell));
    return needsQuotes ? `"${cell.replaceAll('"', '""')}"` : cell;
  };
  const extend = (
    start: number,
    end: number,
    width: number,
    cells: (number | string)[],
  ): string => {
    const text = textOf(bytes, start, end);
    if (cells.length === 0) return text;
    let stop = text.length;
    while (text[stop - 1] === "\n" || text[stop - 1] === "\r") stop--;
    const added = delimiter.repeat(1 + fullWidth - width) + cells.map(format).join(delimiter);
    return text.slice(0, stop) + added + text.slice(stop);
  };

  let chunk = textOf(bytes, 0, (header ?? body).start);
  if (header) {
    const names = Object.keys(extras).map((name) => unusedName(name, sheet));
    chunk += extend(header.start, header.end, layout.width, names);
    chunk += textOf(bytes, header.end, body.start);
  }
  const getters = Object.values(extras);
  for (let row = 0; row < sheet.rows; row++) {
    if (!keep(row)) continue;
    const cells = getters.map((get) => get(row));
    chunk += extend(starts[row], ends[row], widths[row], cells);
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = "";
    onProgress?.(row, sheet.rows);
  }
  yield chunk + textOf(bytes, sheet.footnotes[0]?.start ?? bytes.length, bytes.length);
}
