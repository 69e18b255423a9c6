import { existsSync } from "node:fs";
import { buildChild, FOR_NODE, runForJson } from "../support/child.js";
import type { Section } from "../support/section.js";
import { formatTiming, rounded, summarise, type Timing } from "../support/timing.js";

const PEERS = "bench/npm-peers";
const ROUNDS = 25;
const TARGET = 0.8;

interface StartUp {
  readonly inside: number;
  readonly whole: number;
}

interface Comparison {
  readonly title: string;
  readonly ours: Timing;
  readonly peer: Timing;
}

function startUp(script: string): StartUp {
  const start = performance.now();
  const inside = runForJson<number>(process.execPath, script);
  return { inside, whole: performance.now() - start };
}

export const startUps: Section = {
  title: "An import and a first small fit, in a new process",
  run() {
    if (!existsSync(`${PEERS}/node_modules/simple-statistics`))
      return { table: [], results: [], notes: ["Run `npm ci --prefix bench/npm-peers` first."] };
    // Each side finds its package by name.
    const peerScript = buildChild("start-up-peer", {
      ...FOR_NODE,
      outfile: `${PEERS}/build/start-up.mjs`,
    });
    const script = buildChild("start-up");
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: startUp(script),
      peer: startUp(peerScript),
    }));

    const compare = (title: string, part: keyof StartUp): Comparison => {
      const timingOf = (side: "ours" | "peer"): Timing =>
        summarise(rounds.map((round) => round[side][part]));
      return { title, ours: timingOf("ours"), peer: timingOf("peer") };
    };
    const results = [
      compare("The import and the fit", "inside"),
      compare("The whole process, with Node's own start", "whole"),
    ];
    const table = results.map(({ title, ours, peer }) => ({
      Timed: title,
      inlier: formatTiming(ours),
      "simple-statistics": formatTiming(peer),
      Ratio: `${rounded(peer.median / ours.median)}×`,
    }));
    return { table, results, notes: [`The target is ${TARGET}×.`] };
  },
};
