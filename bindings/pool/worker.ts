// What runs on each of the pool's threads.
import { getHeapStatistics } from "node:v8";
import { move, transferableSymbol, valueSymbol } from "piscina";
import {
  formOf,
  functionOf,
  methodOf,
  type DataOptions,
  type Matrix,
  type ModelState,
  type Scorer,
} from "../internal.js";
import { readArguments } from "./arguments.js";
import { writeOutcome } from "./outcomes.js";
import { buffersOf, TapeReader, TapeWriter, type Recording } from "./tape.js";

/** The arguments of `count` calls to one function. */
interface CallsTask {
  readonly kind: string;
  readonly count: number;
  readonly input: Recording;
}

export interface SentModel {
  /** Lets a thread recognise the model that it has already rebuilt. */
  readonly id: number;
  readonly state: ModelState;
}

/** Rows for a model to judge. */
interface DetectTask {
  readonly model: SentModel;
  readonly rows: object;
  readonly options?: DataOptions;
}

export type Task = CallsTask | DetectTask;

export interface Request {
  readonly task: Task;
  /** Those of the task's buffers that go back with the reply. */
  readonly lent: ArrayBuffer[];
}

export interface Reply {
  /** One outcome for each of the task's calls. */
  readonly output: Recording;
  readonly lent: ArrayBuffer[];
  /** The thread's Wasm memory and buffers, live or not yet collected. */
  readonly heldBytes: number;
}

/** Kept from one task to the next, with whatever it has prepared for scoring. */
let lastModel: { id: number; scorer: Scorer } | undefined;

function detect({ model: { id, state }, rows, options }: DetectTask): object {
  if (lastModel?.id !== id)
    lastModel = { id, scorer: formOf(state.kind).revive(state, {}) as Scorer };
  return lastModel.scorer.detect(rows as Matrix, options);
}

export default function run({ task, lent }: Request): unknown {
  const output = new TapeWriter();
  if ("model" in task) {
    writeOutcome(output, () => detect(task));
  } else {
    const input = new TapeReader(task.input);
    const method = methodOf(task.kind);
    const call = functionOf(method);
    for (let i = 0; i < task.count; i++) {
      const args = readArguments(input, method);
      writeOutcome(output, () => call(...args));
    }
  }
  const reply: Reply = {
    output: output.recording,
    lent,
    heldBytes: getHeapStatistics().external_memory,
  };
  return move({
    [valueSymbol]: reply,
    [transferableSymbol]: [...buffersOf(reply.output), ...lent],
  });
}
