// An HTTP service that fits on the pool. POST JSON with X, y and any options to /fit.
import { createServer, type IncomingMessage, type Server } from "node:http";
import { InputError, LimitError, NoConsensusError } from "inlier";
import type { Pool } from "inlier/pool";

const MAX_BODY_BYTES = 1024 * 1024;

type Reply = [status: number, body: object, headers?: Record<string, string>];

const busy = (error: string): Reply => [503, { error }, { "retry-after": "1" }];

async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // Leaving the loop must not close the connection: the client is still owed its 413.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new LimitError(`The body is over ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** The library checks the values. It also takes array-likes, whose size the body's would not bound. */
const isPlainList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => Array.isArray(item) || Object(item) !== item);

async function fit(pool: Pool, request: IncomingMessage, deadlineMs: number): Promise<Reply> {
  if (request.url !== "/fit") return [404, { error: "Expected the path /fit." }];
  if (request.method !== "POST") return [405, { error: "Expected a POST." }, { allow: "POST" }];
  const body = await readBody(request);
  // Refusing is cheap only before the body is parsed.
  if (pool.isFull) return busy("The queue is full.");
  const { X, y, ...options } = JSON.parse(body) ?? {};
  if (![X, y, Object.values(options)].every(isPlainList)) {
    throw new InputError('Expected a body such as { "X": [[1], [2]], "y": [3, 5], "seed": 1 }.');
  }
  const signal = AbortSignal.timeout(deadlineMs);
  return [200, await pool.ransacRegression(X, y, { ...options, signal })];
}

function explain(error: unknown): Reply {
  const { name, message, row, column } = error as InputError;
  if (error instanceof SyntaxError) return [400, { error: `The body is not JSON: ${message}` }];
  if (error instanceof InputError) return [400, { error: message, row, column }];
  if (error instanceof LimitError) return [413, { error: message }];
  if (error instanceof NoConsensusError) return [422, { error: message }];
  if (name === "TimeoutError") return busy("The fit did not finish in time.");
  console.error(error);
  return [500, { error: "The fit failed." }];
}

/** A fit that has not finished `deadlineMs` after it was queued is cancelled. */
export function createService(pool: Pool, deadlineMs = 10_000): Server {
  return createServer(async (request, response) => {
    const [status, body, headers] = await fit(pool, request, deadlineMs).catch(explain);
    // Whatever is left of the request is discarded as it arrives.
    request.resume();
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(body));
  });
}
