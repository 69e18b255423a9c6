// All the computing, off the page's thread. The reader and the analyses are the command's own.
import { detect } from "../../bindings/cli/analysis/detect.js";
import { isOutlier, outputColumns, type Finding } from "../../bindings/cli/analysis/finding.js";
import { fit } from "../../bindings/cli/analysis/fit.js";
import { findMethod, isForTables, methodsFor } from "../../bindings/cli/analysis/methods.js";
import { isCategory, numericColumns } from "../../bindings/cli/analysis/roles.js";
import { series, usualValues } from "../../bindings/cli/analysis/series.js";
import { shapes, usualCoordinates } from "../../bindings/cli/analysis/shapes.js";
import { tableColumns } from "../../bindings/cli/analysis/table.js";
import type { Column } from "../../bindings/cli/csv/column.js";
import { readSheet, type Sheet } from "../../bindings/cli/csv/read.js";
import { checkSize } from "../../bindings/cli/csv/records.js";
import { unpack } from "../../bindings/cli/csv/unpack.js";
import { writeRows } from "../../bindings/cli/csv/write.js";
import { explainError, onSheet } from "../../bindings/cli/explain.js";
import { report } from "../../bindings/cli/report.js";
import { SHAPES, type OnProgress } from "../../bindings/internal.js";
import type { Answer, Input, MethodChoice, Operations, Settings } from "./messages.js";

const WORST_ROWS = 20;

const METHODS: MethodChoice[] = [
  ...(["detect", "series", "fit"] as const).flatMap((task) =>
    [...methodsFor(task)].map(([name, { title, highestScore }]) => ({
      name,
      title,
      task,
      highestScore,
    })),
  ),
  ...SHAPES.map(({ model: { name }, title }) => ({ name, title, task: "shapes" as const })),
];

let cached: { key: string; sheet: Sheet } | undefined;
let finding: Finding | undefined;
let answer: (message: Answer<unknown>) => void;

function progress(stage: string): OnProgress {
  let shown = 0;
  answer({ progress: `${stage}…` });
  return (done, total) => {
    const percent = Math.floor((100 * done) / total);
    if (percent !== shown) answer({ progress: `${stage}… ${(shown = percent)}%` });
  };
}

async function sheetOf({ id, name, file, options }: Input): Promise<Sheet> {
  const key = JSON.stringify([id, options]);
  if (cached?.key === key) return cached.sheet;
  cached = finding = undefined;
  const bytes = await unpack(name, new Uint8Array(await file.arrayBuffer()));
  cached = { key, sheet: readSheet(bytes, options, progress("Reading")) };
  return cached.sheet;
}

const taskOf = (method: string): MethodChoice["task"] =>
  METHODS.find(({ name }) => name === method)?.task ?? "detect";

/** For each task: the columns that it takes by default, and the analysis. */
const TASKS = {
  detect: {
    usual: (sheet: Sheet, method: string) =>
      isForTables(findMethod("detect", method)) ? tableColumns(sheet) : numericColumns(sheet),
    run: detect,
  },
  series: { usual: (sheet: Sheet) => usualValues(sheet), run: series },
  fit: { usual: numericColumns, run: fit },
  shapes: {
    usual: usualCoordinates,
    run: (sheet: Sheet, options: Settings) => shapes(sheet, { ...options, model: options.method }),
  },
};

const namesOf = (columns: Column[]): string[] => columns.map(({ name }) => name);

const operations: Operations = {
  methods: () => METHODS,
  async copy(file) {
    checkSize(file.size);
    return new Blob([await file.arrayBuffer()]);
  },
  async choices(input, method) {
    const sheet = await sheetOf(input);
    const task = taskOf(method);
    const usual = TASKS[task].usual(sheet, method);
    const isOffered = (column: Column): boolean =>
      column.holds === "numbers" ||
      usual.includes(column) ||
      (task === "fit" && (column.holds === "dates" || isCategory(sheet, column)));
    return {
      columns: namesOf(sheet.columns.filter(isOffered)),
      usual: namesOf(usual),
      targets: namesOf(sheet.columns.filter(({ holds }) => holds === "numbers")),
      usualTarget: numericColumns(sheet).at(-1)?.name,
      times: namesOf(sheet.columns.filter(({ holds }) => holds === "numbers" || holds === "dates")),
    };
  },
  async analyse(input, settings) {
    const sheet = await sheetOf(input);
    finding = undefined;
    if (settings.columns?.length === 0) throw new Error("Tick at least one column.");
    const options = { ...settings, onProgress: progress("Working") };
    finding = onSheet(sheet, () => TASKS[taskOf(settings.method)].run(sheet, options));
    const { threshold = 0, outliers = [] } = finding.verdict ?? {};
    return {
      spec: finding.plot(),
      report: report(finding, WORST_ROWS),
      used: namesOf(finding.selection.used.map(({ column }) => column)),
      threshold,
      flagged: outliers.length,
    };
  },
  flaggedRows() {
    const shown = finding;
    if (!shown) throw new Error("There is no result to download.");
    const keep = (row: number): boolean => isOutlier(shown, row);
    const pieces = writeRows(
      shown.selection.sheet,
      keep,
      outputColumns(shown),
      progress("Writing"),
    );
    return new Blob([...pieces], { type: "text/csv" });
  },
};

self.onmessage = async ({ data, ports }: MessageEvent<[keyof Operations, [never, never]]>) => {
  const [name, inputs] = data;
  answer = (message) => ports[0].postMessage(message);
  try {
    answer({ value: await operations[name](...inputs) });
  } catch (error) {
    answer({ error: explainError(error as Error) });
  }
};
