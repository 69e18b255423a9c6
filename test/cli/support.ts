import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CLI = resolve("dist/cli.js");

/** y = 2x + 1 with a little noise, but for rows 7 and 22, which are on lines 9 and 24. */
export const ROWS = Array.from({ length: 40 }, (_, x) => [
  x,
  Number((2 * x + 1 + 0.1 * Math.sin(x * x) + ({ 7: 500, 22: 900 }[x] ?? 0)).toFixed(2)),
]);
export const LINE_CSV = `x,y\n${ROWS.join("\n")}\n`;

/** A folder that holds `files`, in which to run the command. Arguments are split at spaces. */
export function workspace(files = { "in.csv": LINE_CSV }) {
  const cwd = mkdtempSync(join(tmpdir(), "inlier-cli-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const run = (args, options = {}) =>
    spawnSync(process.execPath, [CLI, ...args.split(" ")], { cwd, encoding: "utf8", ...options });
  return {
    run,
    json: (args, options) => JSON.parse(run(`${args} --json`, options).stdout),
    path: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    list: () => readdirSync(cwd).sort(),
  };
}
