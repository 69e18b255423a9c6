// Families for the regressions that judge rows.
import type { Family } from "../family.js";
import { clutterFamilies } from "./clutter.js";
import { smallFamilies } from "./few-rows.js";
import { noiseFamilies } from "./noise.js";
import { peakFamilies } from "./peaks.js";
import { pileFamilies } from "./piles.js";
import { tieFamilies } from "./ties.js";

export const regressionFamilies: Family[] = [
  ...noiseFamilies,
  ...peakFamilies,
  ...smallFamilies,
  ...clutterFamilies,
  ...pileFamilies,
  ...tieFamilies,
];
