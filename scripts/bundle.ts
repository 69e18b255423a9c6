// Bundles each entry point into dist/, once for each way that runtimes load Wasm.
import { cp, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { minify } from "terser";
import { markPure } from "./pure.js";

/** Entries besides the core, as output name and source. */
const PORTABLE_ENTRIES = { plot: "bindings/plot/index.ts" };
const NODE_ENTRIES = {
  pool: "bindings/pool/index.ts",
  "pool-worker": "bindings/pool/worker.ts",
  cli: "bindings/cli/main.ts",
};

/** Edge runtimes refuse to compile bytes, and import a compiled module with this after its name. */
const WASM_QUERIES = { workerd: "", "edge-light": "?module" };
const KERNELS = "build/kernels/release";

const NOTICE = "/*! inlier (MIT). Includes @assemblyscript/loader (Apache-2.0). */";

const common: BuildOptions = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };

/** Each module is imported through a file of its own, which a bundler drops if nothing uses it. */
const importWasm: Plugin = {
  name: "import-wasm",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/start\.js$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "start-imported.ts"),
    }));
    bundler.onResolve({ filter: /\.code\.js$/ }, ({ path }) => ({
      path: `./kernels/${basename(path, ".code.js")}.js`,
      external: true,
    }));
  },
};

/** Other entries import the core beside them: one instance, one set of error classes. */
const shareCore: Plugin = {
  name: "share-core",
  setup(bundler) {
    bundler.onResolve({ filter: /\/internal\.js$/ }, ({ path, resolveDir }) =>
      resolve(resolveDir, path) === resolve("bindings/internal.js")
        ? { path: "./internal.js", external: true }
        : undefined,
    );
  },
};

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

async function publicNames(): Promise<string[]> {
  const entryPoints = ["bindings/index.ts"];
  const { metafile } = await build({ ...common, entryPoints, metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}

/** internal.js has the whole core, and index.js exports its public part. */
async function bundleCore(outdir: string, plugins: Plugin[], first: string[] = []): Promise<void> {
  const imports = first.map((path) => `import "./${path}";\n`).join("");
  const { outputFiles } = await build({
    ...common,
    stdin: { contents: `${imports}export * from "./bindings/internal.ts";`, resolveDir: "." },
    // Or the package's own `sideEffects` would leave those imports out.
    ignoreAnnotations: first.length > 0,
    plugins,
    minifySyntax: true,
    write: false,
  });
  // Unlike esbuild, terser can shorten variables and leave functions their names, for stack traces.
  const { code = "" } = await minify(markPure(outputFiles[0].text), {
    module: true,
    // Only constants and dead code: functions stay whole, and statements apart for a bundler to drop.
    compress: { defaults: false, evaluate: true, reduce_vars: true, unused: true, passes: 2 },
    keep_fnames: true,
    keep_classnames: true,
    format: {
      preamble: NOTICE,
      comments: false,
      preserve_annotations: true,
      ascii_only: true,
      max_line_len: 200,
    },
  });
  await write(`${outdir}/internal.js`, code);
  await write(`${outdir}/index.js`, `export { ${names.join(", ")} } from "./internal.js";\n`);
}

function bundleEntries(outdir: string, entryPoints: Record<string, string>): Promise<unknown> {
  return build({ ...common, entryPoints, outdir, packages: "external", plugins: [shareCore] });
}

/** The same files, for loaders that cannot require an ES module, such as Jest's. */
async function convertToCommonJs(outdir: string): Promise<void> {
  const convert = (files: string[], preamble = ""): Promise<unknown> =>
    build({
      ...common,
      entryPoints: files.map((file) => `dist/${file}.js`),
      outdir,
      bundle: false,
      format: "cjs",
      platform: "node",
      define: { "import.meta.url": "moduleUrl" },
      banner: { js: `"use strict";${preamble}` },
    });
  await convert(["index", "internal", ...Object.keys(PORTABLE_ENTRIES)]);
  // Node itself loads a thread's code, so the pool looks for it beside its ES module.
  await convert(
    ["pool"],
    'const moduleUrl = require("node:url").pathToFileURL(`${__dirname}/../pool.js`);',
  );
  await write(`${outdir}/package.json`, '{ "type": "commonjs" }\n');
}

const names = await publicNames();
const modules = (await readdir("bindings/wasm/generated"))
  .filter((file) => file.endsWith(".code.ts"))
  .map((file) => basename(file, ".code.ts"));

await rm("dist", { recursive: true, force: true });
// Side by side, the modules compress better than among the JavaScript.
await bundleCore(
  "dist",
  [],
  modules.map((name) => `bindings/wasm/generated/${name}.ts`),
);
await bundleEntries("dist", { ...PORTABLE_ENTRIES, ...NODE_ENTRIES });
await convertToCommonJs("dist/commonjs");
for (const name of modules) await cp(`${KERNELS}/${name}.wasm`, `dist/kernels/${name}.wasm`);
for (const [condition, query] of Object.entries(WASM_QUERIES)) {
  const outdir = `dist/${condition}`;
  await bundleCore(outdir, [importWasm]);
  await bundleEntries(outdir, PORTABLE_ENTRIES);
  for (const name of modules) {
    const line = `export { default } from "../../kernels/${name}.wasm${query}";\n`;
    await write(`${outdir}/kernels/${name}.js`, line);
  }
}
