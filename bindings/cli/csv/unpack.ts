// Turns a file into the UTF-8 bytes that the reader works on.
import { describe, InputError } from "../../internal.js";
import { checkSize } from "./records.js";

const BLOCK_BYTES = 1 << 20;
const BYTE_ORDER_MARK = "\ufeff";

function concatenate(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  return bytes;
}

/** All the bytes of a stream, unless they are too many. */
export async function gather(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkSize((size += chunk.length));
    chunks.push(chunk);
  }
  return concatenate(chunks);
}

async function* gunzip(name: string, bytes: Uint8Array<ArrayBuffer>): AsyncIterable<Uint8Array> {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } catch (cause) {
    throw new InputError(`${name} is not gzip, or is cut short.`, { cause });
  }
}

export async function unpack(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return /\.gz$/i.test(name) ? gather(gunzip(name, bytes)) : bytes;
}

/** Recoded text starts with a byte-order mark, so that Excel reads the rows that are written back. */
export function toUtf8(bytes: Uint8Array, encoding = "utf-8"): Uint8Array {
  const decoder = new TextDecoder(encoding, { fatal: true });
  if (decoder.encoding === "utf-8") return bytes;
  const encoder = new TextEncoder();
  const chunks = [encoder.encode(BYTE_ORDER_MARK)];
  try {
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
      const text = decoder.decode(bytes.subarray(at, at + BLOCK_BYTES), { stream: true });
      chunks.push(encoder.encode(text));
    }
    decoder.decode();
  } catch (cause) {
    throw new InputError(`The file is not ${describe(encoding)} text. Check --encoding.`, {
      cause,
    });
  }
  return concatenate(chunks);
}
