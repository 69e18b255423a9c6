import {
  InputError,
  judgeEach,
  multiRansac,
  NoConsensusError,
  plural,
  ransac,
  reject,
  SHAPES,
  standardDeviation,
  type Circle,
  type Ellipse,
  type Line,
  type Model,
  type MultiRansacResult,
} from "../../internal.js";
import { matchPlot, shapePlot } from "../../plot/index.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";
import { formatNumber, listOf } from "../words.js";
import { DROP, plotColumns, type AnalysisOptions, type Finding } from "./finding.js";
import { looseName } from "./names.js";
import { numericColumns } from "./roles.js";
import { leftOut, namedTerms, selectTerms, type Selection } from "./select.js";
import { saying } from "./sentences.js";
import { plainTerm } from "./terms.js";

export const SHAPE_NAMES = SHAPES.map(({ model }) => model.name);

/** As a share of the first column's spread. */
const GUESSED_NOISE = 0.03;

function findShape(name: string): (typeof SHAPES)[number] {
  const shape = SHAPES.find(({ model }) => model.name === name);
  return shape ?? reject("model", name, `one of ${SHAPE_NAMES.join(", ")}`);
}

export interface ShapesOptions extends AnalysisOptions {
  model: string;
  count?: number;
}

/** Columns named like coordinates are taken for them, so that a label is not one more dimension. */
export function usualCoordinates(sheet: Sheet, model: string): Column[] {
  const numeric = numericColumns(sheet);
  const named = findShape(model)
    .axes.map((names) => names.map((axis) => numeric.find(({ name }) => looseName(name) === axis)))
    .find((columns): columns is Column[] => columns.every(Boolean));
  return named ?? numeric;
}

function selectCoordinates(sheet: Sheet, options: ShapesOptions): Selection {
  const { axes } = findShape(options.model);
  const named = namedTerms(sheet, options);
  const used = named ?? usualCoordinates(sheet, options.model).map(plainTerm);
  if (!named && used.length > 0 && !axes.some(({ length }) => length === used.length)) {
    throw new InputError(
      `The file has ${plural(used.length, "numeric column")} (${listOf(used.map(({ name }) => name))}); the ` +
        `${options.model} model takes ${axes.map((set) => set.join(",")).join(" or ")}. Choose with --columns.`,
    );
  }
  const skipped = named ? [] : leftOut(sheet, used, "not a coordinate");
  return selectTerms(sheet, { used, skipped }, options);
}

function describeParams(params: object): string {
  const parts = Object.entries(params).map(([name, value]: [string, number | number[]]) =>
    Array.isArray(value)
      ? `${name} (${value.map((part) => formatNumber(part)).join(", ")})`
      : `${name} ${formatNumber(value)}`,
  );
  return parts.join(", ");
}

/** The noise of the structure that stands out most. Among many faint ones, none does. */
function chooseThreshold(
  X: Selection["X"],
  model: Model<object>,
  { threshold, seed }: ShapesOptions,
): { threshold: number; source: string } {
  if (threshold !== undefined) return { threshold, source: "" };
  try {
    const measured = ransac(X, model, { ...DROP, seed }).threshold;
    return { threshold: measured, source: ", from the noise of the clearest" };
  } catch (error) {
    if (!(error instanceof NoConsensusError)) throw error;
    const guess = GUESSED_NOISE * (standardDeviation(X.columns[0], DROP) || 1);
    return {
      threshold: guess,
      source: ". That is a guess: if you know the noise, pass --threshold.",
    };
  }
}

export function shapes(sheet: Sheet, options: ShapesOptions): Finding {
  const { count, seed, onProgress } = options;
  const { model, isMatch } = findShape(options.model);
  const selection = selectCoordinates(sheet, options);
  const { X, used } = selection;
  const { threshold, source } = chooseThreshold(X, model, options);
  const result = multiRansac(X, model, { ...DROP, threshold, count, seed, onProgress });
  const { structures, labels } = result;

  // A row's score is its distance from its own structure, or else from the nearest.
  const point = new Float64Array(used.length);
  const scores = new Float64Array(sheet.rows).map((_, row) => {
    X.columns.forEach((column, c) => (point[c] = column[row]));
    let nearest = Infinity;
    for (const { params } of labels[row] < 0 ? structures : [structures[labels[row]]]) {
      const distance = Math.abs(model.residual(params, point));
      if (distance < nearest) nearest = distance;
    }
    return Number.isNaN(point[0]) ? NaN : nearest;
  });
  const verdict = judgeEach(scores, threshold);

  const found = structures.map(({ params, inliers }, i): [string, string] => [
    "",
    `  ${i + 1}. ${plural(inliers.length, "row")}: ${describeParams(params)}`,
  ]);
  return {
    selection,
    fields: { ...result, ...verdict },
    summary: [
      ["Method", `RANSAC for every ${options.model}${isMatch ? " model" : ""}`],
      ["Found", plural(structures.length, "structure")],
      ...found,
      ["Cut", `over ${formatNumber(threshold)} from every structure${source}`],
    ],
    verdict,
    extras: { structure: (row) => (labels[row] < 0 ? NaN : labels[row] + 1) },
    reason(row) {
      const distance =
        structures.length > 0 ? `is ${formatNumber(scores[row], 3)} from the nearest` : "is in no";
      return `${saying(sheet, row, used)}, which ${distance} structure`;
    },
    plot() {
      if (isMatch) return matchPlot(X, result);
      if (used.length > 2) return plotColumns(X, [0, 1, 2], result);
      return shapePlot(X, result as MultiRansacResult<Line | Circle | Ellipse>);
    },
  };
}
