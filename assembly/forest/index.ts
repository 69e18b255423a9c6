export { growTree } from "./grow";
export { finishScores, walkForest } from "./walk";
