// Writes to the descriptors that the command was started with, such as standard output.
import * as fs from "node:fs";
import { isatty } from "node:tty";

export type Content = Iterable<string | Uint8Array>;

export const STDOUT = 1;
export const STDERR = 2;

const send = (stream: NodeJS.WriteStream, piece: string | Uint8Array): Promise<void> =>
  new Promise((resolve, reject) =>
    stream.write(piece, (error) => (error ? reject(error) : resolve())),
  );

/** Writes at the descriptor's own position, so that what a shell appends to is kept. */
export async function writeDescriptor(descriptor: number, content: Content): Promise<void> {
  const stats = fs.fstatSync(descriptor);
  // Over a file, Node's streams take a short write for a whole one. Over a pipe, they alone can wait.
  const isStream =
    descriptor <= STDERR && (stats.isFIFO() || stats.isSocket() || isatty(descriptor));
  for (const piece of content) {
    if (isStream) await send(descriptor === STDOUT ? process.stdout : process.stderr, piece);
    else fs.writeFileSync(descriptor, piece);
  }
}
