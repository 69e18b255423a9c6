// What the examples share: real data to read, and a place for their pictures.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { selectColumns } from "inlier";
import type { Spec } from "inlier/plot";
import Papa from "papaparse";
import { parse, View } from "vega";
import { compile } from "vega-lite";

export const datasetUrl = (name: string): URL =>
  new URL(`../data/${name}`, import.meta.resolve("vega-datasets"));

/** A JSON or CSV file of the `vega-datasets` package. */
export function readDataset<T = Record<string, unknown>[]>(name: string): T {
  const text = readFileSync(datasetUrl(name), "utf8");
  if (name.endsWith(".json")) return JSON.parse(text) as T;
  return Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data as T;
}

/** Millions of private service jobs in the United States, monthly from 2006 to 2015. */
export function serviceJobs(): { years: Float64Array; jobs: Float64Array } {
  const thousands = selectColumns(readDataset("us-employment.csv"), "private_service_providing");
  return {
    years: thousands.map((_, month) => 2006 + month / 12),
    jobs: thousands.map((count) => count / 1000),
  };
}

/** Uniform numbers in [0, 1) that are the same on every run (Park and Miller's generator). */
export function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  return () => (seed = (seed * 48271) % modulus) / modulus;
}

/** Five noisy lines across the unit square, of 100 points each, among 500 stray points. */
export function linesInClutter(): number[][] {
  const random = seededRandom(20_240_229);
  const noise = (): number => 0.006 * (random() + random() + random() - 1.5);
  const ends = [
    [0.1, 0.9],
    [0.85, 0.2],
    [0.3, 0.4],
    [0.6, 0.95],
    [0.5, 0.02],
  ];
  const lines = ends.flatMap(([left, right]) =>
    Array.from({ length: 100 }, random).map((x) => [x, left + (right - left) * x + noise()]),
  );
  return [...lines, ...Array.from({ length: 500 }, () => [random(), random()])];
}

interface Keypoint {
  x: number;
  y: number;
}

/** Made-up matches between two 640 × 480 images, the second turned by 20° and shrunk. One in ten is right. */
export function matchedKeypoints(): { first: Keypoint[]; second: Keypoint[]; scores: number[] } {
  const random = seededRandom(19_810_601);
  const anywhere = (): Keypoint => ({ x: 640 * random(), y: 480 * random() });
  const [cos, sin] = [0.7 * Math.cos(Math.PI / 9), 0.7 * Math.sin(Math.PI / 9)];
  const first = Array.from({ length: 400 }, anywhere);
  const second = first.map(({ x, y }, i) =>
    i % 10
      ? anywhere()
      : { x: cos * x - sin * y + 170 + random(), y: sin * x + cos * y + random() },
  );
  return { first, second, scores: first.map((_, i) => random() + (i % 10 ? 0 : 0.4)) };
}

/** A made-up scan in metres, as x, y, z and an intensity: a floor, two walls, a table top and a ball. */
export function scannedRoom(): Float32Array {
  const random = seededRandom(20_110_509);
  const surfaces: [count: number, at: (u: number, v: number) => number[]][] = [
    [8000, (u, v) => [5 * u, 4 * v, 0]],
    [5000, (u, v) => [5 * u, 4, 2.5 * v]],
    [4000, (u, v) => [0, 4 * u, 2.5 * v]],
    [1000, (u, v) => [2.5 + 1.6 * u, 1 + 0.9 * v, 0.75]],
    [
      500,
      (u, v) => {
        const ring = 0.8 * Math.sqrt(v * (1 - v));
        return [
          1.2 + ring * Math.cos(2 * Math.PI * u),
          1 + ring * Math.sin(2 * Math.PI * u),
          0.8 * v,
        ];
      },
    ],
  ];
  const noisy = (value: number): number => value + 0.01 * (random() + random() - 1);
  const points = surfaces.flatMap(([count, at]) =>
    Array.from({ length: count }, () => [...at(random(), random()).map(noisy), random()]),
  );
  return Float32Array.from(points.flat());
}

export function renderSvg(spec: Spec): Promise<string> {
  return new View(parse(compile(spec).spec), { renderer: "none" }).toSVG();
}

/** Writes NAME.svg into the folder given on the command line, or else into build/examples. */
export async function savePicture(name: string, spec: Spec): Promise<void> {
  const folder = process.argv[2] ?? "build/examples";
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.svg`), await renderSvg(spec));
  console.log(`Wrote ${join(folder, `${name}.svg`)}`);
}
