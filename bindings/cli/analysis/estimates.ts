// A fit's coefficients, in words and as a table.
import type { Estimate, LinearFit } from "../../internal.js";
import { DAY } from "../csv/date.js";
import { formatNumber } from "../words.js";
import type { Line, Table } from "./finding.js";
import type { Choice } from "./select.js";
import type { Term } from "./terms.js";

const LEAST_P = 0.0001;

/** A fit takes dates in milliseconds, and a reader in days. */
const shownAs = ({ name, column }: Term): [name: string, factor: number] =>
  column.holds === "dates" ? [`${name} (days since 1970)`, DAY] : [name, 1];

export function describeEquation(fit: LinearFit, { used, target }: Choice): Line[] {
  const terms = fit.coefficients.map((value, c) => {
    const [name, factor] = shownAs(used[c]);
    return `${value < 0 ? "-" : "+"} ${formatNumber(factor * Math.abs(value))} × ${name}`;
  });
  const equation = [`${target?.name ?? "predicted"} = ${formatNumber(fit.intercept)}`, ...terms];
  const lines = terms.length > 2 ? equation : [equation.join(" ")];
  return lines.map((line, i) => (i === 0 ? ["Fit", line] : ["", `  ${line}`]));
}

export function tabulateEstimates(estimates: Estimate[], { used }: Choice): Table {
  const rows = estimates.map(({ estimate, standardError, low, high, p, dropped }, i) => {
    const c = i - (estimates.length - used.length);
    const [name, factor] = c < 0 ? ["intercept", 1] : shownAs(used[c]);
    if (dropped) {
      const isBase = used[c].form === "level" && used[c + 1]?.column !== used[c].column;
      return [name, isBase ? "baseline" : "redundant", "", "", "", ""];
    }
    const shown = (value: number, digits: number): string =>
      Number.isNaN(value) ? "-" : formatNumber(value, digits);
    return [
      name,
      shown(factor * estimate, 6),
      shown(factor * standardError, 3),
      ...[low, high].map((bound) => shown(factor * bound, 5)),
      p < LEAST_P ? `<${LEAST_P}` : shown(p, 2),
    ];
  });
  const headings = ["Term", "Estimate", "Std. error", "95% from", "to", "p"];
  return { headings, rows, textColumns: [0] };
}
