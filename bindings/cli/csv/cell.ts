// Reads one cell as people write numbers. Which mark is the decimal one is settled by the column.
export type Mark = "." | ",";

export interface Reading {
  /** If `isAmbiguous`, the value when `mark` is the decimal mark. */
  readonly value: number;
  /** The decimal mark that the cell implies, if any. */
  readonly mark?: Mark;
  /** True for the likes of 1,234, whose mark may separate thousands instead. */
  readonly isAmbiguous: boolean;
  /** A currency, a percent sign or a unit that stands beside the number. */
  readonly unit: string;
}

/** In lower case. */
export const MISSING_WORDS = [
  ...["", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "#n/a", "#na"],
  ...["<na>", "\\n", "-", "--", "–", "—", "?", "."],
];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** Whole parts are plain, or grouped in threes or in the Indian way, by one separator. */
const FORMS: [Mark, RegExp][] = [
  [".", /^(\d*|[1-9]\d{0,2}([, '])(?:\d{2}\2)*\d{3}(?:\2\d{3})*)(?:\.(\d+))?(e[+-]?\d+)?$/i],
  [",", /^(\d*|[1-9]\d{0,2}([. '])\d{3}(?:\2\d{3})*)(?:,(\d+))?(e[+-]?\d+)?$/i],
];
/** A sign and a currency in either order, digits, then a trailing minus or a unit. */
const DRESSED =
  /^([+-]?) ?(\p{Sc}?) ?([+-]?)([.,]?\d(?:[\d., ']*\d)?(?:[eE][+-]?\d+)?)(-?) ?((?:[\p{L}\p{Sc}%°][\p{L}/]{0,7})?)$/u;
const MAX_NUMBER_LENGTH = 400;

/** Without padding, or the quotes that a space after the delimiter hides from the parser. */
export function unwrap(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

function readDressed(cell: string): Reading | undefined {
  const text = cell.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'");
  const isBracketed = text[0] === "(" && text.endsWith(")");
  const parts = DRESSED.exec(isBracketed ? text.slice(1, -1) : text);
  if (!parts) return undefined;
  const [, before, currency, after, digits, trailing, suffix] = parts;
  const sign = before + after + trailing + (isBracketed ? "-" : "");
  if (sign.length > 1) return undefined;

  const isAmbiguous = AMBIGUOUS.test(digits);
  for (const [mark, form] of FORMS) {
    const match = form.exec(digits);
    if (!match || (isAmbiguous && !digits.includes(mark))) continue;
    const [, whole, , fraction = "", exponent = ""] = match;
    const value = Number(`${sign}0${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
    const implied = /[.,]/.test(digits) ? mark : undefined;
    return { value, mark: implied, isAmbiguous, unit: currency + suffix };
  }
  return undefined;
}

/** The number in an unwrapped cell, if it holds a finite one. */
export function readNumber(text: string): Reading | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  let reading: Reading | undefined;
  if (PLAIN.test(text)) {
    const mark = text.includes(".") ? "." : undefined;
    const isAmbiguous = text[text.length - 4] === "." && AMBIGUOUS.test(text);
    reading = { value: Number(text), mark, isAmbiguous, unit: "" };
  } else reading = readDressed(text);
  return reading && Number.isFinite(reading.value) ? reading : undefined;
}

export const isNumber = (cell = ""): boolean => readNumber(unwrap(cell)) !== undefined;
