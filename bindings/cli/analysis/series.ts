import {
  InputError,
  median,
  plural,
  type ContextualDetection,
  type Detection,
  type RowRange,
} from "../../internal.js";
import { seriesPlot } from "../../plot/index.js";
import type { Column } from "../csv/column.js";
import type { Sheet } from "../csv/read.js";
import { formatDuration, formatNumber } from "../words.js";
import { findClock, isCalendarPart, type Clock } from "./clock.js";
import { DROP, type AnalysisOptions, type Finding, type Line, type Table } from "./finding.js";
import { callMethod, findMethod } from "./methods.js";
import { looseName } from "./names.js";
import { numericColumns } from "./roles.js";
import { leftOut, namedTerms, selectTerms, type Selection } from "./select.js";
import { inUnits, rangeOf, saying } from "./sentences.js";
import { plainTerm } from "./terms.js";

export type Period = "auto" | "none" | { rows: number } | { milliseconds: number };

export interface SeriesOptions extends AnalysisOptions {
  method: string;
  time?: string;
  period?: Period;
  direction?: string;
}

/** What any method for series gives. */
type Result = Detection & { ranges: RowRange[]; window?: number } & Partial<
    Pick<ContextualDetection, "expected" | "lower" | "upper" | "periods">
  >;

interface Incident {
  /** Its earliest, latest and highest-scoring outliers. */
  first: number;
  last: number;
  peak: number;
  outliers: number;
}

/** With more than this share of repeated times, a file may hold several series. */
const MANY_REPEATS = 0.25;

const nameOf = ({ columns }: Clock): string => columns.map(({ name }) => name).join(" and ");

/** The column of values when none is named. */
export function usualValues(sheet: Sheet, clock?: Clock): Column[] {
  const numeric = numericColumns(sheet).filter((column) => !clock?.columns.includes(column));
  const measured = numeric.filter((column) => !isCalendarPart(column));
  const named = measured.find(({ name }) => ["value", "y"].includes(looseName(name)));
  return named ? [named] : [...measured, ...numeric].slice(0, 1);
}

function selectValues(sheet: Sheet, clock: Clock | undefined, options: SeriesOptions): Selection {
  const named = namedTerms(sheet, options);
  if (named && named.length > 1) {
    throw new InputError(`A series is one column, not ${named.length}. Choose it with --columns.`);
  }
  const used = named ?? usualValues(sheet, clock).map(plainTerm);
  const taken = [...used, ...(clock?.columns.map(plainTerm) ?? [])];
  const skipped = named ? [] : leftOut(sheet, taken, "another series: choose it with --columns");
  return selectTerms(sheet, { used, skipped }, options);
}

/** The gaps between times that are next to each other. */
function stepsOf(times: Float64Array): Float64Array {
  const sorted = times.filter((time) => !Number.isNaN(time)).sort();
  return sorted.subarray(1).map((time, i) => time - sorted[i]);
}

function periodFor(period: Period | undefined, clock: Clock | undefined, step: number): unknown {
  if (typeof period !== "object") return period;
  if ("rows" in period) return period.rows * step;
  if (clock?.isCalendar) return period.milliseconds;
  throw new InputError("The file has no dates, so --period counts rows, and takes no unit.");
}

function incidentsOf({ ranges, scores, threshold }: Result, clock?: Clock): Incident[] {
  const timeAt = (row: number): number => clock?.times[row] ?? row;
  return ranges.map(({ start, end }) => {
    const incident = { first: start, last: start, peak: start, outliers: 0 };
    for (let row = start; row < end; row++) {
      if (!(scores[row] > threshold)) continue;
      incident.outliers++;
      if (timeAt(row) < timeAt(incident.first)) incident.first = row;
      if (timeAt(row) >= timeAt(incident.last)) incident.last = row;
      if (scores[row] > scores[incident.peak]) incident.peak = row;
    }
    return incident;
  });
}

function describeTimes(
  { periods, window }: Result,
  clock: Clock | undefined,
  steps: Float64Array,
  step: number,
): Line[] {
  const span = (length: number): string => {
    if (clock?.isCalendar) return formatDuration(length);
    return clock ? formatNumber(length, 4) : `${formatNumber(length, 4)} rows`;
  };
  const repeats = steps.filter((gap) => gap === 0).length;
  const lines: (Line | false | undefined)[] = [
    ["Time", clock ? `${nameOf(clock)}, about ${span(step)} apart` : "the order of the rows"],
    periods && ["Seasons", periods.map(span).join(" and ") || "none"],
    window !== undefined && ["Window", plural(window, "row")],
    repeats > MANY_REPEATS * steps.length && [
      "Warning",
      `${plural(repeats, "row")} repeat a time. If the file holds several series, split it.`,
    ],
  ];
  return lines.filter((line) => !!line);
}

export function series(sheet: Sheet, options: SeriesOptions): Finding {
  const method = findMethod("series", options.method);
  const clock = findClock(sheet, options);
  const selection = selectValues(sheet, clock, options);
  const [term] = selection.used;
  const times = clock?.times;
  const values = selection.X.columns[0].map((value, row) =>
    Number.isNaN(times?.[row]) ? NaN : value,
  );
  const steps = stepsOf(times ?? new Float64Array());
  const gaps = steps.filter((gap) => gap > 0);
  const step = gaps.length > 0 ? median(gaps) : 1;
  const period = periodFor(options.period, clock, step);
  const result = callMethod(method, [values], { ...options, ...DROP, times, period }) as Result;
  const { scores, expected, lower, upper } = result;

  const when = (row: number): string => clock?.textAt(row) ?? `line ${sheet.lines[row]}`;
  const reason = (row: number): string => {
    const cell = saying(sheet, row, [term]);
    if (!lower || !upper) return `${cell}, in a stretch that is unlike any other`;
    return `${cell}; ${rangeOf(term, lower[row], upper[row])} is usual at this time`;
  };
  const incidents = incidentsOf(result, clock);
  const worst = (count: number): Table => ({
    headings: ["From", "To", "Outliers", "Line", "Score", "At its worst"],
    rows: incidents
      .toSorted((a, b) => scores[b.peak] - scores[a.peak])
      .slice(0, count)
      .map(({ first, last, peak, outliers }) => [
        when(first),
        first === last ? "" : when(last),
        String(outliers),
        String(sheet.lines[peak]),
        formatNumber(scores[peak], 4),
        reason(peak),
      ]),
    textColumns: [0, 1, 5],
  });
  const ranges = result.ranges.map((range, i) => ({
    ...range,
    ...(clock && { from: when(incidents[i].first), to: when(incidents[i].last) }),
  }));
  return {
    selection: { ...selection, dropped: result.dropped },
    fields: { ...result, ranges, time: clock && nameOf(clock) },
    summary: [
      ["Method", method.title],
      ...describeTimes(result, clock, steps, step),
      ["Cut", `score over ${formatNumber(result.threshold)}`],
      ["Incidents", String(incidents.length)],
    ],
    verdict: result,
    extras: expected && { expected: (row) => inUnits(term, expected[row]) },
    reason,
    worst,
    plot: () =>
      seriesPlot(values, result, {
        ...DROP,
        yLabel: term.name,
        ...(clock?.isCalendar && { times }),
      }),
  };
}
