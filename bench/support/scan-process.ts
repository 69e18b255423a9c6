// Prints, as JSON, the time and memory that multiRansac takes on a room scan of so many rows.
import { memoryUsage, multiRansac, planeModel } from "inlier";
import { misclassification } from "./misclassification.js";
import { ROOM_PLANES, ROOM_THRESHOLD, roomScan } from "./room.js";

const REPEATS = 3;
const MEBIBYTE = 2 ** 20;

const rows = Number(process.argv[2]);
const { points, truth } = roomScan(rows);
let wasmBytes = 0;
const onProgress = (): void => {
  wasmBytes = Math.max(wasmBytes, memoryUsage().wasmBytes);
};

function timeOneCall(): { time: number; labels: Int32Array; planes: number } {
  const start = performance.now();
  const { labels, structures } = multiRansac(points, planeModel, {
    threshold: ROOM_THRESHOLD,
    onProgress,
  });
  return { time: performance.now() - start, labels, planes: structures.length };
}

const before = process.memoryUsage.rss();
const first = timeOneCall();
const peak = 1024 * process.resourceUsage().maxRSS - before;
const later = Array.from({ length: REPEATS }, () => timeOneCall().time).sort((a, b) => a - b);

console.log(
  JSON.stringify({
    Points: rows.toLocaleString("en"),
    Planes: `${first.planes} of ${ROOM_PLANES}`,
    Misclassified: `${(100 * misclassification(truth, first.labels)).toFixed(1)}%`,
    "First call (ms)": first.time.toFixed(0),
    "Later (ms)": later[REPEATS >> 1].toFixed(0),
    "Wasm (MiB)": (wasmBytes / MEBIBYTE).toFixed(0),
    "Peak RSS added (MiB)": (peak / MEBIBYTE).toFixed(0),
  }),
);
