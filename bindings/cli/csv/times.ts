// Reads a column of dates. That takes a pass over the file, so it waits until the column is used.
import { describe, InputError } from "../../internal.js";
import type { Column } from "./column.js";
import { DAY, splitDate, timeOf, type DateFields, type DateOrder } from "./date.js";
import type { Sheet } from "./read.js";
import { cellOf, forEachText } from "./texts.js";

const LEAP_YEAR = 2000;
const COMMON_YEAR = 2001;

/** Whether the known values never fall, or never rise. */
export function isInOrder(values: Float64Array): boolean {
  const known = values.filter((value) => !Number.isNaN(value));
  return [1, -1].some((sign) => !known.some((value, i) => sign * (value - known[i - 1]) < 0));
}

/** Lets dates without a year, or times without a date, run on into the next, if they are then in order. */
function runOn(times: Float64Array, cycle: number): Float64Array {
  let last = NaN;
  const carried = times.map((time) => {
    if (Number.isNaN(time)) return time;
    return (last = time + cycle * (Math.round((last - time) / cycle) || 0));
  });
  return !isInOrder(times) && isInOrder(carried) ? carried : times;
}

/** In `Jan-24`, the number is a year if the month is what changes from row to row. */
function meaningOfN(sample: DateFields[]): "year" | "day" {
  const changes = sample.filter(({ name }, i) => i > 0 && name !== sample[i - 1].name);
  return 2 * changes.length >= sample.length && sample.every(({ n }) => n?.length !== 1)
    ? "year"
    : "day";
}

/** Epoch milliseconds, with NaN for a missing date. */
export function readTimes(sheet: Sheet, column: Column): Float64Array {
  const at = (row: number): string =>
    `Line ${sheet.lines[row]}: ${describe(cellOf(sheet, column, row))} in ${describe(column.name)}`;
  const sample = column.levels.flatMap((text) => splitDate(text) ?? []);
  const meaning = meaningOfN(sample);
  const complete = (fields: DateFields): DateFields =>
    fields.n ? { ...fields, [meaning]: fields.n } : fields;
  const isLeap = sample.some((one) => Number.isNaN(timeOf(complete(one), "dmy", COMMON_YEAR)));

  const orders: DateOrder[] = sheet.dateOrder ? [sheet.dateOrder] : ["dmy", "mdy"];
  const readings = orders.map((order) => ({
    order,
    times: new Float64Array(sheet.rows).fill(NaN),
    badRow: Infinity,
  }));
  forEachText(sheet, column, (text, row) => {
    const fields = splitDate(text);
    const timeIn = (order: DateOrder): number =>
      fields ? timeOf(complete(fields), order, isLeap ? LEAP_YEAR : COMMON_YEAR) : NaN;
    const inAnyOrder = fields?.a ? undefined : timeIn("ymd");
    for (const reading of readings) {
      reading.times[row] = inAnyOrder ?? timeIn(reading.order);
      if (Number.isNaN(reading.times[row])) reading.badRow = Math.min(reading.badRow, row);
    }
  });

  const [chosen, rival] = readings.filter(({ badRow }) => badRow === Infinity);
  if (!chosen) {
    const row = Math.max(...readings.map(({ badRow }) => badRow));
    const text = cellOf(sheet, column, row);
    const advice = splitDate(text)?.a
      ? "check --date-order"
      : `pass --na ${describe(text)} if it means a missing value`;
    throw new InputError(`${at(row)} is not a date like the others. Correct it, or ${advice}.`);
  }
  const { times } = chosen;
  const doubt = rival?.times.findIndex((time, row) => !Object.is(time, times[row])) ?? -1;
  if (doubt >= 0) {
    throw new InputError(
      `${at(doubt)} is ambiguous: is the day first, or the month? ` +
        "Pass --date-order dmy, or pass --date-order mdy.",
    );
  }
  if (sample.map(complete).some(({ year, c }) => year ?? c)) return times;
  return runOn(times, sample.some(({ name }) => name) ? (isLeap ? 366 : 365) * DAY : DAY);
}
