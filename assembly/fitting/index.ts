// The small dense algebra that the shapes' fits share. Matrices here are row-major.
export { centreRows } from "../shapes/support/centre";
export { descend, isLastStep, startDescent } from "./descent";
export { leastEigenvector } from "./eigenvector";
export { multiplyColumns, regress } from "./normal-equations";
