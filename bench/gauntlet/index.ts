import type { Family } from "./family.js";
import { geometryFamilies } from "./geometry.js";
import { regressionFamilies } from "./regression.js";
import { seriesFamilies } from "./series/index.js";
import { tableFamilies } from "./tables.js";

/** The families, by topic. */
export const TOPICS: Record<string, readonly Family[]> = {
  tables: tableFamilies,
  regression: regressionFamilies,
  series: seriesFamilies,
  geometry: geometryFamilies,
};
