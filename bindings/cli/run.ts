// The steps of each command: check the arguments, read, analyse, write the files, then report.
import {
  compareRegressors,
  InputError,
  openSaved,
  saveWithNotes,
  type SplitOptions,
} from "../internal.js";
import { detect, type DetectOptions } from "./analysis/detect.js";
import {
  DROP,
  isOutlier,
  outputColumns,
  type AnalysisOptions,
  type Finding,
} from "./analysis/finding.js";
import { fit } from "./analysis/fit.js";
import { findMethod, isForOneColumn, methodsFor, type Task } from "./analysis/methods.js";
import { score } from "./analysis/score.js";
import { select } from "./analysis/select.js";
import { series, type SeriesOptions } from "./analysis/series.js";
import { shapes, type ShapesOptions } from "./analysis/shapes.js";
import type { ReadOptions } from "./csv/layout.js";
import { readSheet, type Sheet } from "./csv/read.js";
import { writeRows } from "./csv/write.js";
import { onSheet } from "./explain.js";
import { checkOutputs, descriptorOf, print, readInput, STANDARD, writeOutputs } from "./files.js";
import { clearProgress, progress } from "./progress.js";
import { toJson, toText } from "./render.js";
import { report, reportComparison } from "./report.js";
import { STDERR, STDOUT, type Content } from "./streams.js";
import { loadRenderer } from "./svg.js";
import { UsageError } from "./usage.js";

const OUTPUTS = ["out", "clean", "plot", "save"] as const;

type Flags = ReadOptions &
  AnalysisOptions &
  Partial<Record<(typeof OUTPUTS)[number], string>> & { json?: boolean; top: number };

async function loadSheet(file: string, options: ReadOptions): Promise<Sheet> {
  if (file === STANDARD && process.stdin.isTTY) {
    throw new UsageError("Name a CSV file, or pipe one in.");
  }
  return readSheet(await readInput(file), options, progress("Reading"));
}

async function run(
  file: string,
  flags: Flags,
  analyse: (sheet: Sheet, working: AnalysisOptions) => Finding,
  otherInputs: string[] = [],
): Promise<void> {
  const wanted = OUTPUTS.flatMap((name) => {
    const path = flags[name];
    return path === undefined ? [] : { name, path, descriptor: descriptorOf(path) };
  });
  const piped = wanted.find(({ descriptor }) => descriptor === STDOUT);
  if (piped && flags.json)
    throw new UsageError(`--json and --${piped.name} ${piped.path} cannot share the output.`);
  checkOutputs(
    [file, ...otherInputs],
    wanted.map(({ name, path }) => [`--${name}`, path]),
  );
  const render = flags.plot === undefined ? undefined : await loadRenderer();

  const sheet = await loadSheet(file, flags);
  const finding = onSheet(sheet, () => analyse(sheet, { onProgress: progress("Working") }));
  const { model, notes } = finding;
  // Rows that go to the terminal show their own progress.
  const writing = piped && process.stdout.isTTY ? undefined : progress("Writing");
  const contents: Record<(typeof OUTPUTS)[number], Content> = {
    out: writeRows(sheet, () => true, outputColumns(finding), writing),
    clean: writeRows(sheet, (row) => !isOutlier(finding, row), {}, writing),
    plot: render ? [await render(finding.plot())] : [],
    save: model && flags.save ? [saveWithNotes(model, notes)] : [],
  };
  const summary = flags.json ? toJson(finding) : [toText(report(finding, flags.top))];
  const files = wanted.filter(({ descriptor }) => descriptor === undefined);
  await writeOutputs(files.map(({ name, path }) => [path, contents[name]]));

  for (const { name, descriptor } of wanted) {
    clearProgress();
    if (descriptor !== undefined) await print(descriptor, contents[name]);
  }
  clearProgress();
  await print(piped ? STDERR : STDOUT, summary);
}

/** Refuses those of the named options that the method does not take. */
function checkTaken(task: Task, flags: { method: string }, names: string[]): void {
  const { options } = findMethod(task, flags.method);
  const stray = names.find((name) => name in flags && !options[name]);
  if (!stray) return;
  const takers = [...methodsFor(task)].filter(([, other]) => other.options[stray]);
  const list = new Intl.ListFormat("en-GB").format(takers.map(([name]) => name));
  throw new UsageError(`--${stray} is for ${list}, not for ${flags.method}.`);
}

export function runFit(file: string, flags: Flags & { method: string }): Promise<void> {
  return run(file, flags, (sheet, working) => fit(sheet, { ...flags, ...working }));
}

export function runShapes(file: string, flags: Flags & ShapesOptions): Promise<void> {
  return run(file, flags, (sheet, working) => shapes(sheet, { ...flags, ...working }));
}

export function runSeries(file: string, flags: Flags & SeriesOptions): Promise<void> {
  checkTaken("series", flags, ["period", "direction"]);
  return run(file, flags, (sheet, working) => series(sheet, { ...flags, ...working }));
}

export function runDetect(file: string, flags: Flags & DetectOptions): Promise<void> {
  const { method, threshold = 0, save } = flags;
  const chosen = findMethod("detect", method);
  const { highestScore = Infinity } = chosen;
  checkTaken("detect", flags, ["contamination"]);
  if (threshold > highestScore) {
    throw new UsageError(
      `--threshold is ${threshold}, but the ${method}'s scores run from 0 to ${highestScore}.`,
    );
  }
  return run(file, flags, (sheet, working) => {
    if (isForOneColumn(chosen) && save !== undefined && select(sheet, flags).used.length > 1) {
      throw new InputError(`A saved ${method} model holds one column. Choose it with --columns.`);
    }
    return detect(sheet, { ...flags, ...working });
  });
}

export async function runScore(modelFile: string, file: string, flags: Flags): Promise<void> {
  if (modelFile === STANDARD && file === STANDARD) {
    throw new UsageError("The model and the data cannot both come from standard input.");
  }
  const { model, notes } = openSaved(await readInput(modelFile));
  if (!("score" in model || "predict" in model)) {
    throw new UsageError(
      "That file is a monitor's snapshot, which scores no table. Load it with deserialize.",
    );
  }
  const isDetector = "score" in model;
  if (isDetector && (flags.target ?? flags.threshold) !== undefined) {
    throw new UsageError(
      "--target and --threshold are for a saved fit. A detector keeps its own cut.",
    );
  }
  const mustJudge = !isDetector && (flags.clean ?? flags.threshold) !== undefined;
  const target = flags.target ?? (mustJudge ? notes.target : undefined);
  if (mustJudge && target === undefined) {
    throw new UsageError("This fit judges rows only against a column. Name it with --target.");
  }
  const analyse = (sheet: Sheet, working: AnalysisOptions): Finding =>
    score(model, notes, sheet, { ...flags, target, ...working });
  await run(file, flags, analyse, [modelFile]);
}

export async function runCompare(file: string, flags: Flags & SplitOptions): Promise<void> {
  const { testSize, shuffle, seed } = flags;
  const sheet = await loadSheet(file, flags);
  const selection = onSheet(sheet, () => select(sheet, flags));
  const options = { ...DROP, testSize, shuffle, seed, onProgress: progress("Comparing") };
  const results = compareRegressors(selection.X, selection.y ?? [], options);
  clearProgress();
  await print(STDOUT, [
    flags.json ? `${JSON.stringify(results)}\n` : toText(reportComparison(selection, results)),
  ]);
}
