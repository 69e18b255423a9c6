import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { isolationForest, ransacRegression } from "inlier";
import { draws } from "../support/draws.js";
import type { Section } from "../support/section.js";
import { formatTiming, rounded, time } from "../support/timing.js";
import { asRows } from "../support/workload.js";
import { regressionData, THRESHOLD } from "../workloads/regression.js";

const FOLDER = "bench/npm-peers";
const FOREST_ROWS = 2000;

interface Peers {
  "ml-ransac": { ransac(x: number[], y: number[], options: object): { modelParameters: number[] } };
  "isolation-forest": {
    IsolationForest: new () => { fit(rows: object[]): void; scores(): number[] };
  };
  "ml-isolation-forest": {
    IsolationForest: new () => {
      train(rows: number[][]): void;
      predict(rows: number[][]): number[];
    };
  };
}

const require = createRequire(resolve(FOLDER, "package.json"));
const load = <Name extends keyof Peers>(name: Name): Peers[Name] => require(name) as Peers[Name];

interface Contest {
  readonly title: string;
  readonly peer: keyof Peers;
  readonly ours: () => ArrayLike<number>;
  readonly theirs: () => ArrayLike<number>;
  readonly isRight: (answer: ArrayLike<number>) => boolean;
}

function lineContest(rows: number): Contest {
  const data = regressionData(rows, 1);
  const [x, y] = [[...data.X.data], [...data.y]];
  const options = {
    threshold: THRESHOLD,
    // Told the share of outliers, it draws as many samples as we do.
    outliersFraction: 0.3,
    stopProbabilty: 0.999,
    fitFunction: ([a, b]: number[], [p, q]: number[]) => [
      (q - p) / (b - a),
      p - (a * (q - p)) / (b - a),
    ],
    modelFunction:
      ([slope, intercept]: number[]) =>
      (value: number) =>
        slope * value + intercept,
    distanceFunction: (a: number, b: number) => Math.abs(a - b),
  };
  return {
    title: `RANSAC ${rounded(rows)} × 1`,
    peer: "ml-ransac",
    ours: () => ransacRegression(x, y, { threshold: THRESHOLD }).coefficients,
    theirs: () => load("ml-ransac").ransac(x, y, options).modelParameters,
    isRight: (answer) => Math.abs(answer[0] - 1) < THRESHOLD,
  };
}

function forestContests(): Contest[] {
  const rows = asRows(draws(1).normalMatrix(FOREST_ROWS, 8));
  rows[0].fill(8);
  const records = rows.map((row) => ({ ...row }));
  const common = {
    title: `Forest, fit and score ${rounded(FOREST_ROWS)} × 8`,
    ours: () => isolationForest(rows).scores,
    isRight: (scores: ArrayLike<number>) => Array.from(scores).every((score) => score <= scores[0]),
  };
  function onRecords(): number[] {
    const forest = new (load("isolation-forest").IsolationForest)();
    forest.fit(records);
    return forest.scores();
  }
  function onRows(): number[] {
    const forest = new (load("ml-isolation-forest").IsolationForest)();
    forest.train(rows);
    return forest.predict(rows);
  }
  return [
    { ...common, peer: "isolation-forest", theirs: onRecords },
    { ...common, peer: "ml-isolation-forest", theirs: onRows },
  ];
}

export const npm: Section = {
  title: "Beside the npm peers, on plain arrays",
  run() {
    if (!existsSync(`${FOLDER}/node_modules`)) {
      return { table: [], results: [], notes: [`Install them with: npm ci --prefix ${FOLDER}`] };
    }
    const contests = [lineContest(200), lineContest(100_000), ...forestContests()];
    const results = contests.map(({ title, peer, ours, theirs, isRight }) => {
      if (!isRight(ours())) throw new Error(`${title}: our answer is wrong.`);
      return {
        title,
        peer,
        ours: time(ours),
        theirs: time(theirs),
        isPeerRight: isRight(theirs()),
      };
    });
    const table = results.map(({ title, peer, ours, theirs, isPeerRight }) => ({
      Workload: title,
      inlier: formatTiming(ours),
      Peer: isPeerRight ? peer : `${peer} (wrong answer)`,
      "Peer's time": formatTiming(theirs),
      Ratio: `${rounded(theirs.median / ours.median)}×`,
    }));
    const versions = contests.map(({ peer }) => [
      peer,
      (require(`${peer}/package.json`) as { version: string }).version,
    ]);
    const notes = ["Both forests train each tree on all the rows; ours and the paper's, on 256."];
    return { table, results, notes, versions: Object.fromEntries(versions) };
  },
};
