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

export const DASHES = ["-", "--", "–", "—"];
/** Missing among numbers, but a level like any other among words. */
export const NONE_WORDS = ["none", "nil"];

/** In lower case. */
export const MISSING_WORDS = [
  ...["", "na", "n/a", "n.a.", "nan", "-nan", "null", "missing", "<na>", "\\n", "?", "."],
  ...["#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!"],
  ...["#calc!", "#error!", "#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", ...DASHES],
  ...NONE_WORDS,
];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const DIGIT_OR_DASH = /[\p{N}−–-]/u;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** Whole parts are plain, or grouped in threes or in the Indian way, by one separator. */
const FORMS: [Mark, RegExp][] = [
  [".", /^(\d*|[1-9]\d{0,2}([, '])(?:\d{2}\2)*\d{3}(?:\2\d{3})*)(?:\.(\d+))?(e[+-]?\d+)?$/i],
  [",", /^(\d*|[1-9]\d{0,2}([. '])\d{3}(?:\2\d{3})*)(?:,(\d+))?(e[+-]?\d+)?$/i],
];
const CURRENCY = String.raw`[A-Z]{0,3}\p{Sc}|(?:kr|Rs|Rp|S?Fr|zł|Kč)\.?|[A-Z]{3}(?= )`;
const ONLY_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, "u");
const DIGITS = String.raw`[.,]?\d(?:[\d., ']*\d)?(?:[eE][+-]?\d+)?`;
const SUFFIX = String.raw`${CURRENCY}|[\p{L}\p{Sc}%°][\p{L}/]{0,7}\.?`;
/** A sign and a currency in either order, digits, then a unit. A minus may trail, but not into a word. */
const DRESSED = new RegExp(
  String.raw`^([+-]?) ?(${CURRENCY})? ?([+-]?) ?(${DIGITS})(-(?!\p{L}))? ?(${SUFFIX})?$`,
  "u",
);
/** An accountant's minus, and zero. The currency may stand outside the brackets. */
const BRACKETED = /^([^\d(]*)\(([^()]+)\)([^\d)]*)$/;
const ZERO = new RegExp(String.raw`^(?:(${CURRENCY}) ?-|- ?(${CURRENCY}|[A-Z]{3}))$`, "u");
/** Anything else in the place of a unit may be part of a name, as in 1Fam. */
const KNOWN_UNIT =
  /^(?:[\p{Sc}%°].?|[kmcµμ]?[gmsl][23²³]?(?:\/[hs])?|min|h|k?[WVA]h?|[hk]?Pa|lbs?|oz|ft|[kKMGT]B)$/u;
const MAX_NUMBER_LENGTH = 400;

let currencyCodes: Set<string> | undefined;

/** Three capitals are a currency only if they are its ISO code: SKU 12 is no price. */
function isCurrency(text: string): boolean {
  if (!/^[A-Z]{3}$/.test(text)) return ONLY_CURRENCY.test(text);
  return (currencyCodes ??= new Set(Intl.supportedValuesOf("currency"))).has(text);
}

export const isKnownUnit = (text: string): boolean => KNOWN_UNIT.test(text) || isCurrency(text);

/** Without padding, or the quotes that a space after the delimiter hides from the parser. */
export function unwrap(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

function readDressed(cell: string): Reading | undefined {
  const text = cell
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replaceAll("’", "'")
    .replace(/ +/g, " ");
  const zero = ZERO.exec(text)?.slice(1).join("");
  if (zero && isCurrency(zero)) return { value: 0, isAmbiguous: false, unit: zero };
  const inside = BRACKETED.exec(text)?.slice(1).join("");
  const parts = DRESSED.exec(inside ?? text);
  if (!parts) return undefined;
  const [, before, currency = "", after, digits, trailing = "", suffix = ""] = parts;
  if (currency && !isCurrency(currency)) return undefined;
  const sign = before + after + trailing + (inside ? "-" : "");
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
  } else if (DIGIT_OR_DASH.test(text)) reading = readDressed(text);
  return reading && Number.isFinite(reading.value) ? reading : undefined;
}

export const isNumber = (cell = ""): boolean => readNumber(unwrap(cell)) !== undefined;
