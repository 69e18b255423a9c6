// The frame of a saved model: magic number, version, kind, columns, body and checksum.
import { describe } from "../data/describe.js";
import { oneOf, reject } from "../data/options.js";
import { STATE } from "../data/result.js";
import { MAX_COLUMNS, type Schema } from "../data/table.js";
import type { ForestScorer } from "../detectors/forest/scorer.js";
import type { LofScorer } from "../detectors/lof/scorer.js";
import type { RuleKind, RuleScorer } from "../detectors/rule-scorer.js";
import type { Scorer } from "../detectors/scorer.js";
import { InputError } from "../errors.js";
import type { LinearFit, LinearKind } from "../regression/linear-fit.js";
import { checkSaved, crc32, i32, join, Reader, text } from "./bytes.js";
import { forestCodec, linearCodec, lofCodec, ruleCodec, type Codec } from "./codecs.js";

/** What `deserialize` returns for each kind. */
export type SavedModels = { [Kind in LinearKind]: LinearFit<Kind> } & {
  [Kind in RuleKind]: RuleScorer<Kind>;
} & { isolationForest: ForestScorer; localOutlierFactor: LofScorer };

export type SavedKind = keyof SavedModels;

type State = Schema & { kind: SavedKind };

const CODECS: Record<SavedKind, Codec<State>> = {
  linearRegression: linearCodec,
  ransacRegression: linearCodec,
  ladRegression: linearCodec,
  ltsRegression: linearCodec,
  zScoreOutliers: ruleCodec,
  madOutliers: ruleCodec,
  iqrOutliers: ruleCodec,
  isolationForest: forestCodec,
  localOutlierFactor: lofCodec,
};
const KINDS = Object.keys(CODECS) as SavedKind[];

/** "INLR", as a little-endian integer. */
const MAGIC = 0x524c4e49;
const VERSION = 1;
const CHECKSUM_BYTES = 4;
const FRAME_BYTES = 12;

/** A linear fit or a detector as bytes. They keep what scoring needs, not the training verdicts. */
export function serialize(model: LinearFit | Scorer): Uint8Array<ArrayBuffer> {
  const state = (model as { [STATE]?: State } | undefined)?.[STATE];
  if (!state || !KINDS.includes(state.kind)) {
    reject("model", model, `the result itself, not a copy, of one of ${KINDS.join(", ")}`);
  }
  const bytes = join([
    i32(MAGIC, VERSION),
    ...text(state.kind),
    i32(state.cols),
    // JSON, because UTF-8 alone cannot hold every JavaScript string.
    ...text(JSON.stringify(state.names ?? null)),
    ...CODECS[state.kind].write(state),
    i32(0),
  ]);
  const end = bytes.length - CHECKSUM_BYTES;
  new DataView(bytes.buffer).setUint32(end, crc32(bytes.subarray(0, end)), true);
  return bytes;
}

function asBytes(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  if (describe(source) === describe(new ArrayBuffer(0)))
    return new Uint8Array(source as ArrayBuffer);
  reject("bytes", source, "a Uint8Array or an ArrayBuffer, as serialize returns");
}

/** Checks the frame, and returns a reader of what is inside it. */
function open(bytes: Uint8Array): Reader {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < FRAME_BYTES || view.getInt32(0, true) !== MAGIC) {
    throw new InputError(
      `Received ${bytes.length} bytes that are not a saved model; expected the output of serialize.`,
    );
  }
  const version = view.getUint32(4, true);
  if (version !== VERSION) {
    throw new InputError(
      `The saved model has format version ${version}; expected ${VERSION}. A newer inlier may read it.`,
    );
  }
  const end = bytes.length - CHECKSUM_BYTES;
  const isIntact = view.getUint32(end, true) === crc32(bytes.subarray(0, end));
  checkSaved(isIntact, "its checksum is wrong. It was cut short, altered, or stored as text");
  return new Reader(bytes.subarray(FRAME_BYTES - CHECKSUM_BYTES, end));
}

function readNames(json: string, cols: number): string[] | undefined {
  let names: unknown;
  try {
    names = JSON.parse(json);
  } catch {
    // Refused below, like any other value that is not a list of names.
  }
  if (names === null) return undefined;
  const isList = (value: unknown): value is string[] =>
    Array.isArray(value) && value.length === cols && value.every((n) => typeof n === "string");
  checkSaved(isList(names), "its column names are unreadable");
  return names;
}

/** The model that `serialize` saved. `kind`, if given, is checked and types the result. */
export function deserialize<Kind extends SavedKind = SavedKind>(
  bytes: Uint8Array | ArrayBuffer,
  kind?: Kind,
): SavedModels[Kind] {
  if (kind !== undefined) oneOf(...KINDS)(kind, "kind");
  const reader = open(asBytes(bytes));
  const saved = oneOf(...(kind ? [kind] : KINDS))(reader.text(), "The saved model's kind");
  const cols = reader.count("the number of columns", 1, MAX_COLUMNS);
  const names = readNames(reader.text(), cols);
  const model = CODECS[saved].read(reader, { kind: saved, cols, names });
  checkSaved(reader.isDone, "it has bytes to spare");
  return model as SavedModels[Kind];
}
