// The page's end of the worker. A run cannot be interrupted, so cancelling one ends the worker.
import type { Answer, Operations } from "./messages.js";

export interface Asking {
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** A cancelled run has this long to end by itself, which spares reading the file again. */
const GRACE_MS = 200;

let worker: Worker | undefined;
let previous: Promise<unknown> = Promise.resolve();

function send<T>(message: unknown, { signal, onProgress }: Asking): Promise<T> {
  signal?.throwIfAborted();
  const mine = (worker ??= new Worker("worker.js", { type: "module" }));
  const { port1, port2 } = new MessageChannel();
  let timer: number | undefined;
  let cancel = (): void => undefined;
  return new Promise<T>((resolve, reject) => {
    const stop = (reason: unknown): void => {
      mine.terminate();
      worker = undefined;
      reject(reason);
    };
    cancel = () => (timer = window.setTimeout(stop, GRACE_MS, signal?.reason));
    signal?.addEventListener("abort", cancel);
    mine.onerror = (event) => {
      event.preventDefault();
      stop(new Error("The page's worker failed to load or run. Check the connection, and reload."));
    };
    port1.onmessage = ({ data }: MessageEvent<Answer<T>>) => {
      if ("value" in data) resolve(data.value);
      else if ("error" in data) reject(new Error(data.error));
      else if (!signal?.aborted) onProgress?.(data.progress);
    };
    mine.postMessage(message, [port2]);
  }).finally(() => {
    signal?.removeEventListener("abort", cancel);
    clearTimeout(timer);
    port1.close();
  });
}

/** Requests are served one at a time. One that is cancelled never gives a value. */
export async function ask<Name extends keyof Operations>(
  name: Name,
  inputs: Parameters<Operations[Name]>,
  asking: Asking = {},
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  type Value = Awaited<ReturnType<Operations[Name]>>;
  const answered = previous.then(() => send<Value>([name, inputs], asking));
  previous = answered.catch(() => undefined);
  const value = await answered;
  asking.signal?.throwIfAborted();
  return value;
}
