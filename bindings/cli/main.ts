#!/usr/bin/env node
import { CommanderError } from "commander";
import { explainError } from "./explain.js";
import { print } from "./files.js";
import { createProgram } from "./program.js";
import { clearProgress } from "./progress.js";
import { STDOUT } from "./streams.js";
import { UsageError } from "./usage.js";

const FAILURE = 1;
const BAD_USAGE = 2;

function fail(error: unknown): number {
  // Commander has printed its own message, help or version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  clearProgress();
  process.stderr.write(
    `error: ${explainError(error instanceof Error ? error : new Error(String(error)))}\n`,
  );
  return error instanceof UsageError ? BAD_USAGE : FAILURE;
}

// Whatever writes to them hears of a failure itself.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

/** The help or the version. */
let answer = "";
try {
  await createProgram((text) => (answer += text))
    .parseAsync()
    .finally(() => print(STDOUT, answer ? [answer] : []));
} catch (error) {
  process.exitCode = fail(error);
}
