// What importing a part of the built package adds to a user's bundle. Fails if any is past its limit.
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/** In kilobytes, minified and gzipped, Wasm included. */
const LIMITS = {
  "{ median }": 12,
  "{ isolationForest }": 28,
  "{ ransacRegression }": 32,
  "{ ransac, homographyModel }": 32,
  "*": 140,
};

function kilobytesOf(names: string, conditions: string[]): number {
  const { outputFiles } = buildSync({
    stdin: { contents: `export ${names} from "inlier";`, resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    conditions,
    // The edge runtimes take each module as a file of its own.
    loader: { ".wasm": "copy" },
    outdir: "sizes",
    write: false,
  });
  return gzipSync(Buffer.concat(outputFiles.map(({ contents }) => contents))).length / 1000;
}

const rows = Object.entries(LIMITS).map(([names, limit]) => ({
  names,
  limit,
  default: kilobytesOf(names, []),
  workerd: kilobytesOf(names, ["workerd"]),
}));
console.table(rows);
if (rows.some((row) => Math.max(row.default, row.workerd) > row.limit)) process.exitCode = 1;
