// What the page and its worker say to each other.
import type { Task } from "../../bindings/cli/analysis/methods.js";
import type { ReadOptions } from "../../bindings/cli/csv/layout.js";
import type { Report } from "../../bindings/cli/report.js";
import type { Spec } from "../../bindings/plot/index.js";

/** A method, as the page lists it. */
export interface MethodChoice {
  name: string;
  title: string;
  task: Task | "shapes";
  highestScore?: number;
}

/** Every request names its input, so that a new worker can take over from one that was stopped. */
export interface Input {
  /** Differs for each file that is opened. */
  id: number;
  name: string;
  file: Blob;
  options: ReadOptions;
}

export interface Settings {
  method: string;
  /** Absent to leave them to the analysis, as the command does. */
  columns?: string[];
  target?: string;
  time?: string;
  threshold?: number;
}

export interface Choices {
  /** The columns that the method can take, and those that it takes by default. */
  columns: string[];
  usual: string[];
  targets: string[];
  usualTarget?: string;
  times: string[];
}

export interface Result {
  spec: Spec;
  report: Report;
  used: string[];
  threshold: number;
  flagged: number;
}

/** The worker's operations. Each is asked for by a message, and answers on that message's port. */
export interface Operations {
  methods(): MethodChoice[];
  /** A file that is edited can no longer be read, and its copy can. */
  copy(file: Blob): Promise<Blob>;
  choices(input: Input, method: string): Promise<Choices>;
  analyse(input: Input, settings: Settings): Promise<Result>;
  /** Of the last analysis. */
  flaggedRows(): Blob;
}

export type Answer<T> = { value: T } | { error: string } | { progress: string };
