// Reads the inputs, and writes the outputs so that a failure leaves every file as it was.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../internal.js";
import { checkSize } from "./csv/records.js";
import { gather, unpack } from "./csv/unpack.js";
import { STDERR, STDOUT, writeDescriptor, type Content } from "./streams.js";
import { UsageError } from "./usage.js";

/** In place of a path, standard input or output. */
export const STANDARD = "-";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Puts the system's error into plain words. */
function refuse(action: string, path: string, error: unknown): never {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  throw reason ? new InputError(`Cannot ${action} ${path}: ${reason}.`) : error;
}

function attempt<T>(action: string, path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    refuse(action, path, error);
  }
}

const statInput = (path: string): fs.BigIntStats =>
  path === STANDARD
    ? fs.fstatSync(0, { bigint: true })
    : attempt("read", path, () => fs.statSync(path, { bigint: true }));

export async function readInput(path: string): Promise<Uint8Array> {
  const stats = statInput(path);
  if (stats.isDirectory()) throw new InputError(`Cannot read ${path}: it is a folder.`);
  checkSize(Number(stats.size));
  const source = path === STANDARD ? 0 : path;
  const bytes = stats.isFile()
    ? attempt("read", path, () => fs.readFileSync(source))
    : await gather(source === 0 ? process.stdin : fs.createReadStream(source));
  return unpack(path, bytes);
}

/** Where a path leads, past any links, and what is there now. */
function locate(path: string): { real: string; stats?: fs.BigIntStats } {
  const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats) return { real: stats.isFile() ? fs.realpathSync.native(path) : path, stats };
  return { real: join(fs.realpathSync.native(dirname(path)), basename(path)) };
}

/** Equal for two paths to one file, hard links included. */
const identityOf = ({ dev, ino }: fs.BigIntStats): string => `${dev}:${ino}`;

const identityAt = (descriptor: number): string =>
  identityOf(fs.fstatSync(descriptor, { bigint: true }));

/** The open descriptor that a path such as /dev/stdout leads to. Devices such as /dev/null are shared. */
export function descriptorOf(path: string): number | undefined {
  if (path === STANDARD) return STDOUT;
  const stats = attempt("write", path, () =>
    fs.statSync(path, { bigint: true, throwIfNoEntry: false }),
  );
  if (!stats || stats.isCharacterDevice()) return undefined;
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  const candidates = [STDOUT, STDERR, ...(numbered && stats.isFile() ? [Number(numbered)] : [])];
  return candidates.find((descriptor) => identityAt(descriptor) === identityOf(stats));
}

/** What tells an output from the others. Undefined for a device or a pipe that many may write to. */
function checkOutput(option: string, path: string): string | undefined {
  const descriptor = descriptorOf(path);
  if (descriptor !== undefined) {
    return fs.fstatSync(descriptor).isFile() ? identityAt(descriptor) : `descriptor ${descriptor}`;
  }
  const { real, stats } = attempt("write", path, () => locate(path));
  if (stats?.isDirectory() || /(?:^|[\\/])$/.test(path)) {
    throw new UsageError(`${option} ${path} is a folder; expected a file.`);
  }
  if (stats && !stats.isFile()) return undefined;
  for (const place of stats ? [real, dirname(real)] : [dirname(real)]) {
    attempt("write", path, () => fs.accessSync(place, fs.constants.W_OK));
  }
  return stats ? identityOf(stats) : real;
}

/** Refuses outputs, given by option, that cannot be written or would replace an input or each other. */
export function checkOutputs(inputs: string[], outputs: [option: string, path: string][]): void {
  const claimed = new Map(inputs.map((path) => [identityOf(statInput(path)), "an input"]));
  for (const [option, path] of outputs) {
    const identity = checkOutput(option, path);
    if (identity === undefined) continue;
    const owner = claimed.get(identity);
    if (owner)
      throw new UsageError(`${option} ${path} would overwrite ${owner}. Choose another path.`);
    claimed.set(identity, `the output of ${option}`);
  }
}

/** A reader such as `head` may leave once it has enough. */
function unlessClosed(name: string): (error: NodeJS.ErrnoException) => void {
  return (error) => (error.code === "EPIPE" ? undefined : refuse("write", name, error));
}

export function print(descriptor: number, content: Content): Promise<void> {
  const name = ["input", "output", "error"][descriptor];
  return writeDescriptor(descriptor, content).catch(
    unlessClosed(name ? `standard ${name}` : `descriptor ${descriptor}`),
  );
}

async function fill(file: FileHandle, content: Content, mode?: bigint): Promise<void> {
  try {
    if (mode !== undefined) await file.chmod(Number(mode));
    for (const piece of content) await file.writeFile(piece);
    if ((await file.stat()).isFile()) await file.sync();
  } finally {
    await file.close();
  }
}

/** Writes each file beside its path, and renames them only when all are complete. */
export async function writeOutputs(outputs: [path: string, content: Content][]): Promise<void> {
  const drafts: { draft: string; real: string }[] = [];
  const tidy = (): void => {
    for (const { draft } of drafts) fs.rmSync(draft, { force: true });
    for (const signal of SIGNALS) process.off(signal, abandon);
  };
  const abandon = (signal: NodeJS.Signals): void => {
    tidy();
    process.kill(process.pid, signal);
  };
  const write = async (path: string, content: Content): Promise<void> => {
    const { real, stats } = locate(path);
    // Renaming would replace a device or a pipe instead of writing to it.
    if (stats && !stats.isFile()) return fill(await open(real, "w"), content);
    const draft = join(dirname(real), `.inlier-${randomUUID()}.tmp`);
    drafts.push({ draft, real });
    // Made at once, so that no signal comes between listing it and its being there to remove.
    fs.closeSync(fs.openSync(draft, "wx"));
    return fill(await open(draft, "r+"), content, stats?.mode);
  };

  // Only now: with a listener, a signal must wait for the event loop, and the analysis blocks that.
  for (const signal of SIGNALS) process.on(signal, abandon);
  try {
    for (const [path, content] of outputs) await write(path, content).catch(unlessClosed(path));
    for (const { draft, real } of drafts) attempt("write", real, () => fs.renameSync(draft, real));
  } finally {
    tidy();
  }
}
