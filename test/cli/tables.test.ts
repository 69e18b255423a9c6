// `detect`, `fit` and `score` on tables with names, categories and gaps.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import * as inlier from "../../dist/index.js";
import { dataPath, dataTest } from "../support/data.js";
import { workspace } from "./support.js";

const toCsv = (records) =>
  [Object.keys(records[0]), ...records.map(Object.values)].map((cells) => `${cells}\n`).join("");

/** Parcel 17 is a letter that weighs as freight does, and parcel 40 has a misspelt service. */
const PARCELS = Array.from({ length: 300 }, (_, i) => ({
  parcel: `P-${i}`,
  service: i === 40 ? "leter" : i % 3 ? "letter" : "freight",
  kg: i === 17 ? 35 : Number(((i % 3 ? 0.2 : 40) * (1 + Math.sin(i) / 2)).toFixed(3)),
  days: i % 10 ? 1 + (i % 7) : null,
}));

/** Stone 30 costs five times too much. */
const STONES = Array.from({ length: 90 }, (_, i) => {
  const [carat, cut] = [0.3 + i / 50, ["None", "Good", "Ideal"][i % 3]];
  const price = 900 * carat ** 2 * Math.exp(0.2 * (i % 3) + 0.05 * Math.sin(i * i));
  return { carat, cut, price: i === 30 ? 5 * price : price };
});

test("detect names each odd row, says why, and judges rows that have gaps", () => {
  const { run, read, json } = workspace({ "in.csv": toCsv(PARCELS) });
  const { stdout } = run("detect in.csv --out o.csv --clean c.csv --plot p.svg");
  expect(stdout).toMatch(/^Used +service, kg, days$/m);
  expect(stdout).toMatch(/^ +19 +P-17 +\S+ +kg is 35; .* is usual/m);
  expect(stdout).toMatch(/^ +42 +P-40 +\S+ +service is "leter"/m);
  expect(read("o.csv")).toMatch(/^P-40,.*,outlier,"service is ""leter""/m);
  expect(read("p.svg")).toContain("kg");

  const { outliers, dropped, reasons } = json("detect in.csv");
  expect(dropped).toEqual([]);
  expect(reasons).toContainEqual({ row: 17, line: 19, label: "P-17", text: expect.any(String) });
  expect(read("c.csv")).toBe(toCsv(PARCELS.filter((_, row) => !outliers.includes(row))));
});

test("a table of categories alone is judged and drawn", () => {
  const input = toCsv(PARCELS.map(({ service }) => ({ service })));
  expect(workspace().json("detect --plot p.svg", { input }).outliers).toEqual([40]);
});

test("a saved table model takes new rows in any order, with gaps and unseen levels", () => {
  const { run, json } = workspace({
    "in.csv": toCsv(PARCELS),
    "new.csv": "KG,days,service\n0.2,,letter\n30,,letter\n0.2,,pigeon\n",
  });
  run("detect in.csv --save m");
  expect(json("score m in.csv").scores).toEqual(json("detect in.csv").scores);
  expect(json("score m new.csv").outliers).toEqual([1, 2]);
  expect(run("score m -", { input: "kg,days,service\nheavy,1,letter\n" }).stderr).toMatch(
    /^error: Line 2.*"heavy"/,
  );
});

test("levels that look like numbers in a few new rows are still levels", () => {
  const houses = STONES.map(({ carat, price }, i) => ({
    type: ["1Fam", "Duplex", "None"][i % 3],
    size: carat,
    price: Math.log(price),
  }));
  const { run, json } = workspace({ "in.csv": toCsv(houses) });
  for (const command of ["detect in.csv", "fit in.csv -t price -c type,size"]) {
    run(`${command} --save m`);
    const { scores } = json("score m in.csv");
    for (const row of [45, 47]) {
      expect(json("score m", { input: toCsv([houses[row]]) }).scores).toEqual([scores[row]]);
    }
  }
});

test("LOF gives one verdict in any units, fresh or saved", () => {
  const inUnits = (factor) =>
    toCsv([
      ...Array.from({ length: 200 }, (_, i) => ({ a: factor * i, b: Math.sin(i * i) })),
      { a: factor * 100, b: 9 },
    ]);
  const { json } = workspace({ "in.csv": inUnits(1e6) });
  const { outliers } = json("detect in.csv -m lof --save m");
  expect(outliers).toContain(200);
  expect(json("detect -m lof", { input: inUnits(1e-3) }).outliers).toEqual(outliers);
  expect(json("score m in.csv").outliers).toContain(200);
});

test("fit takes categories and logarithms, and prints the library's summary", () => {
  const { run, json } = workspace({ "in.csv": toCsv(STONES) });
  const [y] = inlier.encodeColumns(STONES, ["log(price)"]).columns;
  const fit = inlier.mmRegression(inlier.encodeColumns(STONES, ["log(carat)", "cut"]), y);
  const args = "fit in.csv -t log(Price) -c log(carat),cut -m mm";
  expect(json(args)).toMatchObject({
    ...JSON.parse(JSON.stringify({ summary: fit.summary(), names: fit.names })),
    outliers: [30],
  });
  const { stdout } = run(args);
  expect(stdout).toMatch(/^log\(carat\) +(1\.9|2\.0)\d+ +0\.0\d+ .* <0\.0001$/m);
  expect(stdout).toMatch(/^cut=None +baseline$/m);
  expect(stdout).toMatch(/price is 3\d{3}\S*; the fit expects 6\d\d\S* to 8\d\d/);
});

test.each(["ols", "huber", "mm", "lts --threshold 0.5"])(
  "a saved %s fit knows its target, and judges new rows at its own cut",
  (method) => {
    const { run, json, path } = workspace({
      "in.csv": toCsv(STONES),
      "new.csv": "cut,carat,price\nGood,1,9000\nGood,1,9100\nGood,1,1100\nGood,1,\n",
    });
    const { threshold } = json(`fit in.csv -t log(price) -c log(carat),cut --save m -m ${method}`);
    const scored = json("score m new.csv");
    expect(scored).toMatchObject({
      target: "log(price)",
      threshold,
      outliers: [0, 1],
      dropped: [3],
    });
    expect(Math.exp(scored.predictions[3]) / 1100).toBeCloseTo(1, 1);
    expect(run("score m - --out -", { input: "cut,carat\nGood,1\n" }).stdout).toMatch(
      /^cut,carat,predicted\nGood,1,[67]\.\d+\n$/,
    );
    expect(run("score m -", { input: "cut,carat\nGood,1\nPoor,1\n" }).stderr).toMatch(
      /Line 3.*"Poor"/,
    );
    expect(inlier.deserialize(readFileSync(path("m"))).names).toHaveLength(4);
  },
);

test("a fit of format 1 predicts, and judges a target that is named", () => {
  const file = resolve("test/persistence/fixtures/v1/ransacRegression.bin");
  const model = inlier.deserialize(readFileSync(file));
  const names = model.names ?? model.coefficients.map((_, c) => `x${c}`);
  const rows = Array.from({ length: 20 }, (_, i) => names.map((_, c) => i + c));
  const predictions = [...model.predict(rows)];
  const { json } = workspace({ m: readFileSync(file) });
  expect(json("score m", { input: `${names}\n${rows.join("\n")}` }).predictions).toEqual(
    predictions,
  );
  const lines = rows.map((row, i) => [...row, predictions[i] + (i === 4 ? 50 : Math.sin(i))]);
  const input = `${names},seen\n${lines.join("\n")}`;
  expect(json("score m -t seen", { input }).outliers).toEqual([4]);
});

test("a rise over dates without a year has a positive slope, shown by the day", () => {
  const days = Array.from(
    { length: 20 },
    (_, i) => `${i + 1}-Jan,${3 * i + Math.sin(i * i) / 9}\n`,
  );
  const { stdout } = workspace().run("fit -t y", { input: `day,y\n${days.join("")}` });
  expect(stdout).toMatch(/^day \(days since 1970\) +(2\.99|3\.00)/m);
});

dataTest("--clean keeps the house prices that lack coordinates", () => {
  const { run } = workspace({ "in.csv": readFileSync(dataPath("tutorials/Dushanbe_house.csv")) });
  const lines = run("detect in.csv --clean -").stdout.split("\n");
  expect(lines.length).toBeGreaterThan(0.97 * 5579);
  expect(lines.some((line) => line.startsWith("276,"))).toBe(false);
});

dataTest("the Ames file has categories that start with digits, and three identifiers", () => {
  const { json } = workspace({ "in.gz": readFileSync(dataPath("tables/ames.csv.gz")) });
  const { columns, skipped } = json("detect in.gz");
  expect(columns).toContain("Bldg.Type");
  expect(skipped.map((text) => text.split(" ")[0])).toEqual(["rownames", "Order", "PID"]);
});
