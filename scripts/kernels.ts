// Compiles assembly/ into one Wasm module for each family, and writes what bindings/ imports of each.
// A module is compiled again only if something that it is made from has changed.
// Usage: tsx scripts/kernels.ts [release | checked | profile]
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { DIGITS, FIRST_DIGIT, PAGE_BYTES, SLOT_BYTES, SLOTS } from "../bindings/wasm/layout.js";

const FLAVOUR = process.argv[2] ?? "release";
const BUILT = `build/kernels/${FLAVOUR}`;
const GENERATED = "bindings/wasm/generated";

interface Family {
  readonly name: string;
  readonly entry: string;
  /** Where its constants start in the shared memory. */
  readonly base: number;
}

const read = (path: string): string => readFileSync(path, "utf8");
const constantFor = (name: string): string => name.toUpperCase().replaceAll("-", "_");

/** Each folder that has an index.ts, and each file in shapes/. */
function findFamilies(): Family[] {
  const entries = readdirSync("assembly", { recursive: true, encoding: "utf8" })
    .map((path) => parse(join("assembly", path)))
    .filter(({ dir, base, ext }) => base === "index.ts" || (ext && parse(dir).name === "shapes"))
    .map(({ dir, name, base }) => [name === "index" ? parse(dir).name : name, join(dir, base)])
    .sort();
  if (entries.length >= SLOTS) throw new Error(`There is room for ${SLOTS - 1} modules.`);
  // Slot 0 stays empty, as address 0 stands for no array.
  return entries.map(([name, entry], index) => ({ name, entry, base: (index + 1) * SLOT_BYTES }));
}

function sourcesOf(path: string, found = new Map<string, string>()): Map<string, string> {
  if (found.has(path)) return found;
  const text = read(path);
  found.set(path, text);
  for (const [, from] of text.matchAll(/from "(.*)";/g)) {
    sourcesOf(join(dirname(path), `${from}.ts`), found);
  }
  return found;
}

async function compile({ name, entry, base }: Family): Promise<void> {
  const { version } = JSON.parse(read("node_modules/assemblyscript/package.json"));
  const own = join(dirname(entry), "asconfig.json");
  const config = existsSync(own) ? own : "asconfig.json";
  const inputs = [version, base, read("asconfig.json"), read(config), ...sourcesOf(entry)];
  const digest = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
  const stamp = `${BUILT}/${name}.sha256`;
  if (existsSync(stamp) && read(stamp) === digest) return;

  const { default: asc } = await import("assemblyscript/asc");
  const output = ["--outFile", `${BUILT}/${name}.wasm`, "--memoryBase", String(base)];
  const args = [
    entry,
    "assembly/constants-end.ts",
    "--config",
    config,
    "--target",
    FLAVOUR,
    ...output,
  ];
  const { error } = await asc.main(args, { stderr: process.stderr });
  if (error) process.exit(1);
  writeFileSync(stamp, digest);
}

/** The other modules whose functions this one imports. Throws if its constants overflow their slot. */
function inspect({ name, base }: Family, bytes: BufferSource): string[] {
  const module = new WebAssembly.Module(bytes);
  const functions = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function");
  const memory = new WebAssembly.Memory({ initial: (SLOTS * SLOT_BYTES) / PAGE_BYTES });
  const imports: WebAssembly.Imports = { env: { memory } };
  for (const from of functions) (imports[from.module] ??= {})[from.name] = () => 0;
  const constantsEnd = new WebAssembly.Instance(module, imports).exports
    .constantsEnd as () => number;
  if (constantsEnd() > base + SLOT_BYTES) {
    throw new Error(`${name} has over ${SLOT_BYTES} bytes of constants.`);
  }
  return [...new Set(functions.map((from) => from.module))];
}

const bytesOf = ({ name }: Family): Uint8Array<ArrayBuffer> =>
  readFileSync(`${BUILT}/${name}.wasm`);

/** The byte that each number stands for. The commonest have the least. */
function chooseAlphabet(families: Family[]): number[] {
  const counts = new Array<number>(256).fill(0);
  for (const family of families) for (const byte of bytesOf(family)) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
}

/** See bindings/wasm/start.ts. */
function spell(number: number): string {
  const last = String.fromCharCode(FIRST_DIGIT + (number % DIGITS));
  return number < DIGITS
    ? last
    : String.fromCharCode(FIRST_DIGIT - 1 - Math.floor(number / DIGITS)) + last;
}

/** The kernels' types come from the compiler, so the two sides cannot drift apart. */
function generate(family: Family, alphabet: number[]): void {
  const { name, base } = family;
  const bytes = bytesOf(family);
  const text = Array.from(bytes, (byte) => spell(alphabet.indexOf(byte))).join("");
  const needs = inspect(family, bytes);
  const methods = [...read(`${BUILT}/${name}.d.ts`).matchAll(/export function (.*)/g)]
    .filter(([, signature]) => !signature.startsWith("constantsEnd"))
    // A Wasm call returns a bool as 0 or 1.
    .map(([, signature]) => `  ${signature.replace(/\): boolean;$/, "): 0 | 1;")}`);
  const fields = `name: "${name}", slot: ${base / SLOT_BYTES}, needs: [${needs.map(constantFor)}], code`;
  const lines = [
    'import type { KernelModule } from "../instance.js";',
    ...needs.map((other) => `import { ${constantFor(other)} } from "./${other}.js";`),
    `import code from "./${name}.code.js";`,
    `export interface Kernels {\n${methods.join("\n")}\n}`,
    `export const ${constantFor(name)}: KernelModule<Kernels> = { ${fields} };\n`,
  ];
  writeFileSync(`${GENERATED}/${name}.ts`, lines.join("\n"));
  writeFileSync(
    `${GENERATED}/${name}.code.ts`,
    `const code: string = ${JSON.stringify(text)};\nexport default code;\n`,
  );
}

const families = findFamilies();
mkdirSync(BUILT, { recursive: true });
for (const family of families) await compile(family);
rmSync(GENERATED, { recursive: true, force: true });
mkdirSync(GENERATED);
const alphabet = chooseAlphabet(families);
writeFileSync(`${GENERATED}/alphabet.ts`, `export const BYTE_OF = [${alphabet}];\n`);
for (const family of families) generate(family, alphabet);
