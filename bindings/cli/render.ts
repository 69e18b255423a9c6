// Lays a result out for a terminal, or as JSON.
import type { Finding, Table } from "./analysis/finding.js";
import { findLabel } from "./analysis/roles.js";
import { describeSkipped } from "./analysis/select.js";
import { cellOf } from "./csv/texts.js";
import type { Report } from "./report.js";
import { printable } from "./words.js";

const LABEL_WIDTH = 10;
const ITEMS_PER_PIECE = 4096;

function tabulate({ headings, rows, textColumns }: Table): string[] {
  const all = [headings, ...rows].map((row) => row.map(printable));
  const widths = headings.map((_, c) =>
    all.reduce((most, row) => Math.max(most, row[c].length), 0),
  );
  const pad = (cell: string, c: number): string =>
    textColumns.includes(c) ? cell.padEnd(widths[c]) : cell.padStart(widths[c]);
  return all.map((row) => row.map(pad).join("  ").trimEnd());
}

export function toText({ lines, tables, footnotes }: Report): string {
  const blocks = [
    lines.map(([label, text]) => label.padEnd(LABEL_WIDTH) + text),
    ...tables.map(tabulate),
    ...(footnotes ? [footnotes] : []),
  ];
  return blocks.map((block) => `${block.map(printable).join("\n")}\n`).join("\n");
}

/** A piece at a time, as a million scores in one string would take more room than the data. */
function* listInJson<Item>(
  items: ArrayLike<Item>,
  shown: (item: Item) => unknown = (item) => item,
): Generator<string> {
  yield "[";
  for (let start = 0; start < items.length; start += ITEMS_PER_PIECE) {
    const length = Math.min(ITEMS_PER_PIECE, items.length - start);
    const piece = Array.from({ length }, (_, i) => shown(items[start + i]));
    yield (start > 0 ? "," : "") + JSON.stringify(piece).slice(1, -1);
  }
  yield "]";
}

export function* toJson(finding: Finding): Generator<string> {
  const { fields, selection, verdict } = finding;
  const { sheet, used, target, skipped } = selection;
  const result = {
    ...fields,
    columns: used.map(({ name }) => name),
    target: target?.name,
    skipped: skipped.map(describeSkipped),
  };
  const entries = Object.entries<unknown>(result).filter(([, value]) => value !== undefined);
  for (const [i, [key, value]] of entries.entries()) {
    yield `${i > 0 ? "," : "{"}${JSON.stringify(key)}:`;
    if (ArrayBuffer.isView(value)) yield* listInJson(value as Float64Array);
    else yield JSON.stringify(value);
  }
  if (verdict) {
    const label = findLabel(sheet);
    yield ',"reasons":';
    yield* listInJson(verdict.outliers, (row) => ({
      row,
      line: sheet.lines[row],
      label: label && cellOf(sheet, label, row),
      text: finding.reason(row),
    }));
  }
  yield "}\n";
}
