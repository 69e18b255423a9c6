export { beginSearch, indexBytes, searchBytes } from "./search";
export { listBytes } from "./candidates";
export { mergeCopies, readPoints, scaleRows } from "./points";
export { buildTree } from "./build";
export { searchTree, treeWork } from "./tree";
export { blameColumns, meanReaches, outlierFactors } from "./factors";
export { beginCoarse, coarseBytes } from "./coarse";
export { searchAllPairs } from "./all-pairs";
