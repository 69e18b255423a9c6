// Compiles assembly/ and writes the two modules that bindings/wasm/ needs from it.
// Usage: tsx scripts/kernels.ts [release | checked | profile]
import { mkdir, readFile, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";

const GENERATED = "bindings/wasm/generated";

const { error } = await asc.main(["--target", process.argv[2] ?? "release"], {
  stderr: process.stderr,
});
if (error) process.exit(1);

// The facade's view of the kernels comes from the compiler, so the two cannot drift apart.
// A Wasm call returns a bool as 0 or 1.
const declarations = await readFile("build/kernels.d.ts", "utf8");
const methods = [...declarations.matchAll(/export function (.*)/g)].map(
  ([, signature]) => `  ${signature.replace(/\): boolean;$/, "): 0 | 1;")}`,
);
const base64 = await readFile("build/kernels.wasm", "base64");

await mkdir(GENERATED, { recursive: true });
await writeFile(
  `${GENERATED}/kernels.ts`,
  `export interface Kernels {\n${methods.join("\n")}\n}\n`,
);
await writeFile(`${GENERATED}/base64.ts`, `export const base64: string = "${base64}";\n`);
