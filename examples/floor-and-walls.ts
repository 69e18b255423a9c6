// Takes the floor and the walls out of a scan of a room, and leaves the furniture.
import { multiRansac, planeModel } from "inlier";
import { scatter3dPlot } from "inlier/plot";
import { savePicture, scannedRoom } from "./support.js";

// x, y, z and an intensity for each point, as a point-cloud loader gives them. z is up.
const points = { data: scannedRoom(), cols: 3, stride: 4 };
const found = multiRansac(points, planeModel, {
  threshold: 0.02,
  // Upright, or level and near the ground: a table top is no floor.
  accept: ({ normal: [, , up], offset }) => Math.abs(up) < 0.1 || (up > 0.99 && -offset < 0.2),
});

for (const { params, inliers } of found.structures) {
  const kind = params.normal[2] > 0.99 ? "The floor" : "A wall";
  const distance = Math.abs(params.offset).toFixed(2);
  console.log(`${kind}, ${distance} m from the origin, has ${inliers.length} points`);
}
console.log(`${found.labels.filter((label) => label < 0).length} points are left`);

await savePicture("floor-and-walls", scatter3dPlot(points, found, { title: "Floor and walls" }));
