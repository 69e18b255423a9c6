import type * as inlier from "../internal.js";

/** The functions that a pool runs. */
export type FunctionName = inlier.MethodKind;

export interface PoolOptions {
  /** By default, one for each core. */
  threads?: number;
  /** How many calls may wait beyond one for each thread. By default, any number. */
  maxQueue?: number;
}

export interface SignalOptions {
  /** Cancels the call, waiting or running. It then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Callbacks cannot move to another thread. */
type Sendable<Options> = Options extends object ? Omit<Options, "accept" | "onProgress"> : Options;

/** The last argument is always the options. */
type WithOptions<Args extends unknown[], Extra> = {
  [I in keyof Args]: Required<Args> extends [...infer Data, unknown]
    ? I extends keyof Data
      ? Args[I]
      : Sendable<Args[I]> & Extra
    : never;
};

type Functions = Pick<typeof inlier, FunctionName>;
type ModelFunction = "ransac" | "multiRansac";
type DataFunction = Exclude<FunctionName, ModelFunction>;

type ModelArguments<P, Options> = [
  points: inlier.Points,
  model: inlier.BuiltInModel<P>,
  options: Options,
];

/** A function's arguments, as a job of a batch has them. */
export type Job<Name extends DataFunction> = Readonly<
  WithOptions<Parameters<Functions[Name]>, unknown>
>;

type DataMethods = {
  readonly [Name in DataFunction]: (
    ...args: WithOptions<Parameters<Functions[Name]>, SignalOptions>
  ) => Promise<ReturnType<Functions[Name]>>;
};

/** The fitting and detecting functions, on worker threads. Each copies its input when it is called. */
export interface Pool extends DataMethods {
  readonly threads: number;
  /** Whether a call made now would be refused, with a `LimitError`, for want of room in the queue. */
  readonly isFull: boolean;

  ransac<P>(
    ...args: ModelArguments<P, Sendable<inlier.RansacOptions<P>> & SignalOptions>
  ): Promise<inlier.RansacResult<P>>;
  multiRansac<P>(
    ...args: ModelArguments<P, Sendable<inlier.MultiRansacOptions<P>> & SignalOptions>
  ): Promise<inlier.MultiRansacResult<P>>;

  /** `model.detect(X)`, with the rows split across the threads. */
  detect(
    model: inlier.TableScorer,
    table: inlier.Table,
    options?: inlier.DataOptions & SignalOptions,
  ): Promise<inlier.Detection<"findOutliers">>;
  detect<Kind extends string>(
    model: inlier.Scorer<Kind>,
    X: inlier.Matrix,
    options?: inlier.DataOptions & SignalOptions,
  ): Promise<inlier.Detection<Kind>>;

  /** Calls one function with each list of arguments. The outcomes are as `Promise.allSettled` gives. */
  batch<Name extends DataFunction>(
    name: Name,
    jobs: readonly Job<Name>[],
    options?: SignalOptions,
  ): Promise<PromiseSettledResult<ReturnType<Functions[Name]>>[]>;
  batch<P>(
    name: "ransac",
    jobs: readonly Readonly<ModelArguments<P, Sendable<inlier.RansacOptions<P>>>>[],
    options?: SignalOptions,
  ): Promise<PromiseSettledResult<inlier.RansacResult<P>>[]>;
  batch<P>(
    name: "multiRansac",
    jobs: readonly Readonly<ModelArguments<P, Sendable<inlier.MultiRansacOptions<P>>>>[],
    options?: SignalOptions,
  ): Promise<PromiseSettledResult<inlier.MultiRansacResult<P>>[]>;

  /** Refuses new calls, lets the accepted ones finish, then ends the threads. */
  close(): Promise<void>;
}
