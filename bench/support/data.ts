// The public reference data sets, which are not part of the project. INLIER_DATA names their folder.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { ImagePairs } from "./workload.js";

export const hasData = Boolean(process.env.INLIER_DATA);

export function dataPath(path: string): string {
  const folder = process.env.INLIER_DATA;
  if (!folder) throw new Error("Set INLIER_DATA to the folder of reference data sets.");
  return join(folder, path);
}

/** The CSV files in a folder, as paths for `readRows`. */
export function listCsv(folder: string): string[] {
  const names = readdirSync(dataPath(folder)).filter((name) => name.includes(".csv"));
  return names.sort().map((name) => `${folder}/${name}`);
}

export function readText(path: string): string {
  const bytes = readFileSync(dataPath(path));
  return String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

/** The rows of a CSV file that quotes no cell, without its header. */
export function readCells(path: string): string[][] {
  const [, ...lines] = readText(path).trim().split(/\r?\n/);
  return lines.map((line) => line.split(","));
}

/** The rows of a numeric CSV file. Empty cells are NaN. */
export function readRows(path: string): number[][] {
  return readCells(path).map((cells) => cells.map(parseFloat));
}

/** The matches of each reference image pair, or null without the reference data. */
export function readImagePairs(): ImagePairs | null {
  const read = (folder: string): number[][][] => listCsv(folder).map(readRows);
  return hasData ? { homography: read("homography"), fundamental: read("fundamental") } : null;
}
