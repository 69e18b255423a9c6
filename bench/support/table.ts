/** Rows with the same keys as a Markdown table, which reads well in a terminal and in the docs. */
export function markdownTable(rows: readonly Record<string, string | number>[]): string {
  const header = Object.keys(rows[0]);
  const cells = rows.map((row) => header.map((key) => String(row[key] ?? "")));
  const widths = header.map((key, c) => Math.max(3, key.length, ...cells.map((r) => r[c].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...cells]
    .map((row) => `| ${row.map((cell, c) => cell.padEnd(widths[c])).join(" | ")} |`)
    .join("\n");
}
