// What the rigid, similarity and affine models share. Each is a row-major matrix with a row and a
// column for each of its 2 or 3 axes and one more, and maps a row's first half to its second.
export { completeTransform, measurePairs } from "./pairs";
export { residuals } from "./residuals";
export { findRotation } from "./rotation";
