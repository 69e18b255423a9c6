import type { Workload } from "./workload.js";

export interface Report {
  /** For people. */
  readonly table: Record<string, string>[];
  /** The same, unrounded, for the JSON file. */
  readonly results: unknown[];
  readonly notes?: string[];
  readonly versions?: Record<string, string>;
}

/** One table of the benchmark. */
export interface Section {
  readonly title: string;
  run(workloads: readonly Workload[]): Report | Promise<Report>;
}
