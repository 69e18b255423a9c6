// How the regressions describe themselves, and how their fits are saved.
import {
  ANY_FINITE,
  checkSaved,
  i32,
  POSITIVE,
  type ByteReader,
  type Field,
} from "../data/bytes.js";
import type { Method, ModelForm, SavedMethod } from "../data/method.js";
import { MAX_VALUES } from "../data/table.js";
import type { Band } from "./band.js";
import {
  makeBandedFit,
  type BandedLinearFit,
  type LinearFit,
  type LinearKind,
  type LinearState,
  makeLinearFit,
} from "./linear-fit.js";
import { NOT_FITTED, type Uncertainty } from "./summary.js";

const MAX_KNOTS = 64;

/** A part that a fit may lack is a count of numbers, then those. */
function optionalPart(values: readonly number[] = []): Field[] {
  return [i32(values.length), Float64Array.from(values)];
}

function write({ model, uncertainty, band }: LinearState): Field[] {
  return [
    Float64Array.from(model),
    ...optionalPart(uncertainty && [uncertainty.freedom, ...uncertainty.errors]),
    ...optionalPart(band && [band.threshold, ...band.knots]),
  ];
}

function readUncertainty(reader: ByteReader, cols: number): Uncertainty | undefined {
  const count = reader.count("the summary's length", 0);
  if (count === 0) return undefined;
  checkSaved(count === cols + 2, "its summary does not match its columns");
  const [freedom] = reader.numbers("number of degrees of freedom", 1, 0, MAX_VALUES);
  return { freedom, errors: [...reader.numbers("standard error", cols + 1, NOT_FITTED)] };
}

function readBand(reader: ByteReader): Band | undefined {
  const count = reader.count("the band's length", 0, 1 + 2 * MAX_KNOTS);
  if (count === 0) return undefined;
  checkSaved(count % 2 === 1 && count !== 3, "its band has an impossible length");
  const [threshold] = reader.numbers("threshold", 1, POSITIVE);
  const places = reader.numbers("knot", count >> 1, ANY_FINITE);
  checkSaved(!places.some((place, i) => place <= places[i - 1]), "its knots are out of order");
  return { threshold, knots: [...places, ...reader.numbers("width", count >> 1, POSITIVE)] };
}

function describeRegression<Kind extends LinearKind, Fit extends object>(
  kind: Kind,
  title: string,
  name: string,
  options: Method["options"],
  revive: (state: LinearState<Kind>, fields: object) => Fit,
): SavedMethod<Kind, Fit> {
  const model: ModelForm<LinearState<Kind>, Fit> = {
    version: 2,
    write,
    read: (reader, head, version) => ({
      ...head,
      model: [...reader.numbers("coefficient", 1 + 2 * head.cols, ANY_FINITE)],
      ...(version > 1 && {
        uncertainty: readUncertainty(reader, head.cols),
        band: readBand(reader),
      }),
    }),
    revive,
  };
  const command = { task: "fit", name } as const;
  return { kind, title, arguments: ["matrix", "vector"], options, command, model };
}

/** The description of a regression. `name` is the command's for it. */
export function linearMethod<Kind extends LinearKind>(
  kind: Kind,
  title: string,
  name: string,
  options: Method["options"],
): SavedMethod<Kind, LinearFit<Kind>> {
  return describeRegression(kind, title, name, options, makeLinearFit<Kind, object>);
}

/** The description of one that judges rows. Loaded, it keeps its `threshold`, unless the file has none. */
export function bandedMethod<Kind extends LinearKind>(
  kind: Kind,
  title: string,
  name: string,
  options: Method["options"],
): SavedMethod<Kind, BandedLinearFit<Kind> & { readonly threshold?: number }> {
  return describeRegression(kind, title, name, options, (state, fields) =>
    makeBandedFit(state, state.band ? { ...fields, threshold: state.band.threshold } : fields),
  );
}
