// Finds the column that says when each row of a series happened.
import type { Column } from "../csv/column.js";
import { DAY, dayOf } from "../csv/date.js";
import type { Sheet } from "../csv/read.js";
import { cellOf } from "../csv/texts.js";
import { isInOrder } from "../csv/times.js";
import { findColumn } from "./names.js";
import { namedTerms, type SelectOptions } from "./select.js";
import { numbersOf } from "./terms.js";

export interface Clock {
  /** One, or a day and a time of day. */
  readonly columns: Column[];
  /** Epoch milliseconds if `isCalendar`, and otherwise the column's own numbers. */
  readonly times: Float64Array;
  readonly isCalendar: boolean;
  textAt(row: number): string;
}

const CALENDAR_PART = /^(?:year|quarter|month|week|day|hour|minute|second)s?$/i;
const MOMENT = /(?:^|[\W_])(?:date|datum|date.?time|time.?stamp|ts|epoch|unix)(?:$|[\W_])/i;
const TIME = /^(?:t|time(?:$|[\W_].*)|.*[\W_]time|step|period|jahr)$/i;

const TIME_OF_DAY = /^\d\d?:/;
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

/** Numbers that stand for dates, told apart by their size. Some mean nothing to a reader. */
const CODES = [
  { name: /year|jahr/i, least: 1000, most: 3000, isLegible: true, timeOf: yearStart },
  { name: MOMENT, least: 10_000, most: 80_000, isLegible: false, timeOf: excelTime },
  { name: MOMENT, least: 1000_01_01, most: 3000_01_01, isLegible: true, timeOf: compactDay },
  { name: /./, least: 3e8, most: 5e9, isLegible: false, timeOf: (s: number) => 1000 * s },
  { name: /./, least: 3e11, most: 5e12, isLegible: false, timeOf: (ms: number) => ms },
];

function yearStart(year: number): number {
  return Number.isInteger(year) ? dayOf(year, 1, 1) : NaN;
}

function excelTime(days: number): number {
  return EXCEL_EPOCH + 1000 * Math.round((days * DAY) / 1000);
}

function compactDay(digits: number): number {
  return dayOf(Math.floor(digits / 10_000), Math.floor(digits / 100) % 100, digits % 100);
}

export const isCalendarPart = ({ heading }: Column): boolean => CALENDAR_PART.test(heading);

function clockOf(sheet: Sheet, column: Column): Clock {
  const numbers = numbersOf(sheet, column);
  const asWritten = (row: number): string => cellOf(sheet, column, row);
  if (column.holds === "dates")
    return { columns: [column], times: numbers, isCalendar: true, textAt: asWritten };

  const code = CODES.find(
    ({ name, least, most, timeOf }) =>
      name.test(column.name) &&
      numbers.every(
        (n) => Number.isNaN(n) || (n >= least && n <= most && !Number.isNaN(timeOf(n))),
      ),
  );
  const times = code ? numbers.map(code.timeOf) : numbers;
  const asDate = (row: number): string =>
    new Date(times[row])
      .toISOString()
      .replace(/(?:T00:00:00)?\.000Z$/, "")
      .replace("T", " ");
  const textAt = !code || code.isLegible ? asWritten : asDate;
  return { columns: [column], times, isCalendar: code !== undefined, textAt };
}

function joinClocks(day: Clock, hour: Clock): Clock {
  return {
    columns: [...day.columns, ...hour.columns],
    times: day.times.map((time, row) => time + (hour.times[row] % DAY)),
    isCalendar: true,
    textAt: (row) => `${day.textAt(row)} ${hour.textAt(row)}`,
  };
}

/** A response time is a value, and a year that repeats is only part of a date. */
function isNumericClock(column: Column): boolean {
  const { holds, heading, values } = column;
  if (holds !== "numbers") return false;
  if (MOMENT.test(heading)) return true;
  if (!TIME.test(heading) && !isCalendarPart(column)) return false;
  return isInOrder(values) && !values.some((value, row) => value === values[row - 1]);
}

/** The named column, else the first of dates, else numbers that are named as times. */
export function findClock(
  sheet: Sheet,
  options: SelectOptions & { time?: string },
): Clock | undefined {
  if (options.time !== undefined) return clockOf(sheet, findColumn(sheet, options.time));
  const values = namedTerms(sheet, options)?.map(({ column }) => column);
  const others = sheet.columns.filter((column) => !values?.includes(column));
  const dated = others.filter(({ holds }) => holds === "dates");
  const [day, hour] = [false, true].map((isHour) =>
    dated.find(({ levels }) => TIME_OF_DAY.test(levels[0]) === isHour),
  );
  if (day && hour && !day.levels[0].includes(":")) {
    return joinClocks(clockOf(sheet, day), clockOf(sheet, hour));
  }
  const column =
    day ?? hour ?? (sheet.columns.length > 1 ? others.find(isNumericClock) : undefined);
  return column && clockOf(sheet, column);
}
