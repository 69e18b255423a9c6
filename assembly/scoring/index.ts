export { linearPredictions, linearResiduals, linearRounding } from "./linear";
export * from "./band";
