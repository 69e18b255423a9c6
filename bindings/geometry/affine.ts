import { AFFINE } from "../wasm/generated/affine.js";
import { transformModel } from "./transform.js";

/** A linear map and a shift. Rows are x1, y1, x2, y2, or x1, y1, z1, x2, y2, z2. */
export const affineModel = transformModel("affine", "Affine maps", AFFINE, (axes) => axes + 1);
