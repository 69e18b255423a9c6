// One model's verdict on many rows, which are split across the threads.
import {
  checkOptions,
  copyTable,
  DATA_CHECKS,
  formOf,
  InputError,
  makeResult,
  matchingTable,
  methodOf,
  reject,
  stateOf,
  type Detection,
  type Matrix,
  type ModelState,
  type Scorer,
} from "../internal.js";
import { readOutcome } from "./outcomes.js";
import type { Submit } from "./scheduler.js";
import { allocate } from "./spares.js";
import { asMatrix, copyCells } from "./tables.js";
import { TapeReader } from "./tape.js";
import type { SentModel } from "./worker.js";

const PARTS_PER_THREAD = 4;
/** Enough rows to repay a message and the preparation of a model that scores quickly. */
const MIN_PART_ROWS = 16_384;

const sentModels = new WeakMap<Scorer, SentModel>();
let nextId = 0;

function sendable(model: Scorer): SentModel {
  const known = sentModels.get(model);
  if (known) return known;
  const state = typeof model?.score === "function" ? stateOf(model) : undefined;
  if (!state) return reject("model", model, "a detector itself, not a copy of one");
  const sent = { id: nextId++, state };
  sentModels.set(model, sent);
  return sent;
}

/** Rows to be cut into parts. Each part is a copy, and comes with the buffers that can move. */
interface Source {
  readonly rows: number;
  part(start: number, count: number): [rows: object, buffers: ArrayBuffer[]];
}

/** The threads check the values, so this one only copies them. */
function matrixSource(state: ModelState, X: Matrix): Source {
  const table = matchingTable(X, state);
  const { rows, cols, layout, names } = table;
  return {
    rows,
    part(start, count) {
      const data = allocate(count * cols);
      copyTable(table, data, 0, start, count);
      return [asMatrix(data, cols, layout === "flat", names), [data.buffer]];
    },
  };
}

function cellSource({ names }: ModelState, X: Matrix): Source {
  const table = copyCells(X, names);
  return {
    rows: table.columns[0].length,
    part(start, count) {
      const columns = table.columns.map((cells) => cells.slice(start, start + count));
      return [{ ...table, columns }, []];
    },
  };
}

/** A thread counts rows from the start of its part. */
function renumbered(error: unknown, start: number): unknown {
  if (!(error instanceof InputError) || error.row === undefined) return error;
  const row = start + error.row;
  const message = error.message.replace(`row ${error.row}`, `row ${row}`);
  return new InputError(message, { row, column: error.column });
}

export async function runDetect(
  submit: Submit,
  threads: number,
  scorer: Scorer,
  X: Matrix,
  given: unknown,
): Promise<object> {
  const model = sendable(scorer);
  const { kind, threshold } = scorer;
  const options = checkOptions(given, DATA_CHECKS);
  const source = (methodOf(kind).arguments[0] === "table" ? cellSource : matrixSource)(
    model.state,
    X,
  );
  const fewest = formOf(kind).rowsPerTask ?? MIN_PART_ROWS;
  const size = Math.max(Math.ceil(source.rows / (PARTS_PER_THREAD * threads)), fewest);
  const scores = new Float64Array(source.rows);
  const inlierMask = new Uint8Array(source.rows);

  const parts: Promise<Pick<Detection, "outliers" | "dropped">>[] = [];
  for (let start = 0; start < source.rows; start += size) {
    const [rows, buffers] = source.part(start, Math.min(size, source.rows - start));
    const part = submit({ model, rows, options }, buffers).then((output) => {
      const outcome = readOutcome(new TapeReader(output));
      if (outcome.status === "rejected") throw renumbered(outcome.reason, start);
      const own = outcome.value as Detection;
      scores.set(own.scores, start);
      inlierMask.set(own.inlierMask, start);
      const moved = (rows: number[]): number[] => rows.map((row) => start + row);
      return { outliers: moved(own.outliers), dropped: moved(own.dropped) };
    });
    // Once one part has failed, nothing waits for the others.
    part.catch(() => {});
    parts.push(part);
  }
  // In order, so that the error is that of the first bad row.
  const lists = [];
  for (const part of parts) lists.push(await part);
  const outliers = ([] as number[]).concat(...lists.map((list) => list.outliers));
  const dropped = ([] as number[]).concat(...lists.map((list) => list.dropped));
  return makeResult({ kind, inlierMask, outliers, dropped, threshold, scores });
}
