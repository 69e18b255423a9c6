// What the submitter and the workers agree on.
import type { RansacRegressionOptions } from "inlier";

export const QUEUE_NAME = "fits";
export const connection = { url: process.env.REDIS_URL ?? "redis://127.0.0.1:6379" };

/** Jobs are stored as JSON, so they hold plain arrays, and `null` for a missing value. */
export interface FitJob {
  X: (number | null)[] | (number | null)[][];
  y: (number | null)[];
  options?: Pick<RansacRegressionOptions, "threshold" | "seed" | "maxTrials" | "missing">;
}

export interface FitResult {
  /** What `serialize` gave, in base64. */
  model: string;
  outliers: number[];
}
