import { writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { Command, Option } from "commander";
import { cold } from "./sections/cold.js";
import { hard } from "./sections/hard.js";
import { input } from "./sections/input.js";
import { npm } from "./sections/npm.js";
import { peers, type PeerResult } from "./sections/peers.js";
import { runtimes } from "./sections/runtimes.js";
import { simd } from "./sections/simd.js";
import { startUps } from "./sections/start-up.js";
import { ratioChart } from "./support/chart.js";
import { hasData, readImagePairs } from "./support/data.js";
import { markdownTable } from "./support/table.js";
import { allWorkloads } from "./workloads/index.js";

const SECTIONS = { peers, npm, simd, input, cold, "start-up": startUps, hard, runtimes };
type SectionName = keyof typeof SECTIONS;
const sectionNames = Object.keys(SECTIONS) as SectionName[];

const everything = allWorkloads(readImagePairs());
const known = everything.map(({ name }) => name).join(", ");
const command = new Command("npm run bench --")
  .argument("[workloads...]", `any of ${known}`)
  .addOption(
    new Option("--only <sections...>", "all by default, or peers if workloads are named").choices(
      sectionNames,
    ),
  )
  .option("--json <file>", "where to write the results", "build/bench.json")
  .option("--chart <file>", "draw the ratios to the peers as SVG")
  .parse();
const options = command.opts<{ only?: SectionName[]; json: string; chart?: string }>();

const names = command.args;
const unknown = names.find((name) => !everything.some((workload) => workload.name === name));
if (unknown) command.error(`There is no workload "${unknown}"; expected any of ${known}.`);
const workloads = everything.filter(({ name }) => names.length === 0 || names.includes(name));

const hardware = `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform} ${process.arch}`;
const versions: Record<string, string> = { Node: process.versions.node };
const results: Partial<Record<SectionName, unknown[]>> = {};
if (!hasData)
  console.log("Set INLIER_DATA to the reference data to add the image-pair workloads.\n");

for (const name of options.only ?? (names.length > 0 ? (["peers"] as const) : sectionNames)) {
  console.log(`## ${SECTIONS[name].title}\n`);
  const report = await SECTIONS[name].run(workloads);
  if (report.table.length > 0) console.log(`${markdownTable(report.table)}\n`);
  if (report.notes?.length) console.log(`${report.notes.join("\n")}\n`);
  Object.assign(versions, report.versions);
  results[name] = report.results;
}

console.log("Times are medians, ± the median absolute deviation.");
console.log(`Hardware: ${hardware}`);
console.log(
  `Versions: ${Object.entries(versions)
    .map((entry) => entry.join(" "))
    .join(", ")}`,
);
writeFileSync(options.json, `${JSON.stringify({ hardware, versions, ...results }, null, 2)}\n`);
if (options.chart && results.peers)
  writeFileSync(options.chart, await ratioChart(results.peers as PeerResult[]));
