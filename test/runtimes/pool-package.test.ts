import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, inject, test } from "vitest";

const cwd = inject("project");

function run(command, name, code, ...flags) {
  writeFileSync(join(cwd, name), code);
  return execFileSync(command, [...flags, name], { cwd, encoding: "utf8", timeout: 60_000 });
}

test.each([
  ["pool.mjs", 'import * as inlier from "inlier"; import { createPool } from "inlier/pool";'],
  ["pool.cjs", 'const inlier = require("inlier"), { createPool } = require("inlier/pool");'],
])("%s runs the installed pool, with the core's classes, and ends by itself", (name, imports) => {
  const code = `${imports}
    const pool = createPool({ threads: 2 });
    const x = [1, 2, 3, 4, 5, 6], y = [3, 5, 7, 90, 11, 13];
    Promise.allSettled([pool.ransacRegression(x, y), pool.madOutliers([1, NaN])]).then(([fit, bad]) => {
      const loaded = inlier.deserialize(inlier.serialize(fit.value));
      const next = Math.round(loaded.predictOne([7]));
      console.log(JSON.stringify([fit.value.outliers, next, bad.reason instanceof inlier.InputError]));
    });`;
  expect(JSON.parse(run(process.execPath, name, code))).toEqual([[3], 15, true]);
});

test("the pool's published types follow the synchronous functions'", () => {
  const code = `import { circleModel, serialize, type RansacFit } from "inlier";
    import { createPool } from "inlier/pool";
    const pool = createPool({ threads: 2 });
    const signal = AbortSignal.timeout(1);
    export const fit: RansacFit = await pool.ransacRegression([1], [1], { seed: 1, signal });
    const forest = await pool.isolationForest([[1]]);
    serialize(forest);
    export const kind: "isolationForest" = (await pool.detect(forest, [[1]], { signal })).kind;
    await pool.contextualOutliers([1], { window: 3, signal });
    const circle = await pool.ransac([[1]], circleModel, { threshold: 1, signal });
    export const radius: number = circle.params.radius;
    const [line] = await pool.batch("ltsRegression", [[[1], [1]], [[1], [1], { seed: 1 }]]);
    export const scale = line.status === "fulfilled" && line.value.scale;
    const [ring] = await pool.batch("ransac", [[[[1]], circleModel, { threshold: 1 }]], { signal });
    export const center = ring.status === "fulfilled" && ring.value.params.center;
    // @ts-expect-error: no callbacks
    await pool.ransacRegression([1], [1], { accept: () => true });
    // @ts-expect-error: y is missing
    await pool.batch("ltsRegression", [[[1]]]);`;
  const flags = "--noEmit --strict --module nodenext --lib es2022,dom".split(" ");
  expect(run(resolve("node_modules/.bin/tsc"), "typed-pool.ts", code, ...flags)).toBe("");
});

test("an install brings neither the examples nor their dependencies", () => {
  const paths = ["piscina", "inlier/examples", "bullmq", "ioredis"];
  expect(paths.filter((path) => existsSync(join(cwd, "node_modules", path)))).toEqual(["piscina"]);
});
