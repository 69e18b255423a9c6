// What the page and its worker say to each other.
import type { ReadOptions } from "../../bindings/cli/csv/layout.js";
import type { Spec } from "../../bindings/plot/index.js";

export const METHODS = {
  "Find outliers": {
    forest: "Isolation Forest",
    lof: "Local Outlier Factor",
    zscore: "z-score",
    mad: "Median absolute deviation",
    iqr: "Interquartile range",
  },
  "Fit a regression": {
    ransac: "RANSAC",
    lts: "Least trimmed squares",
    lad: "Least absolute deviations",
    ols: "Least squares",
  },
  "Find shapes": { line: "Lines", circle: "Circles", plane: "Planes" },
};

export interface Settings {
  method: string;
  columns: string[];
  target?: string;
  threshold?: number;
}

export interface ColumnChoice {
  name: string;
  isDefault: boolean;
}

/** The worker's operations. Each is asked for by a message, and answers on that message's port. */
export interface Operations {
  load(input: { file: Blob; options: ReadOptions }): Promise<ColumnChoice[]>;
  analyse(settings: Settings): { spec: Spec; report: string; threshold: number; flagged: number };
  flaggedRows(input: null): Blob;
}

export type Answer<T> = { value: T } | { error: string } | { progress: number };
