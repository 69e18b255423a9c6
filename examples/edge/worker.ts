// A Cloudflare Worker that scores rows with a saved forest. POST { "rows": [[...], ...] } to it.
import { deserialize, InputError, LimitError } from "inlier";
import savedForest from "./forest.bin";

const MAX_BODY_BYTES = 64 * 1024;

// Loaded once, when the isolate starts.
const forest = deserialize(savedForest, "isolationForest");

const refuse = (status: number, error: string, details?: object): Response =>
  Response.json(
    { error, ...details },
    { status, headers: status === 405 ? { allow: "POST" } : {} },
  );

/** Counts the bytes as they arrive: a body need not declare its length. */
async function readJson(request: Request): Promise<unknown> {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new LimitError(`The body is over ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return new Response(new Blob(chunks)).json();
}

function judge(body: unknown): object {
  const rows = (body as { rows?: unknown } | null)?.rows;
  if (!Array.isArray(rows) || !rows.every(Array.isArray)) {
    throw new InputError('Expected a body such as { "rows": [[1, 2, 3]] }.');
  }
  const { scores, outliers, threshold } = forest.detect(rows);
  const explanations = rows.map((row) => forest.explain(row));
  return { columns: forest.names, threshold, scores: [...scores], outliers, explanations };
}

export default {
  async fetch(request: Request): Promise<Response> {
    if (request.method !== "POST") return refuse(405, "Expected a POST.");
    try {
      return Response.json(judge(await readJson(request)));
    } catch (error) {
      if (error instanceof SyntaxError)
        return refuse(400, `The body is not JSON: ${error.message}`);
      if (error instanceof LimitError) return refuse(413, error.message);
      if (!(error instanceof InputError)) throw error;
      return refuse(400, error.message, { row: error.row, column: error.column });
    }
  },
};
