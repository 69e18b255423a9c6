export * from "./arithmetic";
export * from "./band";
export * from "./cycles";
export * from "./grid";
export * from "./knots";
export * from "./runs";
export { smooth } from "./smooth";
export { powerSpectrum } from "./spectrum";
export { firstCopy, outline, windowMatches } from "./window-matches";
