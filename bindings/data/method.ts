// How a method describes itself. Saving, the pool, the command and the playground know no more of
// any method than this.
import type { ByteReader, Field } from "./bytes.js";
import type { Check } from "./options.js";
import type { Schema } from "./table.js";

/** What a method takes before its options. */
export type Role = "table" | "matrix" | "vector" | "model";

export interface Method<Kind extends string = string> {
  /** The name of its function, and the `kind` of its results. */
  readonly kind: Kind;
  readonly title: string;
  readonly arguments: readonly Role[];
  /** The check of each option that it takes. */
  readonly options: Readonly<Record<string, Check<unknown>>>;
  /** The command that offers it, its name there, and any options that the command always sets. */
  readonly command?: {
    readonly task: "fit" | "detect" | "series";
    readonly name: string;
    readonly options?: object;
  };
  /** If its scores have a ceiling. */
  readonly highestScore?: number;
  /** If its result is a model. */
  readonly model?: ModelForm;
}

/** A method whose result can be saved, and then loaded as a `Model`. */
export interface SavedMethod<Kind extends string, Model extends object> extends Method<Kind> {
  readonly model: ModelForm<ModelState<Kind>, Model>;
}

/** All that a model works from. It is plain data, so that it can move between threads. */
export interface ModelState<Kind extends string = string> extends Schema {
  readonly kind: Kind;
}

/** A model's three forms: its state, its bytes, and its public face. */
export interface ModelForm<State extends ModelState = ModelState, Model extends object = object> {
  /** The first version of the file format that has what `write` writes. */
  readonly version: number;
  /** Rows enough to repay sending them to another thread, if scoring is slow. */
  readonly rowsPerTask?: number;
  write(state: State): Field[];
  /** Checks all that the kernels rely on. `version` is the file's. */
  read(reader: ByteReader, head: ModelState<State["kind"]>, version: number): State;
  /** The public face, with `fields` besides its own. */
  revive(state: State, fields: object): Model;
}
