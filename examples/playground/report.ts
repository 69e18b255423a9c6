// Lays the command's report out on the page, and names the page's controls where it names options.
import type { Table } from "../../bindings/cli/analysis/finding.js";
import type { Report } from "../../bindings/cli/report.js";
import { element } from "./dom.js";

/** A user's text in quotes, which stays as it is; or an option, with any value that it is to be given. */
const MENTION =
  /"(?:[^"\\]|\\.)*"|(?:\b([Pp]ass|[Uu]se) )?--([a-z-]+)(?: ("(?:[^"\\]|\\.)*"|[\w-]+))?/g;

/** Each control's label has the command's option in `data-option`. */
export function inPageTerms(text: string): string {
  return text.replace(MENTION, (mention, verb?: string, option?: string, value?: string) => {
    const label = option && document.querySelector(`[data-option="${option}"]`);
    if (!label) return mention;
    const control = `“${label.firstChild?.textContent?.trim()}”`;
    if (!verb) return value ? `${control} ${value}` : control;
    const set = /^[PU]/.test(verb) ? "Set" : "set";
    const choice = [...label.querySelectorAll("option")].find(
      (one) => value === one.value || value === JSON.stringify(one.value),
    );
    return `${set} ${control}${value ? ` to ${choice ? `“${choice.text}”` : value}` : ""}`;
  });
}

/** On a narrow screen each row is a card, whose cells take their headings from `data-heading`. */
function tableOf({ headings, rows, textColumns }: Table): HTMLTableElement {
  const rowOf = (tag: "th" | "td", cells: string[]): HTMLTableRowElement => {
    const made = cells.map((text, c) => {
      const cell = element(tag, { className: textColumns.includes(c) ? "words" : "number" }, text);
      cell.dataset.heading = headings[c];
      return cell;
    });
    return element("tr", {}, ...made);
  };
  const body = element("tbody", {}, ...rows.map((cells) => rowOf("td", cells)));
  return element("table", {}, element("thead", {}, rowOf("th", headings)), body);
}

export function layOut({ lines, tables }: Report): HTMLElement[] {
  const terms = lines.flatMap(([label, text]) => [
    ...(label ? [element("dt", {}, label), " "] : []),
    element("dd", {}, inPageTerms(text)),
    "\n",
  ]);
  return [element("dl", {}, ...terms), ...tables.map(tableOf)];
}
