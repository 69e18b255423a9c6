export { qrBytes, qrBegin } from "./workspace";
export { qrAbsorb, qrFlush } from "./absorb";
export { qrBasis, qrSolve } from "./solve";
export { minimalBegin, minimalBytes, minimalExtend, minimalSolve } from "./minimal";
export * from "./band";
export { huberWeights } from "./huber";
export { linearPredictions, linearResiduals, linearRounding } from "./predictions";
