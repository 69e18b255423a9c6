import { expect, test } from "vitest";
import { findClock } from "../../bindings/cli/analysis/clock.js";
import { readSheet } from "../../bindings/cli/csv/read.js";

function timesOf(text, options = {}) {
  const clock = findClock(readSheet(Buffer.from(text), options), options);
  const shown = (time) => (Number.isNaN(time) ? "" : new Date(time).toISOString());
  return clock && [...clock.times].map((time) => shown(time).replace(/(T00:00)?:00.000Z/, ""));
}
const column = (cells, options?, name = "when") =>
  timesOf(`${name}\tv\n${cells.map((cell) => `${cell}\t1.5\n`).join("")}`, options);

test.each([
  "2024-01-02|2024-01-13",
  "2024/1/2|2024/1/13",
  "02/01/2024|13/01/2024",
  "1/2/24|1/13/24",
  "2.1.2024|13.1.2024",
  "2-Jan-24|13-Jan-24",
  "02JAN2024|13JAN2024",
  "Jan 2 2024|January 13th, 2024",
  "Tue, 2 Jan 2024 00:00:00 GMT|Saturday, January 13, 2024",
  "2024-01-02T01:00:00+01:00|2024-01-12T19:00-0500",
  "1/2/2024 12:00 AM|1/13/2024 12:00:00 a.m.",
])("%s are the 2nd and the 13th of January", (cells) => {
  expect(column(cells.split("|"))).toEqual(["2024-01-02", "2024-01-13"]);
});

test.each([
  ["2023-10|2024-01", "2023-10-01|2024-01-01"],
  ["Oct-23|Jan-24", "2023-10-01|2024-01-01"],
  ["2023Q4|Q1 2024", "2023-10-01|2024-01-01"],
  ["Jan-30|Jan-31|Feb-01", "2001-01-30|2001-01-31|2001-02-01"],
  ["31-Dec|1-Jan|NA|2-Jan", "2001-12-31|2002-01-01||2002-01-02"],
  ["1-Jan|9-Dec|5-Jun|2-Nov", "2001-01-01|2001-12-09|2001-06-05|2001-11-02"],
  ["28-Feb|29-Feb", "2000-02-28|2000-02-29"],
  ["23:30|0:30|1:30", "2001-01-01T23:30|2001-01-02T00:30|2001-01-02T01:30"],
  ["01/01/2024 09:00|01/01/2024 1:05 PM", "2024-01-01T09:00|2024-01-01T13:05"],
])("%s is %s", (cells, times) => expect(column(cells.split("|"))).toEqual(times.split("|")));

test.each([
  ["timestamp", 1704153600],
  ["time", 1704153600000],
  ["Date", 45293],
  ["date", 20240102],
])("%s %i is a date", (name, number) => {
  expect(column([number, "NA"], {}, name)).toEqual(["2024-01-02", ""]);
});

test("a day and a time in two columns are one moment", () => {
  expect(timesOf("day,at,v\n2024-01-02,09:00,1\n2024-01-02,10:30,2\n")).toEqual([
    "2024-01-02T09:00",
    "2024-01-02T10:30",
  ]);
});

test("a duration, or a year that repeats, is no clock", () => {
  expect(timesOf("response_time,year,v\n5,2020,1\n3,2020,2\n9,2021,3\n")).toBeUndefined();
});

test("an ambiguous day and month gets a question, and the option answers it", () => {
  const cells = ["01/01/2024", "01/02/2024"];
  expect(() => column(cells)).toThrow(/Line 3: "01\/02\/2024" .* ambiguous.*--date-order dmy/);
  expect(column(cells, { dateOrder: "dmy" })[1]).toBe("2024-02-01");
  expect(column(cells, { dateOrder: "mdy" })[1]).toBe("2024-01-02");
  expect(column(["24/01/02"], { dateOrder: "ymd" })).toEqual(["2024-01-02"]);
});

test.each([
  ["2024-02-28|2024-02-30|2024-03-01", /Line 3: "2024-02-30" .* not a date/],
  ["13/01/2024|14/01/2024|01/15/2024", /Line 4: "01\/15\/2024" .*--date-order/],
  ["2024-02-28|2024-02-29|soon", /Line 4: "soon" .*--na "soon"/],
])("%s is refused at its line", (cells, message) => {
  expect(() => column(cells.split("|"))).toThrow(message);
});

test("a column with too many dates to keep is read again, past gaps and blank lines", () => {
  const days = Array.from({ length: 1500 }, (_, i) =>
    i % 100 === 7 ? "" : new Date(i * 86_400_000).toISOString().slice(0, 10),
  );
  expect(timesOf(`when,v\n${days.map((day) => `${day},1\n\n`).join("")}Source: x\n`)).toEqual(days);
});
