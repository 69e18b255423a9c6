// Draws the pictures in docs/images: one for each kind of plot.
import { mkdirSync, writeFileSync } from "node:fs";
import * as inlier from "inlier";
import * as plot from "inlier/plot";
import { linesInClutter, readDataset, renderSvg } from "../examples/support.js";
import { matchedKeypoints, seededRandom, serviceJobs } from "../examples/support.js";

const FOLDER = "docs/images";
const missing = "drop";

const { years, jobs } = serviceJobs();
const jobFits = {
  RANSAC: inlier.ransacRegression(years, jobs),
  "Least squares": inlier.linearRegression(years, jobs),
};

const cars = readDataset("cars.json");
const origins = cars.map((car) => String(car.Origin));
const power = inlier.selectColumns(cars, "Horsepower");
const byOrigin = { groups: origins, missing, xLabel: "Horsepower", yLabel: "Origin" } as const;
const engines = inlier.selectColumns(cars, ["Displacement", "Horsepower"]);
const bodies = inlier.selectColumns(cars, ["Weight_in_lbs", "Horsepower", "Acceleration"]);
const forest = inlier.isolationForest(bodies, { missing, contamination: 0.03 });

const engine = inlier.encodeColumns(cars, ["Weight_in_lbs", "Year", "Origin"]);
const economy = inlier.selectColumns(cars, "Miles_per_Gallon");

const allWeather = readDataset("seattle-weather.csv");
const highs = inlier.selectColumns(allWeather, "temp_max");
const times = allWeather.map(({ date }) => new Date(String(date)));
const weather = allWeather.slice(0, 366);
const wind = inlier.selectColumns(weather, "wind");
const windLabels = { title: "Wind in Seattle, 2012", xLabel: "Day", yLabel: "Wind (m/s)" };

const clutter = linesInClutter().filter((_, row) => row % 2 === 0);
const lines = inlier.multiRansac(clutter, inlier.lineModel, {
  threshold: 0.01,
  method: "mean-shift",
});

const random = seededRandom(987_654_321);
const ring = ([x, y, radius]: number[]): number[][] =>
  Array.from({ length: 70 }, () => {
    const [angle, distance] = [2 * Math.PI * random(), radius + 0.1 * (random() - 0.5)];
    return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
  });
const rings = [
  ...ring([3.5, 4, 3]),
  ...ring([7, 6.5, 2]),
  ...Array.from({ length: 120 }, () => [10 * random(), 10 * random()]),
];

const keypoints = matchedKeypoints();
const matches = inlier.pairPoints(keypoints.first, keypoints.second);

const specs = {
  fit: plot.fitPlot(years, jobs, jobFits, {
    title: "RANSAC finds the trend that least squares averages away",
    xLabel: "Year",
    yLabel: "US private service jobs (millions)",
  }),
  residuals: plot.residualPlot(engine, economy, inlier.mmRegression(engine, economy, { missing }), {
    xLabel: "Predicted miles per gallon",
  }),
  box: plot.boxPlot(power, byOrigin),
  violin: plot.violinPlot(power, byOrigin),
  rows: plot.rowPlot(wind, inlier.iqrOutliers(wind), { ...windLabels, mark: "line" }),
  series: plot.seriesPlot(highs, inlier.contextualOutliers(highs, { times }), {
    times,
    title: "Daily highs in Seattle",
    yLabel: "Temperature (°C)",
    maxInliers: 750,
  }),
  scatter: plot.scatterPlot(engines, inlier.localOutlierFactor(engines, { missing })),
  "scatter-3d": plot.scatter3dPlot(bodies, forest, { xLabel: "Weight (lb)" }),
  lines: plot.shapePlot(clutter, lines),
  circles: plot.shapePlot(rings, inlier.multiRansac(rings, inlier.circleModel, { threshold: 0.1 })),
  matches: plot.matchPlot(
    matches,
    inlier.ransac(matches, inlier.similarityModel, { threshold: 3 }),
  ),
  hypotheses: plot.hypothesisPlot(lines),
  predictions: plot.predictionPlot(
    jobs,
    Object.fromEntries(Object.entries(jobFits).map(([name, fit]) => [name, fit.predict(years)])),
    { xLabel: "Month", yLabel: "Jobs (millions)" },
  ),
  scores: plot.scoreHistogram(forest),
};

/** Coordinates to a tenth of a pixel, which halves the files. */
const shorten = (svg: string): string =>
  svg.replace(/ (d|transform)="[^"]*"/g, (path) => path.replace(/(\.\d)\d+/g, "$1"));

mkdirSync(FOLDER, { recursive: true });
for (const [name, spec] of Object.entries(specs)) {
  writeFileSync(`${FOLDER}/${name}.svg`, `${shorten(await renderSvg(spec))}\n`);
}
