import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

const forbidImports = (files, group, message) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns: [{ group, message }] }] },
});
const FEATURES = ["regression", "consensus", "detectors", "evaluation", "persistence"];
const ENTRIES = ["plot", "pool", "cli"];
const importsOf = (folders) => folders.map((folder) => `**/${folder}/**`);
const filesOf = (folders) => folders.map((folder) => `bindings/${folder}/**`);

export default defineConfig(
  globalIgnores(["**/dist/", "**/build/", "bindings/wasm/generated/"]),
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ["**/*.ts"],
    ignores: ["test/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    // AssemblyScript's 64-bit integer literals are exact.
    files: ["assembly/**"],
    rules: { "no-loss-of-precision": "off" },
  },
  {
    files: filesOf(["wasm", "data", ...FEATURES]),
    rules: {
      "no-restricted-properties": [
        "error",
        ..."log log2 log10 log1p exp expm1 pow hypot cbrt sin cos tan atan atan2 random"
          .split(" ")
          .map((property) => ({
            object: "Math",
            property,
            message: "Its result differs between engines. Use wasm/math.ts or data/random.ts.",
          })),
      ],
    },
  },
  forbidImports(
    filesOf(["wasm"]),
    ["node:*", ...importsOf(["data", ...FEATURES, ...ENTRIES])],
    "wasm/ is the bottom layer.",
  ),
  forbidImports(
    filesOf(["data"]),
    ["node:*", ...importsOf([...FEATURES, ...ENTRIES])],
    "data/ builds on wasm/ alone.",
  ),
  forbidImports(
    filesOf(FEATURES),
    ["node:*", ...importsOf(ENTRIES)],
    "The core entry runs everywhere, and the other entries build on it.",
  ),
  forbidImports(
    filesOf(ENTRIES),
    importsOf(["wasm", "data", ...FEATURES]),
    "Import from ../index.js, so that every entry shares one instance.",
  ),
);
