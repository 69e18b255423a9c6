#!/usr/bin/env node
import { CommanderError } from "commander";
import { createProgram } from "./program.js";
import { clearProgress } from "./progress.js";
import { explainError } from "./report.js";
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

// A reader such as `head` may leave once it has enough. The files are written by then.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : fail(error)),
);
process.stderr.on("error", () => undefined);

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = fail(error);
}
