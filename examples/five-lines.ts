// Half of these points lie on five lines. multiRansac is told the noise, but not how many.
import { lineModel, multiRansac } from "inlier";
import { shapePlot } from "inlier/plot";
import { linesInClutter, savePicture } from "./support.js";

const points = linesInClutter();
const found = multiRansac(points, lineModel, { threshold: 0.01 });

for (const { params, inliers } of found.structures) {
  const [dx, dy] = params.direction;
  console.log(`A line of slope ${(dy / dx).toFixed(2)} through ${inliers.length} points`);
}

await savePicture("five-lines", shapePlot(points, found, { title: "Five lines out of clutter" }));
