// A call's arguments, copied to a tape when the call is made and read back in a worker.
import {
  _poolInternals,
  circleModel,
  homographyModel,
  InputError,
  lineModel,
  planeModel,
  regressionModel,
  type Matrix,
  type Model,
} from "../index.js";
import { functionNamed, ROLES, type FunctionName } from "./functions.js";
import type { TapeReader, TapeWriter } from "./tape.js";

const { copyTable, matrixTable, reject, vectorTable } = _poolInternals;
type Table = ReturnType<typeof matrixTable>;

const MODELS: unknown[] = [lineModel, circleModel, planeModel, homographyModel, regressionModel];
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

function writeTable(tape: TapeWriter, table: Table): void {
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
  const data = tape.view(rows * cols);
  if (isFlat) return { data, cols };
  if (cols === 1 && !names) return data;
  const columns = [];
  for (let c = 0; c < cols; c++) columns.push(data.subarray(c * rows, (c + 1) * rows));
  return { columns, names };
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

function primitive(value: unknown): unknown {
  const isSendable = Object(value) !== value && typeof value !== "symbol";
  return isSendable ? value : reject("options", value, "a number, a string or a boolean");
}

function writeOptions(tape: TapeWriter, options: unknown = {}): void {
  if (!isOptions(options)) return reject("options", options, "an object");
  for (const name in options) {
    const value = options[name];
    tape.value(name);
    if (name === "weights") {
      tape.value(value !== undefined);
      if (value !== undefined) writeTable(tape, vectorTable(value, name));
    } else if (name === "groups" && value !== undefined) {
      vectorTable(value, name);
      tape.value(Array.from(value as ArrayLike<unknown>, primitive));
    } else tape.value(primitive(value));
  }
  tape.value(undefined);
}

function readOptions(tape: TapeReader): object {
  const options: Record<string, unknown> = Object.create(null);
  for (let name; (name = tape.value() as string | undefined) !== undefined;) {
    const value = tape.value();
    options[name] = name === "weights" ? (value ? readTable(tape) : undefined) : value;
  }
  return options;
}

/** Writes a call's arguments. If they are malformed, it writes nothing and throws. */
export function writeArguments(
  tape: TapeWriter,
  name: FunctionName,
  args: readonly unknown[],
): void {
  const roles = ROLES[name];
  const options = args[roles.length];
  if (roles[1] === "model") refuseCustomModel(args[1]);
  refuseCallbacks(options);
  try {
    tape.atomically(() => {
      for (let i = 0; i < roles.length; i++) {
        const role = roles[i];
        if (role === "model") writeModel(tape, args[i]);
        else writeTable(tape, (role === "matrix" ? matrixTable : vectorTable)(args[i], role));
      }
      writeOptions(tape, options);
    });
  } catch (error) {
    // The function itself refuses these arguments as it reads them, and in its own words.
    if (!(error instanceof RangeError)) functionNamed(name)(...args);
    throw error;
  }
}

export function readArguments(tape: TapeReader, name: FunctionName): unknown[] {
  const args: unknown[] = [];
  for (const role of ROLES[name]) {
    args.push(role === "model" ? MODELS[tape.number()] : readTable(tape));
  }
  args.push(readOptions(tape));
  return args;
}
