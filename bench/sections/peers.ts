import { hasPeer, INSTALL_HELP, runPeer } from "../support/peers.js";
import type { Section } from "../support/section.js";
import {
  checkedError,
  formatTiming,
  rounded,
  summarise,
  time,
  type Timing,
} from "../support/timing.js";
import type { Workload } from "../support/workload.js";

/** The two sides take turns, as a shared host's speed can halve for seconds at a time. */
const ROUNDS = 5;
const ROUND_MILLISECONDS = 400;

function quietest(timings: Timing[]): Timing {
  return timings.reduce((best, timing) => (timing.median < best.median ? timing : best));
}

interface Side extends Timing {
  readonly error: number;
}

export interface PeerResult {
  readonly name: string;
  readonly title: string;
  readonly ours: Side;
  /** Our time over that of the workload that this one is relative to. */
  readonly cost?: number;
  readonly peer?: Side & { readonly name: string; readonly ratio: number; readonly target: number };
}

function measure(
  { name, title, peer, prepare, relativeTo }: Workload,
  all: readonly Workload[],
  versions: Record<string, string>,
): PeerResult {
  const trial = prepare(1);
  const error = checkedError(name, trial);
  const task = peer && hasPeer(peer.task) ? peer.task : undefined;
  const base = all.find((other) => other.name === relativeTo?.name)?.prepare(1);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: time(trial.run, ROUND_MILLISECONDS),
    base: base && time(base.run, ROUND_MILLISECONDS),
    run: task ? runPeer(task, trial.inputs, ROUND_MILLISECONDS) : undefined,
  }));
  const ours = { error, ...quietest(rounds.map((round) => round.ours)) };
  const bases = rounds.flatMap((round) => round.base ?? []);
  if (base) return { name, title, ours, cost: ours.median / quietest(bases).median };
  const runs = rounds.flatMap(({ run }) => run ?? []);
  if (!peer || runs.length === 0) return { name, title, ours };
  Object.assign(versions, runs[0].versions);
  const theirs = {
    error: trial.error(runs[0].answer),
    ...quietest(runs.map(({ times }) => summarise(times))),
  };
  const ratio = theirs.median / ours.median;
  return { name, title, ours, peer: { ...theirs, name: peer.name, ratio, target: peer.target } };
}

function comparison({ relativeTo }: Workload, { peer, cost }: PeerResult): string[] {
  const mark = (isMet: boolean): string => (isMet ? "" : ", missed");
  if (peer)
    return [
      `${rounded(peer.ratio)}×`,
      `${rounded(peer.target)}×${mark(peer.ratio >= peer.target)}`,
    ];
  if (!cost || !relativeTo) return ["", ""];
  return [
    `${rounded(cost)}× as long`,
    `at most ${relativeTo.limit}×${mark(cost <= relativeTo.limit)}`,
  ];
}

export const peers: Section = {
  title: "Beside the native peers",
  run(workloads) {
    const versions = {};
    const results = workloads.map((workload) => measure(workload, workloads, versions));
    const table = results.map((result, i) => {
      const { title, ours, peer } = result;
      const [Ratio, Target] = comparison(workloads[i], result);
      return {
        Workload: title,
        inlier: formatTiming(ours),
        Peer: peer?.name ?? "",
        "Peer's time": peer ? formatTiming(peer) : "",
        Ratio,
        Target,
        "Error, ours / peer's": [ours, ...(peer ? [peer] : [])]
          .map(({ error }) => Number(error.toPrecision(2)))
          .map((error) => (error > 0 && error < 1e-3 ? error.toExponential() : error))
          .join(" / "),
      };
    });
    const lacksPeer = workloads.some(({ peer }, i) => peer && !results[i].peer);
    return { table, results, versions, notes: lacksPeer ? [INSTALL_HELP] : [] };
  },
};
