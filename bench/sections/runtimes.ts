import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { buildChild, runForJson } from "../support/child.js";
import { readImagePairs } from "../support/data.js";
import type { Section } from "../support/section.js";
import { formatTime, type Timing } from "../support/timing.js";

const BINARIES = "test/runtimes/node_modules/.bin";

interface Run {
  readonly version: string;
  readonly timings: Timing[];
}

/** The parts of Playwright in use. It is installed with the runtime tests, so it has no types here. */
interface Browser {
  version(): string;
  close(): Promise<void>;
  newPage(): Promise<{
    waitForEvent(event: "console", options: object): Promise<{ text(): string }>;
    addScriptTag(options: object): Promise<unknown>;
  }>;
}

interface ChromiumHelper {
  findChromium(): string | undefined;
  launchChromium(): Promise<Browser>;
}

const chromiumHelper = (): Promise<ChromiumHelper> =>
  import(pathToFileURL("test/runtimes/support/chromium.ts").href);

function inProcess(program: string, ...args: string[]): Run {
  const version = /\d[\d.]+/.exec(execFileSync(program, ["--version"], { encoding: "utf8" }));
  return { version: String(version), timings: runForJson(program, ...args) };
}

async function inChromium(script: string): Promise<Run> {
  const browser = await (await chromiumHelper()).launchChromium();
  try {
    const page = await browser.newPage();
    const [message] = await Promise.all([
      page.waitForEvent("console", { timeout: 600_000 }),
      page.addScriptTag({ path: script, type: "module" }),
    ]);
    return { version: browser.version(), timings: JSON.parse(message.text()) as Timing[] };
  } finally {
    await browser.close();
  }
}

export const runtimes: Section = {
  title: "Our side in each runtime",
  async run(workloads) {
    if (!existsSync(BINARIES) || !(await chromiumHelper()).findChromium()) {
      const notes = ["Install Chromium, and the others with: npm ci --prefix test/runtimes"];
      return { table: [], results: [], notes };
    }
    const define = {
      WORKLOAD_NAMES: JSON.stringify(workloads.map(({ name }) => name)),
      IMAGE_PAIRS: JSON.stringify(readImagePairs()),
    };
    const script = buildChild("portable", { define });
    const runs = Object.entries({
      Node: inProcess(process.execPath, script),
      Deno: inProcess(`${BINARIES}/deno`, "run", "--no-config", script),
      Bun: inProcess(`${BINARIES}/bun`, script),
      Chromium: await inChromium(script),
    });
    const across = <T>(pick: (run: Run) => T): Record<string, T> =>
      Object.fromEntries(runs.map(([runtime, run]) => [runtime, pick(run)]));
    return {
      table: workloads.map(({ title }, i) => ({
        Workload: title,
        ...across(({ timings }) => formatTime(timings[i].median)),
      })),
      results: workloads.map(({ name }, i) => ({ name, ...across(({ timings }) => timings[i]) })),
      versions: across(({ version }) => version),
    };
  },
};
