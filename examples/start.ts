// How late does a flight run, given its distance and its hour? A few very late flights pull least
// squares away from the typical one. The data is from the US Bureau of Transportation Statistics.
import { readFileSync } from "node:fs";
import {
  linearRegression,
  mae,
  median,
  ransacRegression,
  residuals,
  rmse,
  selectColumns,
  trainTestSplit,
  type LinearFit,
  type Verdict,
} from "inlier";

const file = new URL("../data/flights-200k.json", import.meta.resolve("vega-datasets"));
const flights = JSON.parse(readFileSync(file, "utf8")) as object[];
const { train, test } = trainTestSplit(
  selectColumns(flights, ["distance", "time"]),
  selectColumns(flights, "delay"),
);

const round = (value: number): number => Number(value.toPrecision(4));

function summarise(method: () => LinearFit & Partial<Verdict>): Record<string, number> {
  // The first call compiles the kernels.
  method();
  const start = performance.now();
  const fit = method();
  const milliseconds = performance.now() - start;
  const predicted = fit.predict(test.X);
  return {
    "coefficient of distance": round(fit.coefficients[0]),
    "coefficient of time": round(fit.coefficients[1]),
    intercept: round(fit.intercept),
    outliers: fit.outliers?.length ?? 0,
    "test median error": round(median(residuals(test.y, predicted).map(Math.abs))),
    "test MAE": round(mae(test.y, predicted)),
    "test RMSE": round(rmse(test.y, predicted)),
    "time to fit (ms)": round(milliseconds),
  };
}

const ransac = summarise(() => ransacRegression(train.X, train.y));
const leastSquares = summarise(() => linearRegression(train.X, train.y));

console.log(
  `Delay in minutes, fitted on ${train.y.length} flights and tested on ${test.y.length}:`,
);
console.table(
  Object.fromEntries(
    Object.keys(ransac).map((row) => [
      row,
      { RANSAC: ransac[row], "least squares": leastSquares[row] },
    ]),
  ),
);
