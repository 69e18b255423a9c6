export { beginSearch, indexBytes, searchBytes, useRows } from "./search";
export { listBytes } from "./candidates";
export { mergeCopies, readPoints, scaleRows } from "./points";
export { buildTree } from "./build";
export { searchTree, treeWork } from "./tree";
export { blameColumns, meanReaches, outlierFactors } from "./factors";
export { beginCoarse, coarseBytes } from "./coarse";
export { pileBytes, usePiles } from "./piles";
export { searchAllPairs } from "./all-pairs";
