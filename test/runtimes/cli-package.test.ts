// The command and `inlier/plot` as installed from the tarball, without the optional peers.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, inject, test } from "vitest";

const cwd = inject("project");
const run = (program, args, input = "") =>
  spawnSync(program, args, { cwd, input, encoding: "utf8" });
const inlier = (args, input) => run(join(cwd, "node_modules/.bin/inlier"), args, input);

test("the command runs from its link", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(inlier(["--version"]).stdout).toBe(`${version}\n`);
  const { stdout } = inlier(["detect", "--method", "mad", "--json"], "cm\n170\n164\n185\n400\n");
  expect(JSON.parse(stdout).outliers).toEqual([3]);
});

test("--plot names the command that installs its peers, before it reads or writes anything", () => {
  const result = inlier(["detect", "--plot", "p.svg", "--out", "o.csv"], '"not even CSV');
  expect(result).toMatchObject({ status: 1, stdout: "" });
  expect(result.stderr).toMatch(/^error: .* npm install vega vega-lite\n$/);
  expect(existsSync(join(cwd, "o.csv"))).toBe(false);
});

test("inlier/plot makes specs, and throws the core's errors", () => {
  const program = `import { InputError } from "inlier"; import { boxPlot } from "inlier/plot";
    console.log(boxPlot([1, 2, 3]).title.text);
    try { boxPlot([]); } catch (error) { console.log(error instanceof InputError); }`;
  expect(run(process.execPath, ["--input-type=module"], program).stdout).toBe("Box plot\ntrue\n");
});

test("its types compile", () => {
  writeFileSync(
    join(cwd, "plotted.ts"),
    `import { lineModel, multiRansac } from "inlier";
    import { shapePlot, type Spec } from "inlier/plot";
    const found = multiRansac([[1, 2]], lineModel, { threshold: 1 });
    export const spec: Spec = shapePlot([[1, 2]], found);
    // @ts-expect-error: not an option
    shapePlot([[1, 2]], found, { colour: "red" });`,
  );
  const options = "--noEmit --strict --module nodenext --lib es2022 plotted.ts".split(" ");
  expect(run(resolve("node_modules/.bin/tsc"), options)).toMatchObject({ status: 0, stdout: "" });
});
