export interface FlatMatrix {
  readonly data: Float64Array;
  readonly cols: number;
}

/** By model, the rows of each pair of images: a match, then 1 if it is a check point. */
export type ImagePairs = Record<"homography" | "fundamental", number[][][]>;

/** What both sides are given. A peer's task receives each entry as a named argument. */
export type Inputs = Record<string, number | Float64Array | FlatMatrix>;

/** One problem, ready to run. Workloads import nothing from Node, so that any runtime can. */
export interface Trial<Result = unknown> {
  readonly inputs: Inputs;
  /** The whole public call. */
  run(): Result;
  /** Our result, in the form that the peer's task gives its answer. */
  answer(result: Result): ArrayLike<number>;
  /** How wrong an answer is. Both sides are judged by it. */
  error(answer: ArrayLike<number>): number;
  /** Our time counts only if our error is at most this. */
  readonly tolerance: number;
}

export interface Workload {
  readonly name: string;
  readonly title: string;
  /** The peer's time divided by ours should reach `target`. */
  readonly peer?: { readonly name: string; readonly task: string; readonly target: number };
  /** Our time divided by that of another workload of ours should stay under `limit`. */
  readonly relativeTo?: { readonly name: string; readonly limit: number };
  /** Makes the data, with `scale` times the rows. */
  prepare(scale: number): Trial;
}

export function asRows({ data, cols }: FlatMatrix): number[][] {
  return Array.from({ length: data.length / cols }, (_, row) => [
    ...data.subarray(row * cols, (row + 1) * cols),
  ]);
}

export function asColumns({ data, cols }: FlatMatrix): Float64Array[] {
  const rows = data.length / cols;
  return Array.from({ length: cols }, (_, c) =>
    new Float64Array(rows).map((_, row) => data[row * cols + c]),
  );
}
