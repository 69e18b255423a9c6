// Puts a row's culprits into words.
import { describe } from "../../data/describe.js";
import { valueAt } from "../../stats/tail.js";
import { dot } from "../../stats/vectors.js";
import { asShares } from "../scorer.js";
import {
  distanceShares,
  findCulprits,
  judgeRow,
  without,
  type Culprit,
  type JudgedRow,
} from "./blame.js";
import { columnsOf } from "./encode.js";
import type { Measure, Scaling, Signal, TableModel, TableState } from "./model.js";
import { unscale, withoutLogs } from "./scaling.js";

export interface Reason {
  /**
   * A value that is extreme for its column, or inconsistent with the rest of its row; a row that is
   * isolated in an empty place; or a rare level of a category.
   */
  readonly kind: "extreme" | "inconsistent" | "isolated" | "rare";
  /** Its name, or its index if the table had no names. */
  readonly column: string | number;
  readonly value: unknown;
  /** Where 99% of values lie, given the rest of the row, in the column's units. */
  readonly expected?: [low: number, high: number];
  readonly text: string;
}

type Interval = [low: number, high: number];

const USUAL_Z = 2.576;
const LISTED_LEVELS = 4;
/** An isolated row's sentence names up to this many columns, if each has this share of the distance. */
const NAMED = { columns: 3, share: 0.15 };

/** The usual range of a signal before its contexts were applied. */
function usualRange({ contexts, tail }: Signal, codes: readonly number[]): number[] {
  return [-USUAL_Z, USUAL_Z].map((z) =>
    contexts.reduceRight(
      (value, { category, table }) => {
        return value / table[2 * codes[category] + 1] + table[2 * codes[category]];
      },
      valueAt(tail, z),
    ),
  );
}

function inOwnUnits(scaling: Scaling, range: number[]): number[] {
  return range.map((standard) => unscale(scaling, standard)).sort((a, b) => a - b);
}

/** The values of a measure that its relation allows, if the row has enough predictors. */
function relatedRange(
  measure: Measure,
  { standard, plain }: JudgedRow,
  codes: readonly number[],
): number[] | undefined {
  const { relation } = measure;
  if (!relation) return undefined;
  const [scaling, values] = relation.isPlain ? [withoutLogs(measure), plain] : [measure, standard];
  const predictors = Array.from(relation.measures.subarray(1), (m) => values[m]);
  const gaps = predictors.reduce((bits, value, k) => bits | (Number(Number.isNaN(value)) << k), 0);
  const size = predictors.length + 2;
  const [own, ...weights] = relation.weights.subarray(gaps * size, (gaps + 1) * size);
  if (own === 0) return undefined;
  const rest = dot(weights, [...predictors.map((value) => value || 0), 1]);
  const signal = gaps ? { ...relation, contexts: [] } : relation;
  const range = usualRange(signal, codes).map((residual) => (residual - rest) / own);
  return inOwnUnits(scaling, range);
}

/** What the measure's own signal and its relation both allow, and whether other columns had a say. */
function expectedOf(
  model: TableModel,
  reading: JudgedRow,
  { feature: m, cause }: Culprit,
): { range: Interval; isGiven: boolean } {
  const measure = model.measures[m];
  const codes = reading.row.slice(model.measures.length);
  const own = inOwnUnits(measure, usualRange(measure.own, codes));
  const related = relatedRange(measure, reading, codes);
  const both = related && [Math.max(own[0], related[0]), Math.min(own[1], related[1])];
  // Where they disagree, the one that the value breaks. A relation far from its rows is a wild guess.
  const usual = both && both[0] < both[1] ? both : (cause !== "own" && related) || own;
  const [low, high] = usual;
  // A tail is smooth, and may run on past a floor such as 0.
  const seen: Interval = [Math.max(low, measure.least), Math.min(high, measure.most)];
  const range: Interval = seen[0] <= seen[1] ? seen : [low, high];
  return { range, isGiven: usual !== own || measure.own.contexts.length > 0 };
}

/** With about two digits of the range's width. */
function formatRange([low, high]: Interval): string {
  const magnitude = (value: number): number => Number(value.toExponential().split("e")[1]) || 0;
  const format = (value: number): number => {
    const digits = 2 + Math.max(0, magnitude(value) - magnitude(high - low));
    return Number(value.toPrecision(Math.min(digits, 15)));
  };
  return low === high ? formatCell(low) : `${format(low)} to ${format(high)}`;
}

function formatCell(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString();
  const isMeasured = typeof cell === "number" && !Number.isInteger(cell);
  return typeof cell === "string"
    ? describe(cell)
    : String(isMeasured ? Number(cell.toPrecision(10)) : cell);
}

/** `cells` are the row's, as the user gave them, in the order of the features. */
export function reasonsFor(
  state: TableState,
  row: readonly number[],
  cells: readonly unknown[],
): Reason[] {
  const { measures, categories, names } = state;
  const columns = columnsOf(state);
  const culprits = findCulprits(state, judgeRow(state, row), state.threshold);
  const wrong = culprits.flatMap(({ feature, cause }) => (cause === "isolated" ? [] : feature));
  const rest = without(state, row, wrong);

  const nameOf = (feature: number): string =>
    names?.[columns[feature]] ?? `column ${columns[feature]}`;
  const says = (feature: number): string => {
    const isNumericText = feature < measures.length && typeof cells[feature] === "string";
    return `${nameOf(feature)} is ${formatCell(isNumericText ? row[feature] : cells[feature])}`;
  };

  function ofCategory({ feature, cause }: Culprit): Pick<Reason, "kind" | "text"> {
    const { levels, rarity, dependence } = categories[feature - measures.length];
    if (cause === "own") {
      const common = [...levels.keys()].filter((code) => rarity[code] < rarity[row[feature]]);
      const listed = common
        .sort((a, b) => rarity[a] - rarity[b])
        .map((code) => formatCell(levels[code]));
      const usual =
        listed.slice(0, LISTED_LEVELS).join(", ") +
        (listed.length > LISTED_LEVELS ? " and others" : "");
      const how = row[feature] < levels.length ? "is rare" : "has not been seen";
      return {
        kind: "rare",
        text: `${says(feature)}, which ${how}; ${usual} ${listed.length > 1 ? "are" : "is"} usual`,
      };
    }
    const key = measures.length + (dependence?.key ?? 0);
    const usual = dependence?.usual[row[key]] ?? -1;
    const text =
      usual < 0 || usual === row[feature]
        ? `${says(feature)}, which does not fit the rest of this row`
        : `${says(feature)}; ${formatCell(levels[usual])} is usual where ${says(key)}`;
    return { kind: "inconsistent", text };
  }

  function ofMeasure(culprit: Culprit): Pick<Reason, "kind" | "text" | "expected"> {
    const { feature, cause } = culprit;
    const { range, isGiven } = expectedOf(state, rest, culprit);
    const text = `${says(feature)}; ${formatRange(range)} is usual${isGiven ? " for the rest of this row" : ""}`;
    if (cause !== "isolated")
      return { kind: cause === "own" ? "extreme" : "inconsistent", expected: range, text };

    const shares = asShares(distanceShares(state, rest));
    const others = [...shares.keys()].filter((m) => m !== feature && shares[m] >= NAMED.share);
    if (others.length === 0 && (row[feature] < range[0] || row[feature] > range[1])) {
      const { least, most } = measures[feature];
      const isSeen = isGiven && row[feature] > least && row[feature] < most;
      return { kind: isSeen ? "inconsistent" : "extreme", expected: range, text };
    }
    const named = [feature, ...others.sort((a, b) => shares[b] - shares[a])].slice(
      0,
      NAMED.columns,
    );
    return {
      kind: "isolated",
      text: `${named.map(says).join(" and ")}; no usual row is near this one`,
    };
  }

  return culprits.map((culprit) => ({
    column: names?.[columns[culprit.feature]] ?? columns[culprit.feature],
    value: cells[culprit.feature],
    ...(culprit.feature < measures.length ? ofMeasure(culprit) : ofCategory(culprit)),
  }));
}
