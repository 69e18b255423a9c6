import type { ImagePairs, Workload } from "../support/workload.js";
import { detectionWorkloads } from "./detection.js";
import { regressionWorkloads } from "./regression.js";
import { seriesWorkloads } from "./series.js";
import { shapeWorkloads } from "./shapes.js";

/** Every workload. Those on the reference image pairs are left out without `pairs`. */
export function allWorkloads(pairs: ImagePairs | null): Workload[] {
  return [
    ...regressionWorkloads,
    ...(pairs ? shapeWorkloads(pairs) : []),
    ...detectionWorkloads,
    ...seriesWorkloads,
  ];
}
