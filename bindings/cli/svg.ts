import { InputError } from "../internal.js";
import type { Spec } from "../plot/index.js";

/** Where npm keeps global packages, on Unix and on Windows. */
const GLOBAL_FOLDER = /\/(?:lib|npm)\/node_modules\/inlier\//;

/** Loads the optional peers that turn a spec into SVG. */
export async function loadRenderer(): Promise<(spec: Spec) => Promise<string>> {
  try {
    const [{ parse, View }, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
    return (spec) => new View(parse(compile(spec).spec), { renderer: "none" }).toSVG();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    const scope = GLOBAL_FOLDER.test(import.meta.url) ? " --global" : "";
    throw new InputError(`--plot needs two more packages. Run: npm install vega vega-lite${scope}`);
  }
}
