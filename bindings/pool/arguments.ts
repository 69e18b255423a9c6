// A call's arguments, copied to a tape when the call is made and read back in a worker.
import {
  BUILT_IN_MODELS,
  copyTable,
  functionOf,
  InputError,
  isVector,
  matrixTable,
  pointTable,
  reject,
  vectorTable,
  type Matrix,
  type Method,
  type Model,
  type NumericTable,
} from "../internal.js";
import { asMatrix, copyCells } from "./tables.js";
import type { TapeReader, TapeWriter } from "./tape.js";

const MODELS: readonly unknown[] = BUILT_IN_MODELS;
const STAY_SYNCHRONOUS = "Functions cannot move to another thread: use the synchronous call.";

export function isOptions(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value);
}

export function refuseCallbacks(options: unknown): void {
  if (!isOptions(options)) return;
  for (const name in options) {
    if (typeof options[name] !== "function") continue;
    throw new InputError(`${name}: received a function; expected no callback. ${STAY_SYNCHRONOUS}`);
  }
}

function writeTable(tape: TapeWriter, table: NumericTable): void {
  const { layout, rows, cols, names } = table;
  tape.number(Number(layout === "flat"));
  tape.number(rows);
  tape.number(cols);
  tape.value(names);
  const at = tape.reserve(rows * cols);
  copyTable(table, tape.page, at);
}

function readTable(tape: TapeReader): Matrix {
  const isFlat = tape.number();
  const rows = tape.number();
  const cols = tape.number();
  const names = tape.value() as string[] | undefined;
  return asMatrix(tape.view(rows * cols), cols, isFlat === 1, names);
}

function writeModel(tape: TapeWriter, model: unknown): void {
  if (!MODELS.includes(model)) reject("model", model, "a built-in model");
  tape.number(MODELS.indexOf(model));
}

function refuseCustomModel(model: unknown): void {
  if (MODELS.includes(model) || typeof (model as Model<unknown> | null)?.fit !== "function") return;
  throw new InputError(
    `model: received a custom model; expected a built-in one. ${STAY_SYNCHRONOUS}`,
  );
}

function cell(value: unknown): unknown {
  const isSendable =
    (Object(value) !== value && typeof value !== "symbol") || value instanceof Date;
  return isSendable ? value : reject("options", value, "a number, a string, a boolean or a date");
}

/** An option is one value, or one for each row or column. */
function copyOption(value: unknown, name: string): unknown {
  if (!isVector(value)) return cell(value);
  const [cells] = vectorTable(value, name).data;
  const isNumeric = ArrayBuffer.isView(cells) && typeof cells[0] === "number";
  return isNumeric ? new Float64Array(cells as ArrayLike<number>) : Array.from(cells, cell);
}

function writeOptions(tape: TapeWriter, options: unknown = {}): void {
  if (!isOptions(options)) return reject("options", options, "an object");
  for (const name in options) {
    tape.value(name);
    tape.value(copyOption(options[name], name));
  }
  tape.value(undefined);
}

function readOptions(tape: TapeReader): object {
  const options: Record<string, unknown> = Object.create(null);
  for (let name; (name = tape.value() as string | undefined) !== undefined;) {
    options[name] = tape.value();
  }
  return options;
}

/** Writes a call's arguments. If they are malformed, it writes nothing and throws. */
export function writeArguments(tape: TapeWriter, method: Method, args: readonly unknown[]): void {
  const roles = method.arguments;
  const options = args[roles.length];
  if (roles[1] === "model") refuseCustomModel(args[1]);
  refuseCallbacks(options);
  try {
    tape.atomically(() => {
      for (let i = 0; i < roles.length; i++) {
        const role = roles[i];
        if (role === "model") writeModel(tape, args[i]);
        else if (role === "table") tape.value(copyCells(args[i]));
        else if (roles[i + 1] === "model") writeTable(tape, pointTable(args[i], role));
        else writeTable(tape, (role === "matrix" ? matrixTable : vectorTable)(args[i], role));
      }
      writeOptions(tape, options);
    });
  } catch (error) {
    // The function itself refuses these arguments as it reads them, and in its own words.
    if (!(error instanceof RangeError)) functionOf(method)(...args);
    throw error;
  }
}

export function readArguments(tape: TapeReader, method: Method): unknown[] {
  const args: unknown[] = [];
  for (const role of method.arguments) {
    if (role === "model") args.push(MODELS[tape.number()]);
    else args.push(role === "table" ? tape.value() : readTable(tape));
  }
  args.push(readOptions(tape));
  return args;
}
