// Puts the library's messages into the command's terms: its options, and the lines of a file.
import { InlierError, InputError, METHODS } from "../internal.js";
import type { Sheet } from "./csv/read.js";
import { printable } from "./words.js";

/** Runs an analysis. An error about a row will name its line. */
export function onSheet<T>(sheet: Sheet, analyse: () => T): T {
  try {
    return analyse();
  } catch (cause) {
    if (!(cause instanceof InlierError) || cause.row === undefined) throw cause;
    const message = cause.message
      .replace(/^\w+, row \d+/, `Line ${sheet.lines[cause.row]}`)
      .replace(/column \d+ \((".*?")\):/, "column $1:")
      .replace("a level that the terms name", "one of the fitted levels")
      .replace("a finite number or null", "a number");
    throw new InputError(message, { cause });
  }
}

function asOption(text: string, verb: string, kind: string): string {
  const name = METHODS.find((method) => method.kind === kind)?.command?.name;
  return name ? `${verb} --method ${name}` : text;
}

export function explainError({ message }: Error): string {
  return printable(
    message
      .replace(/\b([Uu]se) (\w+)/g, asOption)
      .replace(/^(?:X|y|points|values|table) has\b/, "The data has")
      .replace(/^(threshold|contamination|count|seed|columns|period):/, "--$1:")
      .replace(/\b([Pp]ass|[Gg]ive|[Ss]et) (?:an? )?threshold\b/, "$1 --threshold"),
  );
}
