// The default bandwidth. Clusters that are really there survive a wide range of bandwidths, and
// those of chance do not (Leung, Zhang and Xu, 2000), so it comes from the first such range.
import { Random } from "../../data/random.js";
import type { Columns } from "../../wasm/columns.js";
import { withScratch, type Scratch } from "../../wasm/scratch.js";
import { Distances, readRow } from "../distances.js";
import { subsample } from "../sampling.js";
import { Landscape } from "./modes.js";

const SAMPLE_ROWS = 1000;
const SPACING_PROBES = 101;
/** The ratio of one bandwidth tried to the last, and how many in a row must give the same count. */
const RUNG = 1.2;
const STABLE_RUNGS = 4;
const MAX_RUNGS = 100;
/** A smaller share of the rows is strays, whose merging says nothing about the clusters. */
const MIN_CLUSTER_SHARE = 0.01;

/** A distance within many orders of magnitude of those between the rows; 0 if they are all equal. */
function roughScale(scratch: Scratch, data: Columns): number {
  const first = readRow(scratch, data, 0);
  const gaps = new Float64Array(data.rows)
    .map((_, row) => Math.max(...readRow(scratch, data, row).map((x, c) => Math.abs(x - first[c]))))
    .filter((gap) => gap > 0)
    .sort();
  return gaps[gaps.length >> 1] ?? 0;
}

/** The `quantile` among rows of the distance to their `rank`-th neighbour, copies included. */
export function neighbourSpacing(
  scratch: Scratch,
  data: Columns,
  rank: number,
  quantile: number,
): number {
  const scale = roughScale(scratch, data);
  const distances = new Distances(scratch, data, scale || 1);
  const probes = Math.min(SPACING_PROBES, data.rows);
  const radii = new Float64Array(probes).map((_, probe) => {
    distances.from(readRow(scratch, data, Math.floor((probe * data.rows) / probes)));
    // Where copies fill the window, it stops well short of the nearest other row.
    const radius = distances.radiusHolding(rank + 1);
    return radius || distances.radiusHolding(distances.within(0) + 1) / 2;
  });
  return radii.sort()[Math.floor(quantile * (probes - 1))] || scale || 1;
}

function countClusters(data: Columns, bandwidth: number): number {
  return withScratch((scratch) => {
    const landscape = new Landscape(scratch, data, bandwidth);
    const modes = landscape.modes();
    const sizes = new Int32Array(modes.length);
    for (const label of landscape.label(modes)) sizes[label]++;
    return sizes.filter((size) => size > Math.max(1, MIN_CLUSTER_SHARE * data.rows)).length;
  });
}

export function chooseBandwidth(scratch: Scratch, all: Columns): number {
  const data = all.rows > SAMPLE_ROWS ? subsample(scratch, all, SAMPLE_ROWS, new Random(0)) : all;
  const rank = Math.max(1, Math.floor(Math.sqrt(data.rows) / 2));
  const bandwidths = [neighbourSpacing(scratch, data, rank, 0.5)];
  for (let rung = 0, previous = -1, run = 0; rung < MAX_RUNGS; rung++) {
    const count = countClusters(data, bandwidths[rung]);
    run = count === previous ? run + 1 : 1;
    previous = count;
    if (run === STABLE_RUNGS) return bandwidths[rung - 1];
    bandwidths.push(Math.min(RUNG * bandwidths[rung], Number.MAX_VALUE));
  }
  return bandwidths[MAX_RUNGS];
}
