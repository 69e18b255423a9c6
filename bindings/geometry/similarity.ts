import { SIMILARITY } from "../wasm/generated/similarity.js";
import { transformModel } from "./transform.js";

/** A rotation, a scale and a shift. Rows are x1, y1, x2, y2, or x1, y1, z1, x2, y2, z2. */
export const similarityModel = transformModel(
  "similarity",
  "Similarities",
  SIMILARITY,
  (axes) => axes,
);
