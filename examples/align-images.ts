// Aligns two photographs from a matcher's output, in which nine matches of ten are wrong.
import { invertTransform, pairPoints, ransac, similarityModel, transformPoints } from "inlier";
import { matchPlot } from "inlier/plot";
import { matchedKeypoints, savePicture } from "./support.js";

const { first, second, scores } = matchedKeypoints();
const matches = pairPoints(first, second);
const fit = ransac(matches, similarityModel, { threshold: 3, quality: scores });

const [a, c, e, b, d, f] = fit.params.matrix;
console.log(`${matches.rows - fit.outliers.length} of ${matches.rows} matches agree`);
console.log(`Turned by ${((Math.atan2(b, a) * 180) / Math.PI).toFixed(1)} degrees`);
console.log(`CSS for the first: transform-origin: 0 0; transform: matrix(${[a, b, c, d, e, f]})`);

const { data } = transformPoints(invertTransform(fit.params), [{ x: 320, y: 240 }]);
console.log(`The second's centre is at ${data.map(Math.round).join(", ")} in the first`);

await savePicture("align-images", matchPlot(matches, fit, { xLabel: "First", yLabel: "Second" }));
