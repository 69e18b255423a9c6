// Which cells make a row odd. The worst is taken out and the row judged again, so that a wrong value
// is not blamed on the columns that it contradicts.
import { dot } from "../../stats/vectors.js";
import { columnPointer, readRow, reserveColumns } from "../../wasm/columns.js";
import { withScratch } from "../../wasm/scratch.js";
import { asShares } from "../scorer.js";
import { gapCode } from "./encode.js";
import { REFERENCE_GROUPS, type TableModel } from "./model.js";
import { finishScores, raiseSurprises, scoreCells } from "./score.js";

/** How many of a row's most surprising cells are tried as its culprit. */
const SUSPECTS = 6;
const MOST_CULPRITS = 10;

/** One encoded row, judged. */
export interface JudgedRow {
  readonly row: readonly number[];
  readonly score: number;
  /** For each feature, the score that its own value would give, and its disagreement with others. */
  readonly own: number[];
  readonly related: number[];
  readonly standard: number[];
  readonly plain: number[];
  readonly places: number[];
}

export interface Culprit {
  readonly feature: number;
  readonly cause: "own" | "related" | "isolated";
  readonly score: number;
}

export function judgeRow(model: TableModel, row: readonly number[]): JudgedRow {
  return withScratch((scratch) => {
    // Kernels take rows in pairs, so each column has a second that is thrown away.
    const cells = reserveColumns(scratch, 1, row.length);
    row.forEach((value, feature) => scratch.writeNumbers(columnPointer(cells, feature), [value]));
    const signals = { pointer: scratch.reserveF64(4 * row.length), rows: 4 * row.length };
    scratch.f64(signals.pointer, signals.rows).fill(0);
    const found = raiseSurprises(scratch, model, cells, (signal) => signals.pointer + 16 * signal);
    finishScores(scratch, model, signals, 0);
    return {
      row,
      score: scratch.getF64(scoreCells(scratch, model, cells).pointer),
      own: row.map((_, feature) => scratch.getF64(signals.pointer, 4 * feature)),
      related: row.map((_, feature) => scratch.getF64(signals.pointer, 4 * feature + 2)),
      standard: readRow(scratch, found.standard, 0),
      plain: readRow(scratch, found.plain, 0),
      places: readRow(scratch, found.places, 0),
    };
  });
}

export function without(model: TableModel, row: readonly number[], features: number[]): JudgedRow {
  const { measures, categories } = model;
  const gap = (feature: number): number =>
    feature < measures.length ? NaN : gapCode(categories[feature - measures.length]);
  return judgeRow(
    model,
    row.map((value, feature) => (features.includes(feature) ? gap(feature) : value)),
  );
}

/** Each measure's part in the squared distances to the nearest reference row of each group. */
export function distanceShares({ isolation }: TableModel, { places }: JudgedRow): number[] {
  const references = isolation?.references ?? [];
  const blockSize = places.length * REFERENCE_GROUPS;
  const shares = places.map(() => 0);
  for (let group = 0; group < REFERENCE_GROUPS; group++) {
    let [nearest, least] = [shares, Infinity];
    for (let start = group; start < references.length; start += blockSize) {
      const gaps = places.map((place, m) => place - references[start + m * REFERENCE_GROUPS] || 0);
      const squares = dot(gaps, gaps);
      if (squares < least) [nearest, least] = [gaps, squares];
    }
    nearest.forEach((gap, m) => (shares[m] += gap * gap));
  }
  return shares;
}

/** The cell whose removal does most to clear the row. Of those that clear it, the oddest. */
function findCulprit(model: TableModel, reading: JudgedRow, threshold: number): Culprit {
  const { measures } = model;
  const { row, own, related } = reading;
  const scores = own.map((score, feature) => Math.max(score, related[feature]));
  const suspects = [...scores.keys()]
    .filter((feature) => scores[feature] > threshold)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, SUSPECTS);
  if (suspects.length === 0) {
    const shares = distanceShares(model, reading);
    return {
      feature: shares.indexOf(Math.max(...shares)),
      cause: "isolated",
      score: reading.score,
    };
  }

  // A value that is past the threshold with no help from other columns is to blame, whatever else is.
  const isAlone = (feature: number): boolean => {
    const measure = measures.at(feature);
    return (
      !measure?.own.contexts.length || row[feature] < measure.least || row[feature] > measure.most
    );
  };
  const extreme = suspects.find((feature) => own[feature] > threshold && isAlone(feature));
  if (extreme !== undefined) return { feature: extreme, cause: "own", score: own[extreme] };

  const scoreWithout = (feature: number): number =>
    Math.max(without(model, row, [feature]).score, threshold);
  const [worst] = suspects;
  const predictors = measures.at(worst)?.relation?.measures ?? [];
  // Every term of a broken sum is as inconsistent as the others, whatever its score.
  const oddness = (feature: number): number => own[feature] + Math.min(related[feature], threshold);
  const [best] = [...new Set([...suspects, ...(related[worst] > threshold ? predictors : [])])]
    .filter((feature) => !Number.isNaN(row[feature]))
    .map((feature) => ({ feature, left: scoreWithout(feature) }))
    .sort((a, b) => a.left - b.left || oddness(b.feature) - oddness(a.feature));
  // Several values that are wrong for their category point to the category.
  const contexts = best.left > threshold ? (measures.at(best.feature)?.own.contexts ?? []) : [];
  const label = contexts
    .map(({ category }) => measures.length + category)
    .find((feature) => scoreWithout(feature) === threshold);
  return { feature: label ?? best.feature, cause: "related", score: scores[worst] };
}

/** The strongest first. There are none for an inlier. */
export function findCulprits(model: TableModel, first: JudgedRow, threshold: number): Culprit[] {
  const culprits: Culprit[] = [];
  for (let reading = first; reading.score > threshold && culprits.length < MOST_CULPRITS;) {
    const culprit = findCulprit(model, reading, threshold);
    if (culprits.some(({ feature }) => feature === culprit.feature)) break;
    culprits.push(culprit);
    if (culprit.cause === "isolated") break;
    reading = without(model, reading.row, [culprit.feature]);
  }
  return culprits.sort((a, b) => b.score - a.score);
}

/** Each feature's blame, in any unit: its culprits', or for an inlier each cell's own surprise. */
export function blameFeatures(model: TableModel, reading: JudgedRow, threshold: number): number[] {
  const culprits = findCulprits(model, reading, threshold);
  if (culprits.length === 0) return reading.own.map((score) => score * score);
  const blame = reading.row.map(() => 0);
  const cells = culprits.flatMap(({ feature, cause }) => (cause === "isolated" ? [] : feature));
  for (const { feature, cause, score } of culprits) {
    if (cause !== "isolated") blame[feature] += score * score;
    else {
      const shares = asShares(distanceShares(model, without(model, reading.row, cells)));
      shares.forEach((share, m) => (blame[m] += share * score * score));
    }
  }
  return blame;
}
