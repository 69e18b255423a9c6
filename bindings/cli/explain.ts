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

/** A function's name becomes its option where it is advice, and otherwise its title. */
function renameMethod(text: string, lead: string, kind: string): string {
  const { command, title } = METHODS.find((method) => method.kind === kind) ?? {};
  if (!command) return text;
  if (lead === "for") return `for ${title}`;
  return `${lead === "or" ? "or use" : lead} --method ${command.name}`;
}

export function explainError({ message }: Error): string {
  return printable(
    message
      .replace(/\b([Uu]se|or|for) ([a-z]+[A-Z]\w+)/g, renameMethod)
      .replace(" or maxTrials", "")
      .replace(/^(?:X|y|points|values|table) has\b/, "The data has")
      .replace(/^(threshold|contamination|count|seed|columns|period):/, "--$1:")
      .replace(/\b([Pp]ass) threshold\b/, "$1 --threshold"),
  );
}
