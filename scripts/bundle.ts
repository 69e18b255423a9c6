// Bundles each entry point into dist/, once for each way that runtimes load Wasm.
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { minify } from "terser";

/** Entries besides the core, as output name and source. */
const PORTABLE_ENTRIES = { plot: "bindings/plot/index.ts" };
const NODE_ENTRIES = {
  pool: "bindings/pool/index.ts",
  "pool-worker": "bindings/pool/worker.ts",
  cli: "bindings/cli/main.ts",
};

/** Edge runtimes refuse to compile bytes, and import a compiled module under these names. */
const WASM_IMPORTS = { workerd: "../kernels.wasm", "edge-light": "../kernels.wasm?module" };

const NOTICE = "/*! inlier (MIT). Includes @assemblyscript/loader (Apache-2.0). */";

const common: BuildOptions = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };

function importWasm(specifier: string): Plugin {
  return {
    name: "import-wasm",
    setup(bundler) {
      bundler.onLoad({ filter: /wasm[\\/]module\.ts$/ }, () => ({
        contents: `import compiled from "${specifier}"; export const kernelModule = () => compiled;`,
      }));
      bundler.onResolve({ filter: /kernels\.wasm/ }, ({ path }) => ({ path, external: true }));
    },
  };
}

/** Other entries import the core beside them: one instance, one set of error classes. */
const shareCore: Plugin = {
  name: "share-core",
  setup(bundler) {
    bundler.onResolve({ filter: /\/index\.js$/ }, ({ path, resolveDir }) =>
      resolve(resolveDir, path) === resolve("bindings/index.js")
        ? { path: "./index.js", external: true }
        : undefined,
    );
  },
};

async function bundleCore(outdir: string, plugins: Plugin[]): Promise<void> {
  const entryPoints = ["bindings/index.ts"];
  const { outputFiles } = await build({
    ...common,
    entryPoints,
    plugins,
    minifySyntax: true,
    write: false,
  });
  // Unlike esbuild, terser can shorten variables and leave functions their names, for stack traces.
  const { code = "" } = await minify(outputFiles[0].text, {
    module: true,
    compress: false,
    keep_fnames: true,
    keep_classnames: true,
    format: { preamble: NOTICE, comments: false, ascii_only: true, max_line_len: 200 },
  });
  await mkdir(outdir, { recursive: true });
  await writeFile(`${outdir}/index.js`, code);
}

function bundleEntries(outdir: string, entryPoints: Record<string, string>): Promise<unknown> {
  return build({ ...common, entryPoints, outdir, packages: "external", plugins: [shareCore] });
}

await rm("dist", { recursive: true, force: true });
await bundleCore("dist", []);
await bundleEntries("dist", { ...PORTABLE_ENTRIES, ...NODE_ENTRIES });
for (const [condition, specifier] of Object.entries(WASM_IMPORTS)) {
  await bundleCore(`dist/${condition}`, [importWasm(specifier)]);
  await bundleEntries(`dist/${condition}`, PORTABLE_ENTRIES);
}
await copyFile("build/kernels.wasm", "dist/kernels.wasm");
