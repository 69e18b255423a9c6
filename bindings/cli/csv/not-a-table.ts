// Refuses what is not a table at all, before a message about cells and quotes could mislead.
import { InputError } from "../../internal.js";
import { isNumber } from "./cell.js";
import { commonest, NOT_UTF8, type CsvRecord } from "./records.js";

const HEAD_BYTES = 1024;
/** What the first bytes, one to a character, show a file to be. */
const SIGNS: [RegExp, string][] = [
  [/^\s*(?:\{\s*["}]|\[\s*(?:[[{"\]]|[-\d.e]+\s*,))/, "JSON"],
  [/^\s*<(?:\?xml|!doctype|html|svg)/i, "HTML or XML"],
  /* eslint-disable no-control-regex */
  [/^(?:PK\x03\x04|\xd0\xcf\x11\xe0)/, "a workbook or an archive"],
  [/^\x1f\x8b/, "gzip, which is unpacked only if its name ends in .gz"],
  [/^%PDF|^.{0,3}[\0-\x08]|(?:[\0-\x08][^\n\0-\x08]*){3}/, "a picture or another binary file"],
];
const UTF16 = /^(?:\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){3})/;
/* eslint-enable no-control-regex */
const UTF8_MARK = /^\xef\xbb\xbf/;
/** The words in an average line of prose, at the least. */
const PROSE_WORDS = 4;

function refuse(what: string): never {
  throw new InputError(`This is not a table: it looks like ${what}. Expected a CSV file.`);
}

export function checkFormat(bytes: Uint8Array): void {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES)).replace(UTF8_MARK, "");
  if (UTF16.test(head)) {
    const order = /^[\xfe\0]/.test(head) ? "be" : "le";
    throw new InputError(`${NOT_UTF8} It looks like UTF-16: pass --encoding utf-16${order}.`);
  }
  const sign = SIGNS.find(([pattern]) => pattern.test(head));
  if (sign) refuse(sign[1]);
}

/** Prose has lines of many words and no columns of numbers. Its commas fall anywhere. */
export function checkNotProse(records: CsvRecord[]): void {
  const lines = records.map(({ cells }) => cells.join(" "));
  const words = lines.join(" ").match(/\p{L}{2}[\p{L}.!?]*(?!\S)/gu)?.length ?? 0;
  const numeric = records.filter(({ cells }) => cells.some(isNumber));
  if (words < PROSE_WORDS * records.length || 2 * numeric.length >= records.length) return;
  const [width, count] = commonest(records.map(({ cells }) => cells.length));
  const areSentences = lines.every((line) => /[.!?]\s*$/.test(line));
  if (width === 1 || count < 0.7 * records.length || areSentences) refuse("prose");
}
