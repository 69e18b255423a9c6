// The checks on single arguments.
import { InvalidArgumentError } from "commander";
import type { Period } from "./analysis/series.js";
import { DURATIONS } from "./words.js";

/** The arguments are at fault, not the data. */
export class UsageError extends Error {}

function numberWhere(test: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (Number.isFinite(value) && test(value)) return value;
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

export const positive = numberWhere((value) => value > 0, "a number above 0, such as 2.5");
export const integer = numberWhere(Number.isSafeInteger, "an integer");
export const shareUpTo = (most: number): ((text: string) => number) =>
  numberWhere((value) => value > 0 && value <= most, `a share above 0 and at most ${most}`);
export const wholeFrom = (least: number): ((text: string) => number) =>
  numberWhere(
    (value) => Number.isSafeInteger(value) && value >= least,
    `a whole number from ${least}`,
  );

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function delimiter(text: string): string {
  if (text === "tab" || text === "\\t") return "\t";
  if (/^[^"\r\n]$/.test(text)) return text;
  throw new InvalidArgumentError('Expected one character, or "tab".');
}

export function encoding(text: string): string {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    throw new InvalidArgumentError("Expected a name such as windows-1252, utf-16le or shift_jis.");
  }
}

export function period(text: string): Period {
  if (text === "auto" || text === "none") return text;
  const [, count, unit] = /^([\d.]+) ?([a-z]*?)s?$/.exec(text.replace(/(?<=\d)s$/, "sec")) ?? [];
  if (Number(count) > 0 && !unit) return { rows: Number(count) };
  const units = Object.entries(DURATIONS).filter(([name]) => name.startsWith(unit));
  if (Number(count) > 0 && units.length === 1) return { milliseconds: Number(count) * units[0][1] };
  throw new InvalidArgumentError("Expected auto, none, rows, or a time such as 30min, 24h or 7d.");
}

export function svgPath(text: string): string {
  if (/\.svg$/i.test(text)) return text;
  throw new InvalidArgumentError("Expected a name that ends in .svg.");
}
