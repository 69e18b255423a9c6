// Reads one cell as people write dates. Whether the day or the month is first is settled by the column.
export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** As written. `a`, `b` and `c` are numbers in an unknown order, and `n` is a day or a year. */
export type DateFields = Partial<
  Record<"year" | "quarter" | "month" | "name" | "day" | "a" | "b" | "c" | "n", string>
> & { readonly clock: number };

export const DAY = 86_400_000;
const MINUTE = 60_000;
/** Two-digit years below this are in the 2000s, as in POSIX. */
const PIVOT_YEAR = 69;
const MAX_DATE_LENGTH = 64;

const MONTHS = [
  ..."january february march april may june july".split(" "),
  ..."august september october november december".split(" "),
];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const CLOCK =
  /(?:^|,? +|T)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const FORMS = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/,
  /^(?<a>\d\d?)([-/.]) ?(?<b>\d\d?)\2 ?(?<c>\d{4}|\d\d)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<name>[a-z]{3,9})\.?(?:,?[-/ ]?(?<year>\d{4}|\d\d))?$/i,
  /^(?<name>[a-z]{3,9})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?<year>\d{4}|\d\d)$/i,
  /^(?<name>[a-z]{3,9})\.?,?[-/ ](?:(?<year>\d{4})|(?<n>\d\d?))$/i,
  /^(?<year>\d{4})[-/ ](?<name>[a-z]{3,9})(?:[-/ ](?<day>\d\d?))?$/i,
  /^(?<year>[12]\d{3})[-/M](?<month>0[1-9]|1[0-2])$/,
  /^(?<month>0?[1-9]|1[0-2])[-/](?<year>[12]\d{3})$/,
  /^(?<year>\d{4})[- ]?Q(?<quarter>[1-4])$/,
  /^Q(?<quarter>[1-4])[- ](?<year>\d{4})$/,
];

const monthNamed = (name: string): number =>
  1 + MONTHS.findIndex((month) => month.startsWith(name.toLowerCase()));

/** Milliseconds past midnight. A time with no zone is UTC, so that every machine reads it alike. */
function clockOf(match: RegExpExecArray): number {
  const [, hour, minute, second = "0", half, sign = "+", zoneHour = "0", zoneMinute = "0"] = match;
  const hours = half ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  const offset = Number(`${sign}1`) * (60 * +zoneHour + +zoneMinute);
  if (+hour > 24 || +minute > 59) return NaN;
  return (60 * hours + +minute - offset) * MINUTE + Math.round(1000 * +second.replace(",", "."));
}

/** The fields of an unwrapped cell, if it has the form of a date, a time of day, or both. */
export function splitDate(cell: string): DateFields | undefined {
  if (cell.length > MAX_DATE_LENGTH) return undefined;
  const text = cell.replace(/\s+/g, " ").replace(WEEKDAY, "");
  const time = CLOCK.exec(text);
  const clock = time ? clockOf(time) : 0;
  if (time?.index === 0) return { clock };
  const date = text.slice(0, time?.index);
  for (const form of FORMS) {
    const fields = form.exec(date)?.groups;
    if (fields && (!fields.name || monthNamed(fields.name)))
      return Object.assign(fields, { clock });
  }
  return undefined;
}

/** Epoch milliseconds, or NaN if the calendar has no such day. */
export function dayOf(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(year, month) ? time : NaN;
}

/** Epoch milliseconds, or NaN. A date that has no year is put in `usualYear`. */
export function timeOf(fields: DateFields, order: DateOrder, usualYear: number): number {
  const { a, b, c, name, quarter } = fields;
  const placed = (letter: string): string | undefined => [a, b, c][order.indexOf(letter)];
  const { year = placed("y"), month = placed("m"), day = placed("d") } = fields;
  const century = year?.length === 2 ? (+year < PIVOT_YEAR ? 2000 : 1900) : 0;
  const monthNumber = name ? monthNamed(name) : quarter ? 3 * +quarter - 2 : Number(month ?? 1);
  return dayOf(century + Number(year ?? usualYear), monthNumber, Number(day ?? 1)) + fields.clock;
}
