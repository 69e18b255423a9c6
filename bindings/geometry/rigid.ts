import { RIGID } from "../wasm/generated/rigid.js";
import { transformModel } from "./transform.js";

/** A rotation and a shift. Rows are x1, y1, x2, y2, or x1, y1, z1, x2, y2, z2. */
export const rigidModel = transformModel("rigid", "Rigid motions", RIGID, (axes) => axes);
