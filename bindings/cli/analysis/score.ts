// Applies a saved model to a sheet.
import {
  InputError,
  methodOf,
  plural,
  type LinearFit,
  type SavedNotes,
  type Scorer,
  type TableScorer,
} from "../../internal.js";
import { rowPlot } from "../../plot/index.js";
import type { Sheet } from "../csv/read.js";
import { listOf } from "../words.js";
import { describeDetection } from "./detect.js";
import { describeEquation } from "./estimates.js";
import { DROP, type AnalysisOptions, type Finding } from "./finding.js";
import { judgeFit } from "./fit.js";
import { isForTables } from "./methods.js";
import { select, selectTerms, type Selection } from "./select.js";
import { scoreTable } from "./table.js";
import { findTerm, parseTerm } from "./terms.js";

/** The columns that the model names, unless the user names others in their place. */
function selectFor(model: LinearFit | Scorer, sheet: Sheet, options: AnalysisOptions): Selection {
  const used = options.columns ? undefined : model.names?.map((name) => findTerm(sheet, name));
  const target = options.target === undefined ? undefined : findTerm(sheet, options.target);
  const selection = used ? selectTerms(sheet, { used, target }, options) : select(sheet, options);
  const { names } = selection.X;
  const count = "coefficients" in model ? model.coefficients.length : undefined;
  const expected = model.names?.length ?? ("lower" in model ? 1 : count) ?? names.length;
  if (names.length !== expected) {
    throw new InputError(
      `The model takes ${plural(expected, "column")}, not the ${names.length} of ` +
        `${listOf(names)}. Choose with --columns.`,
    );
  }
  return selection;
}

/** The saved target, if the new rows have values for it. */
function targetIn(sheet: Sheet, { target }: SavedNotes): string | undefined {
  const term = target === undefined ? undefined : parseTerm(sheet, target);
  return term?.column.holds === "nothing" ? undefined : term?.name;
}

function scoreFit(
  fit: LinearFit,
  notes: SavedNotes,
  sheet: Sheet,
  options: AnalysisOptions,
): Finding {
  const { threshold = notes.cut, target = targetIn(sheet, notes), onProgress } = options;
  const selection = selectFor(fit, sheet, { ...options, target });
  // The file may spell the names in another way, which the model would refuse.
  const predictions = fit.predict({ columns: selection.X.columns }, { ...DROP, onProgress });
  const extras = { predicted: (row: number) => predictions[row] };
  const equation = describeEquation(fit, selection);
  if (selection.target) {
    const finding = judgeFit(fit, selection, equation, threshold);
    return { ...finding, fields: { ...finding.fields, predictions }, extras };
  }
  return {
    selection,
    fields: { ...fit, predictions, dropped: selection.dropped },
    summary: [
      ["Method", methodOf(fit.kind).title],
      ...equation,
      ["Note", "--out or --json gives the predictions. To find outliers, pass --target."],
    ],
    extras,
    reason: () => "",
    plot: () => rowPlot(predictions, undefined, { ...DROP, yLabel: "Predicted" }),
  };
}

export function score(
  model: LinearFit | Scorer,
  notes: SavedNotes,
  sheet: Sheet,
  options: AnalysisOptions,
): Finding {
  if (!("score" in model)) return scoreFit(model, notes, sheet, options);
  if (isForTables(methodOf(model.kind))) return scoreTable(model as TableScorer, sheet, options);
  const selection = selectFor(model, sheet, options);
  const { columns } = selection.X;
  const detection = model.detect({ columns }, { ...DROP, onProgress: options.onProgress });
  return describeDetection(model, detection, selection);
}
