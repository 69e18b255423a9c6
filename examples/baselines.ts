// A model has learnt something only if it beats predictions that ignore the inputs.
import { meanBaseline, randomBaseline, rmse, trainTestSplit } from "inlier";
import { predictionPlot } from "inlier/plot";
import { readDataset, savePicture } from "./support.js";

const heights = readDataset<{ values: number[] }>("volcano.json").values;
const { train, test } = trainTestSplit(heights, { testSize: 1 / 3, shuffle: false });

const predictions = {
  "Random baseline": randomBaseline(train.y).predict(test.y.length),
  "Mean baseline": meanBaseline(train.y).predict(test.y.length),
};

console.log(`${train.y.length} heights to train on, ${test.y.length} to test on`);
for (const [name, predicted] of Object.entries(predictions)) {
  console.log(`${name}: RMSE ${rmse(test.y, predicted).toFixed(1)} m`);
}

const labels = { title: "Heights of Maunga Whau", xLabel: "Test row", yLabel: "Height (m)" };
await savePicture("baselines", predictionPlot(test.y, predictions, labels));
