import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, onTestFinished, test } from "vitest";

test("an install from a git URL builds the package", () => {
  const cwd = mkdtempSync(join(tmpdir(), "inlier-git-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "package.json"), "{}");
  const url = `git+${pathToFileURL(".")}`;
  execFileSync("npm", ["install", "--prefer-offline", url], { cwd, stdio: "pipe" });
  const slope = `require("inlier").linearRegression([1, 2, 3], [3, 5, 7]).coefficients[0]`;
  expect(Number(execFileSync(process.execPath, ["-p", `String(${slope})`], { cwd }))).toBeCloseTo(
    2,
  );
});

test("the published types serve a strict project that has no DOM or Node types", () => {
  const cwd = inject("project");
  writeFileSync(
    join(cwd, "typed.ts"),
    `import { ransacRegression, removeOutliers, type LinearFit } from "inlier";
    const fit = ransacRegression([[1], [2]], new Float32Array(2), { accept: (f) => f.intercept > 0 });
    export const linear: LinearFit = fit;
    export const kept: Float32Array = removeOutliers(new Float32Array(2), fit);
    // @ts-expect-error: not an option
    ransacRegression([1], [1], { treshold: 1 });`,
  );
  const options = "--noEmit --strict --module nodenext --lib es2022 typed.ts".split(" ");
  const output = execFileSync(resolve("node_modules/.bin/tsc"), options, { cwd, encoding: "utf8" });
  expect(output).toBe("");
});
