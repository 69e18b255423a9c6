import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as inlier from "../../dist/index.js";
import { dataPath, dataTest } from "../support/data.js";
import { LINE_CSV, ROWS, workspace } from "./support.js";

const [x, y] = [0, 1].map((c) => ROWS.map((row) => row[c]));
const asJson = (result) => JSON.parse(JSON.stringify(result));

test("fit reports what it used and skipped, and the worst rows by file line", () => {
  const rows = ROWS.map((row, i) => `${i},"a\nb",${i === 3 ? "3,NA" : row}\n`);
  const { stdout } = workspace().run("fit - --target Y", {
    input: `Title\n,note,x,y\n${rows.join("")}`,
  });
  expect(stdout).toMatch(/^Used +x$/m);
  expect(stdout).toMatch(/^Skipped +column 1 \(a row index\), note \(text.*line 1 \(above/m);
  expect(stdout).toMatch(/^Dropped +1 row with missing values: line 9$/m);
  expect(stdout).toMatch(/^Outliers +2 of 39 rows/m);
  expect(stdout).toMatch(/Reason\n +47 +22 +900\S* +y is 945\S*; the fit expects 4\d.*\n +17 +7 /);
});

test.each([
  ["ransac", inlier.ransacRegression],
  ["ols", inlier.linearRegression],
  ["lad", inlier.ladRegression],
  ["lts", inlier.ltsRegression],
  ["mm", inlier.mmRegression],
  ["huber", inlier.huberRegression],
])("fit --method %s gives the library's fit, and finds the outliers", (method, fit) => {
  const result = workspace().json(`fit in.csv --target y --method ${method}`);
  expect(result).toMatchObject({ ...asJson(fit(x, y)), outliers: [7, 22], dropped: [] });
});

test("an exact fit has no outliers, and --threshold applies to every method", () => {
  const { json } = workspace();
  const input = `x,y\n${x.map((value) => [value / 7, value / 3 + 0.1]).join("\n")}`;
  expect(json("fit -t y -m ols", { input }).outliers).toEqual([]);
  expect(json("fit in.csv -t y -m lts --threshold 600").outliers).toEqual([22]);
});

test.each([
  ["--seed 1", () => inlier.findOutliers(ROWS, { seed: 1 })],
  ["--threshold 0.6", () => inlier.isolationForest(ROWS, { threshold: 0.6 })],
  [
    "-m forest --seed 3 --contamination 0.05",
    () => inlier.isolationForest(ROWS, { seed: 3, contamination: 0.05 }),
  ],
  ["-m lof --threshold 4", () => inlier.localOutlierFactor(ROWS, { threshold: 4, scale: true })],
  ["-m zscore -c y", () => inlier.zScoreOutliers(y)],
  ["-m mad -c y", () => inlier.madOutliers(y)],
  ["-m iqr -c y --threshold 3", () => inlier.iqrOutliers(y, { threshold: 3 })],
])("detect %s gives the library's result", (args, detect) => {
  expect(workspace().json(`detect in.csv ${args}`)).toMatchObject(asJson(detect()));
});

test("a rule on several columns flags a row for any of them, and blames that one", () => {
  const { run, json } = workspace({ "in.csv": `${LINE_CSV}-400,5\n,5\n` });
  expect(json("detect in.csv -m mad")).toMatchObject({ outliers: [7, 22, 40], dropped: [41] });
  expect(run("detect in.csv -m mad").stdout).toMatch(
    /^ +42 +\S+ +x is -400; \S+ to \S+ is usual$/m,
  );
});

dataTest("the house prices' complete rows give 47 by z-score and 218 by IQR", () => {
  const { json } = workspace({ "in.csv": readFileSync(dataPath("tutorials/Dushanbe_house.csv")) });
  const found = ["zscore", "iqr"].map((m) =>
    json(`detect in.csv -c price -m ${m} --complete-rows`),
  );
  expect(found.map(({ outliers }) => outliers.length)).toEqual([47, 218]);
  expect(found[0].dropped).toHaveLength(1849);
});

test("shapes takes the columns named like coordinates, and labels each row", () => {
  const ring = x.map((i) => [i % 2, 5 + 3 * Math.sin(i), 3 * Math.cos(i)]);
  const { run, json, read } = workspace({
    "in.csv": `label,Y,X\n${ring.join("\n")}\n0,5,0\n0,,1\n`,
  });
  const result = json("shapes in.csv --model circle --threshold 0.1 --out o.csv --plot p.svg");
  expect(result).toMatchObject({ columns: ["X", "Y"], outliers: [40], dropped: [41] });
  expect(result.structures[0].params.center[1]).toBeCloseTo(5);
  expect(read("o.csv")).toMatch(/^label,Y,X,structure,score,verdict,reason\n.*,1,[^,]+,inlier,\n/);
  expect(read("o.csv")).toMatch(
    /\n0,5,0,,[\d.]+,outlier,"X is 0, Y is 5, which is 3 from .*\n0,,1,,,dropped,\n$/,
  );
  expect(read("p.svg")).toContain("1 structure and 1 outlier");
  expect(run("shapes in.csv --model homography --threshold 1").stderr).toContain("--columns");
});

test("compare gives the library's table", () => {
  const { run, json } = workspace();
  expect(json("compare in.csv -t y --seed 2")).toEqual(inlier.compareRegressors(x, y, { seed: 2 }));
  expect(run("compare in.csv -t y").stdout).toMatch(/^Method +RMSE.*\nransac +\d/m);
});

test("score finds a saved model's columns by name, in any order or case", () => {
  const { run, json, read } = workspace({
    "in.csv": LINE_CSV,
    "new.csv": "Y;X\n21,1;10\n5000;10\n",
  });
  run("detect in.csv -m lof --save lof.model");
  expect(json("score lof.model new.csv").outliers).toEqual([1]);

  run("fit in.csv -t y --save fit.model");
  expect(json("score fit.model new.csv -t y --threshold 1").outliers).toEqual([1]);
  run("score fit.model new.csv --out o.csv");
  expect(read("o.csv")).toMatch(/^Y;X;predicted;score;verdict;reason\n21,1;10;2[01],\d+;/);

  run("detect in.csv -m iqr -c y --save iqr.model");
  expect(json("score iqr.model new.csv -c y").outliers).toEqual([1]);
  expect(run("score iqr.model new.csv").stderr).toContain("takes 1 column");
});

test("a fit judges by its band, fresh or saved", () => {
  const rows = Array.from({ length: 400 }, (_, i) => {
    const x = 1 + i / 10;
    return [x, 3 * x * (1 + 0.1 * Math.sin(i * i)) * (i % 50 === 25 ? 2 : 1)];
  });
  const { json } = workspace({ "in.csv": `x,y\n${rows.join("\n")}\n`, "new.csv": "x,y\n9,5000\n" });
  const doubled = [25, 75, 125, 175, 225, 275, 325, 375];
  expect(json("fit in.csv -t y --save fit.model").outliers).toEqual(doubled);
  expect(json("score fit.model in.csv -t y").outliers).toEqual(doubled);
  expect(json("score fit.model new.csv -t y").outliers).toEqual([0]);
});

test("users' text cannot steer the terminal", () => {
  const { stdout, stderr } = workspace().run("detect -m mad", { input: "\x1b[2Jv\n1\n2\n3\n99\n" });
  expect(stdout).toContain("\\u001b[2Jv is 99");
  expect(stdout + stderr).not.toContain("\x1b");
});

test.each([
  ["fit in.csv", 2, "--target"],
  ["detect in.csv --threshold 1,5", 2, "a number above 0"],
  ["detect in.csv -m forest --threshold 3", 2, "from 0 to 1"],
  ["detect in.csv -m mad --contamination 0.1", 2, "for table, forest, lof and mahalanobis"],
  ["detect in.csv --plot p.png", 2, ".svg"],
  ["detect in.csv --out - --json", 2, "cannot share"],
  ["detect in.csv -m mad --save m", 1, "holds one column"],
  ["detect in.csv --encoding klingon", 2, "windows-1252"],
  ["series in.csv --period 3m", 2, "30min"],
  ["series in.csv -m collective --direction up", 2, "is for contextual"],
  ["series in.csv --period 1d", 1, "has no dates"],
  ["series in.csv -c x,y", 1, "one column"],
  ["fit in.csv -t y -c log(x)", 1, 'Line 2, column "x": received 0'],
  ["detect nowhere.csv", 1, "Cannot read nowhere.csv: no such file"],
  ["score in.csv in.csv", 1, "not a saved model"],
  ["detect -m zscore", 1, "Use --method mad"],
])("%s exits with %i and one line", (args, status, message) => {
  const result = workspace().run(args, { input: "v\n1\n2\n9\n" });
  expect(result).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
  expect(result.stderr).toContain(message);
});

test("the docs' example prints what they show", () => {
  const docs = readFileSync("docs/cli.md", "utf8");
  const [, input, args, shown] = /\$ printf '(.*)' \| inlier (.*)\n([^]*?)```/.exec(docs);
  expect(workspace().run(args, { input: input.replaceAll("\\n", "\n") }).stdout).toBe(shown);
});

test("the docs list every option that the help does", () => {
  const { run } = workspace();
  const commands = ["fit", "detect", "series", "shapes", "compare", "score"];
  const help = commands.map((name) => run(`${name} --help`));
  expect(help.map(({ status }) => status)).toEqual(commands.map(() => 0));
  const options = help.flatMap(({ stdout }) => stdout.match(/--[a-z-]+/g));
  const docs = readFileSync("docs/cli.md", "utf8");
  expect(options.filter((option) => !docs.includes(option))).toEqual([]);
});
