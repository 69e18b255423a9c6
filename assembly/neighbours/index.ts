export { beginSearch, indexBytes, listBytes, searchBytes } from "./search";
export { mergeCopies, readPoints, scaleRows } from "./points";
export { buildTree } from "./build";
export { searchTree } from "./tree";
export { blameColumns, meanReaches, outlierFactors } from "./factors";
