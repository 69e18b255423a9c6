// The built-in models. The pool, the command and the playground offer every one that is here.
export { affineModel } from "./affine.js";
export { circleModel, type Circle } from "./circle.js";
export { ellipseModel, type Ellipse } from "./ellipse.js";
export { fundamentalModel, type Fundamental } from "./fundamental.js";
export { homographyModel, type Homography } from "./homography.js";
export { lineModel, type Line } from "./line.js";
export type { BuiltInModel, Model } from "./model.js";
export { planeModel, type Plane } from "./plane.js";
export { regressionModel, type Regression } from "./regression.js";
export { rigidModel } from "./rigid.js";
export { similarityModel } from "./similarity.js";
export { sphereModel, type Sphere } from "./sphere.js";
export type { Transform } from "./transform.js";
