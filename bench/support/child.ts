import { execFileSync } from "node:child_process";
import { buildSync, type BuildOptions } from "esbuild";

export const FOR_NODE: BuildOptions = { platform: "node", packages: "external" };

/** Compiles a script of bench/children, so that the process that runs it needs no loader. */
export function buildChild(name: string, options = FOR_NODE): string {
  const { outfile = `build/bench/${name}.js` } = options;
  buildSync({
    entryPoints: [`bench/children/${name}.ts`],
    outfile,
    bundle: true,
    format: "esm",
    ...options,
  });
  return outfile;
}

/** What a program prints, as JSON. */
export function runForJson<Output>(program: string, ...args: string[]): Output {
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0", DENO_NO_UPDATE_CHECK: "1" };
  return JSON.parse(execFileSync(program, args, { encoding: "utf8", env })) as Output;
}
