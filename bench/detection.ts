// The AUC and F1 of the forest and LOF, with no options, on labelled data beside scikit-learn.
import { isolationForest, localOutlierFactor } from "inlier";
import { listCsv, readRows } from "./support/data.js";
import { meanQuality, type Found } from "./support/detection-quality.js";
import { hasPeer, INSTALL_HELP, runPeer } from "./support/peers.js";
import { markdownTable } from "./support/table.js";
import type { FlatMatrix, Inputs } from "./support/workload.js";

const SEEDS = [0, 1, 2, 3, 4];

interface LabelledSet {
  readonly name: string;
  readonly X: FlatMatrix;
  readonly labels: number[];
}

type Run = (X: FlatMatrix) => Found[];

function readSet(path: string): LabelledSet {
  const rows = readRows(path);
  const cols = rows[0].length - 1;
  const data = Float64Array.from(rows.flatMap((row) => row.slice(0, cols)));
  return { name: path.split(/[/.]/)[1], X: { data, cols }, labels: rows.map((row) => row[cols]) };
}

const versions: Record<string, string> = {};

function askPeer(task: string, inputs: Inputs): Found {
  const run = runPeer(`detection.${task}`, inputs);
  Object.assign(versions, run.versions);
  const rows = run.answer.length / 2;
  return { scores: run.answer.subarray(0, rows), inlierMask: run.answer.subarray(rows) };
}

function tableOf(sets: LabelledSet[], sides: [name: string, run: Run][]): string {
  const runs = sides.map(([, run]) =>
    sets.map(({ X, labels }) => run(X).map((found) => [labels, found] as const)),
  );
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const row = (title: string, outliers: string, set?: number): Record<string, string> => {
    const qualities = runs.map((side) => meanQuality(set === undefined ? side.flat() : side[set]));
    const cells = (name: string, format: (side: number) => string): [string, string][] =>
      sides.map(([side], s) => [`${name}${side && `, ${side}`}`, format(s)]);
    return Object.fromEntries([
      ["Set", title],
      ["Outliers", outliers],
      ...cells("AUC", (s) => qualities[s].auc.toFixed(3)),
      ...cells("F1", (s) => qualities[s].f1.toFixed(2)),
      ...cells("Flagged", (s) => percent(qualities[s].flagged)),
    ]);
  };
  return markdownTable([
    ...sets.map(({ name, labels }, set) =>
      row(name, percent(labels.filter(Boolean).length / labels.length), set),
    ),
    row("**Mean**", ""),
  ]);
}

const sets = listCsv("outliers").map(readSet);
const withPeer = hasPeer("detection.lof_defaults");
if (!withPeer) console.error(INSTALL_HELP);

const DETECTORS: [title: string, ours: Run, theirs: Run][] = [
  [
    `Isolation Forest, mean of ${SEEDS.length} seeds`,
    (X) => SEEDS.map((seed) => isolationForest(X, { seed })),
    (X) => SEEDS.map((seed) => askPeer("forest_defaults", { X, seed })),
  ],
  ["Local outlier factor", (X) => [localOutlierFactor(X)], (X) => [askPeer("lof_defaults", { X })]],
];
for (const [title, ours, theirs] of DETECTORS) {
  const peer: [string, Run][] = withPeer ? [["sklearn", theirs]] : [];
  console.log(`${title}\n\n${tableOf(sets, [["", ours], ...peer])}\n`);
}
if (withPeer) console.log(`scikit-learn ${versions.sklearn}`);
