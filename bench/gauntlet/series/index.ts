import type { Family } from "../family.js";
import { noiseFamilies } from "./noise.js";
import { seasonFamilies } from "./seasons.js";
import { streamFamilies } from "./streams.js";
import { stretchFamilies } from "./stretches.js";
import { trendFamilies } from "./trends.js";

export const seriesFamilies: Family[] = [
  ...noiseFamilies,
  ...trendFamilies,
  ...seasonFamilies,
  ...stretchFamilies,
  ...streamFamilies,
];
