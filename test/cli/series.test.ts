import { expect, test } from "vitest";
import { contextualOutliers } from "../../dist/index.js";
import { workspace } from "./support.js";

const HOUR = 3_600_000;
const times = Array.from({ length: 500 }, (_, i) => Date.UTC(2024, 2, 1) + i * HOUR);
/** A daily cycle, with three hours that are ordinary values at the wrong time of day. */
const load = times.map(
  (_, i) =>
    100 + 30 * Math.sin((Math.PI * i) / 12) + Math.sin(i * i) + (i >= 209 && i < 212 ? 25 : 0),
);
const dateOf = (time) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
const lines = times.map((time, i) => `${load[i]},${dateOf(time)}\n`);
const CSV = `load,seen\n${lines.join("")}`;

test("series finds the time column, and reports an incident by its dates", () => {
  const { run, json, read } = workspace({ "in.csv": CSV });
  const { stdout } = run("series in.csv --out o.csv --plot p.svg");
  expect(stdout).toMatch(/^Time +seen, about 1 hour apart\nSeasons +1 day$/m);
  expect(stdout).toMatch(/^2024-03-09 17:00 +2024-03-09 19:00 +3 .* load is 9\d.*is usual/m);
  expect(read("o.csv")).toMatch(/^load,seen,expected,score,verdict,reason\n/);
  expect(read("p.svg")).toContain("load over time");

  const result = json("series in.csv");
  expect(result).toMatchObject(JSON.parse(JSON.stringify(contextualOutliers(load, { times }))));
  expect(result.ranges).toEqual([
    { start: 209, end: 212, from: "2024-03-09 17:00", to: "2024-03-09 19:00" },
  ]);
});

test("the newest row may come first, and a row without a date is dropped and kept", () => {
  const input = `load,seen\n100,\n${lines.toReversed().join("")}`;
  const { json, read } = workspace();
  expect(json("series --clean c.csv", { input })).toMatchObject({
    dropped: [0],
    ranges: [{ from: "2024-03-09 17:00", to: "2024-03-09 19:00" }],
  });
  expect(read("c.csv")).toMatch(/^load,seen\n100,\n/);
});

test("the options reach the method", () => {
  const { json } = workspace({ "in.csv": CSV });
  for (const period of ["24", "1d"]) {
    expect(json(`series in.csv --time 2 --period ${period}`).periods).toEqual([24 * HOUR]);
  }
  expect(json("series in.csv --direction down").outliers).toEqual([]);
  expect(json("series in.csv -m collective").outliers).toContain(210);
});

test("without times, rows are one step apart", () => {
  const { stdout } = workspace().run("series", { input: `load\n${load.join("\n")}\n` });
  expect(stdout).toMatch(/^Seasons +24 rows$[^]*^line 211 +line 213/m);
});
