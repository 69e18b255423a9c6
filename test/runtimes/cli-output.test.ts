// The installed command never loses data on its way out.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, inject, test, vi } from "vitest";

const INLIER = join(inject("project"), "node_modules/.bin/inlier");
const CSV = `v\n${Array.from({ length: 50_000 }, (_, i) => `${i % 97}.25\n`).join("")}`;
const DETECT = '"$0" detect in.csv --method iqr';

let cwd;
beforeEach(() => {
  cwd = mkdtempSync(join(inject("project"), "output-"));
  writeFileSync(join(cwd, "in.csv"), CSV);
});

const shell = (line) =>
  spawnSync("bash", ["-o", "pipefail", "-c", line, INLIER], { cwd, encoding: "utf8" });
const read = (name) => readFileSync(join(cwd, name), "utf8");

// A limit on the size of files cuts a write short, as a disk that fills does.
test.each([
  `printf %1000s > out; ${DETECT} >> out`,
  `${DETECT} --json > out`,
  `${DETECT} --clean - > out`,
  `${DETECT} --clean /dev/stdout > out`,
  '"$0" detect --help > out',
])("a short write fails: %s", (line) => {
  expect(shell(`ulimit -f 1; ${line}`)).toMatchObject({
    status: 1,
    stderr: "error: Cannot write standard output: file too large.\n",
  });
});

test.each([
  ["/dev/stdout", ">>"],
  ["/dev/fd/1", ">>"],
  ["log", ">>"],
  ["/dev/stderr", "2>>"],
  ["/dev/fd/3", "3>>"],
])("--clean %s %s log adds to the log", (path, redirection) => {
  const { status, stdout, stderr } = shell(
    `echo before > log; ${DETECT} --clean ${path} ${redirection} log`,
  );
  expect([status, read("log") === `before\n${CSV}`]).toEqual([0, true]);
  expect(stdout + stderr).toContain("Outliers");
});

test("rows are not appended to their own input", () => {
  expect(shell(`${DETECT} --clean - >> in.csv`).status).toBe(2);
  expect(read("in.csv") === CSV).toBe(true);
});

test.each(["-", "/dev/stdout"])(
  "a closed pipe on %s is done, and the files are written",
  (path) => {
    const result = shell(`${DETECT} --out ${path} --clean c.csv | head -1`);
    expect(result).toMatchObject({ status: 0, stdout: "v,score,verdict,reason\n" });
    expect(read("c.csv") === CSV).toBe(true);
  },
);

test.each(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s during a write leaves nothing behind",
  async (signal) => {
    // Nothing reads the pipe, so the command waits there with the first file still a draft.
    shell("mkfifo pipe; echo old > o.csv");
    const args = "detect in.csv --method iqr --out o.csv --clean pipe".split(" ");
    const child = spawn(INLIER, args, { cwd });
    const closed = once(child, "close");
    try {
      await vi.waitUntil(() => readdirSync(cwd).some((name) => name[0] === "."), 60_000);
    } finally {
      child.kill(signal);
    }
    expect(await closed).toEqual([null, signal]);
    expect([readdirSync(cwd).sort(), read("o.csv")]).toEqual([
      ["in.csv", "o.csv", "pipe"],
      "old\n",
    ]);
  },
);
