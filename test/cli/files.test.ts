import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { writeOutputs } from "../../bindings/cli/files.js";
import { CLI, LINE_CSV, workspace } from "./support.js";

test("--out and --clean keep every byte of the user's rows", () => {
  const head = '\ufeffMessung\r\n"Ort";Wert';
  const rows = ['"a;b";01,50', "=1+1; 1,6 ", '"say ""x""\nnow";1,40', "d;NA", "e;99"];
  const { run, read } = workspace({ "in.csv": `${[head, ...rows].join("\r\n")}\r\n` });
  expect(run("detect in.csv -m mad --out o.csv --clean c.csv").status).toBe(0);
  expect(read("c.csv")).toBe(`${[head, ...rows.slice(0, 4)].join("\r\n")}\r\n`);
  const reason = '"Wert is 99; 1.03 to 2.07 is usual"';
  const added = ["S;inlier;", "S;inlier;", "S;inlier;", ";dropped;", `S;outlier;${reason}`];
  expect(read("o.csv").replace(/\d+,\d+(?=;(in|out)lier)/g, "S")).toBe(
    `${head};score;verdict;reason\r\n${rows.map((row, i) => `${row};${added[i]}\r\n`).join("")}`,
  );
});

test("a reason that starts with a heading is no formula, and a footnote stays", () => {
  const input = '"=A1""",k\n1,a\n2,b\n3,c\n99,d\nSource: a survey\n';
  expect(workspace().run("detect -m mad --out -", { input }).stdout).toMatch(
    /,outlier,"'=A1"" is 99; .* is usual"\nSource: a survey\n$/,
  );
});

test("a file in another encoding is written back as UTF-8 that Excel reads", () => {
  const input = Buffer.from("größe\n1 \x80\n2 \x80\n3 \x80\n99 \x80\n", "latin1");
  const { run } = workspace();
  expect(run("detect", { input }).stderr).toContain("--encoding windows-1252");
  expect(run("detect -m mad --encoding windows-1252 --clean -", { input }).stdout).toBe(
    "\ufeffgröße\n1 €\n2 €\n3 €\n",
  );
});

test("a name that ends in .gz is unpacked", () => {
  const packed = gzipSync(LINE_CSV);
  const { run, json } = workspace({ "in.csv.gz": packed, "cut.gz": packed.subarray(0, 50) });
  expect(json("fit in.csv.gz -t y").outliers).toEqual([7, 22]);
  expect(run("fit cut.gz -t y").stderr).toContain("cut short");
});

test("no output may be an input, by any name, or another output", () => {
  const { run, read, path, list } = workspace();
  fs.symlinkSync("in.csv", path("soft.csv"));
  fs.linkSync(path("in.csv"), path("hard.csv"));
  fs.symlinkSync(".", path("here"));
  run("detect in.csv --save m");
  const before = list();
  const refusals = [
    run("detect in.csv --out ./in.csv"),
    run("detect in.csv --clean soft.csv"),
    run("detect soft.csv --save hard.csv"),
    run("detect - --out in.csv", { stdio: [fs.openSync(path("in.csv")), "pipe", "pipe"] }),
    run("score m in.csv --out here/m"),
    run("detect in.csv --out new.csv --clean here/new.csv"),
  ];
  for (const { status, stderr } of refusals) {
    expect([status, stderr]).toEqual([2, expect.stringContaining("would overwrite")]);
  }
  expect([read("in.csv"), list()]).toEqual([LINE_CSV, before]);
});

test("outputs are checked before the input is read", () => {
  const { run, list } = workspace({ "in.csv": "" });
  expect(run("detect in.csv --out o.csv --clean no/c.csv").stderr).toContain(
    "Cannot write no/c.csv",
  );
  expect(run("detect in.csv --out .").stderr).toContain("is a folder");
  expect(list()).toEqual(["in.csv"]);
});

test("a failure part of the way through leaves every file as it was", async () => {
  const { read, path, list } = workspace({ a: "old a", b: "old b" });
  function* failing() {
    yield "half";
    throw new Error("disk full");
  }
  const outputs = [
    [path("a"), ["new"]],
    [path("b"), failing()],
  ];
  await expect(writeOutputs(outputs)).rejects.toThrow("disk full");
  expect([read("a"), read("b"), list()]).toEqual(["old a", "old b", ["a", "b"]]);
});

test("a replaced file keeps its mode, and a link to it stays a link", async () => {
  const { read, path } = workspace({ private: "old" });
  fs.chmodSync(path("private"), 0o600);
  fs.symlinkSync("private", path("link"));
  await writeOutputs([[path("link"), ["new"]]]);
  expect([read("private"), fs.statSync(path("private")).mode & 0o777]).toEqual(["new", 0o600]);
  expect(fs.lstatSync(path("link")).isSymbolicLink()).toBe(true);
});

test("- sends the rows to standard output, and the report to standard error", () => {
  const { stdout, stderr } = workspace().run("detect -m mad --clean -", {
    input: "v\n1\n2\n3\n99\n",
  });
  expect(stdout).toBe("v\n1\n2\n3\n");
  expect(stderr).toContain("1 of 4 rows");
});

test("a closed pipe is not an error", async () => {
  const child = spawn(process.execPath, [CLI, "detect", "-m", "iqr", "--json"]);
  child.stdout.destroy();
  child.stdin.end(LINE_CSV);
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, errors]).toEqual([0, []]);
});
