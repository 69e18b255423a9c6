// False alarms and misses with no options, for each family of generated inputs, beside scikit-learn.
// Usage: tsx bench/gauntlet/main.ts [--seeds 10] [a topic, or a part of a family's name]
import { parseArgs } from "node:util";
import { hasPeer, INSTALL_HELP, runPeer } from "../support/peers.js";
import { markdownTable } from "../support/table.js";
import { errorsOf, isWithin, meanErrors, measure, slice } from "./family.js";
import type { Errors, Family } from "./family.js";
import { TOPICS } from "./index.js";

/** scikit-learn is slow, so it gets one seed at this many points of each sweep. */
const PEER_POINTS = 12;

const { values, positionals } = parseArgs({
  options: { seeds: { type: "string", default: "10" } },
  allowPositionals: true,
});
const [wanted = ""] = positionals;
const withPeer = hasPeer("gauntlet.forest");
if (!withPeer) console.error(INSTALL_HELP);

/** All of a family's trials go to one process, with each input named after its trial. */
function askPeer(family: Family): Errors {
  const trials = slice(family, PEER_POINTS).map((point) => point.trial(0));
  const inputs = trials.flatMap((trial, index) =>
    Object.entries(trial.inputs ?? {}).map(([name, input]) => [`${name}_${index}`, input]),
  );
  const { answer } = runPeer(`gauntlet.${family.peer}`, Object.fromEntries(inputs));
  let start = 0;
  return meanErrors(
    trials.map((trial) => {
      const isFlagged = answer.subarray(start, (start += trial.rows));
      return errorsOf(
        trial,
        [...isFlagged.keys()].filter((row) => isFlagged[row]),
      );
    }),
  );
}

const percent = (share: number): string => `${Number((100 * share).toFixed(1))}`;

function runFamily(family: Family): Record<string, string> {
  const byMethod = new Map<string, Errors[]>();
  for (const point of family.points) {
    for (const [name, errors] of measure(point, Number(values.seeds))) {
      byMethod.set(name, [...(byMethod.get(name) ?? []), errors]);
      if (isWithin(errors, family.limits)) continue;
      console.error(`Past the limits: ${family.name}; ${point.title}; ${name}`, errors);
      process.exitCode = 1;
    }
  }
  const { inputs, planted } = family.points[0].trial(0);
  if (withPeer && family.peer && inputs) byMethod.set("scikit-learn", [askPeer(family)]);
  const cells = [...byMethod].map(([name, all]) => {
    const { falseAlarms, misses } = meanErrors(all);
    return [name, percent(falseAlarms) + (planted.length > 0 ? ` / ${percent(misses)}` : "")];
  });
  return { Family: family.name, ...Object.fromEntries(cells) };
}

for (const [topic, families] of Object.entries(TOPICS)) {
  const rows = families
    .filter(({ name }) => topic === wanted || name.includes(wanted))
    .map(runFamily);
  if (rows.length === 0) continue;
  const blank = Object.fromEntries(rows.flatMap(Object.keys).map((name) => [name, ""]));
  const table = markdownTable(rows.map((row) => ({ ...blank, ...row })));
  console.log(`${topic}: false alarms / misses, in percent\n\n${table}\n`);
}
