// Jobs grew steadily after the recession of 2008. Least squares averages the recession into that
// trend; RANSAC finds the months that agree, with no threshold given.
import {
  linearRegression,
  median,
  ransacRegression,
  residuals,
  rmse,
  trainTestSplit,
} from "inlier";
import { fitPlot } from "inlier/plot";
import { savePicture, serviceJobs } from "./support.js";

const { years, jobs } = serviceJobs();
const { train, test } = trainTestSplit(years, jobs, { testSize: 0.25 });
const fits = {
  RANSAC: ransacRegression(train.X, train.y),
  "Least squares": linearRegression(train.X, train.y),
};

// The test rows hold outliers too, and RMSE mostly measures those. The median error does not.
for (const [name, fit] of Object.entries(fits)) {
  const predicted = fit.predict(test.X);
  const medianError = median(residuals(test.y, predicted).map(Math.abs));
  console.log(
    `${name}: ${fit.coefficients[0].toFixed(2)} million jobs a year; on the test rows,`,
    `median error ${medianError.toFixed(2)} and RMSE ${rmse(test.y, predicted).toFixed(2)}`,
  );
}

const labels = { title: "Service jobs in the US", xLabel: "Year", yLabel: "Jobs (millions)" };
await savePicture("ransac-vs-least-squares", fitPlot(years, jobs, fits, labels));
