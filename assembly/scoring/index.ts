export { linearPredictions, linearResiduals } from "./linear";
export * from "./band";
