// A bounded load on examples/server, which this script starts on loopback. Every answer is checked.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { quantile, ransacRegression } from "inlier";
import { draws } from "./support/draws.js";
import { markdownTable } from "./support/table.js";

const REQUESTS = 20_000;
const WARM_UP_REQUESTS = 5000;
const DISTINCT_JOBS = 500;
const ROWS = 200;
const MAX_QUEUE = 64;
const CLIENT_COUNTS = [16, 256];
const RUN_LIMIT_MS = 60_000;

const jobs = Array.from({ length: DISTINCT_JOBS }, (_, seed) => {
  const { uniform, normal } = draws(seed);
  const X = Array.from({ length: ROWS }, () => uniform(0, 10));
  const y = X.map((x, i) => 2 * x + normal(0.3) + (i % 4 ? 0 : uniform(5, 50)));
  return { body: JSON.stringify({ X, y }), answer: JSON.stringify(ransacRegression(X, y)) };
});

async function post(url: string, agent: Agent, body: string): Promise<[number?, string?]> {
  const sent = request(url, { method: "POST", agent }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return [response.statusCode, await text(response)];
}

/** Each client sends its next request as soon as it has the answer to the last. */
async function load(url: string, clients: number, count: number): Promise<Record<string, number>> {
  const agent = new Agent({ keepAlive: true });
  const latencies: number[] = [];
  let [sent, refused, wrong] = [0, 0, 0];
  const start = performance.now();
  async function client(): Promise<void> {
    while (sent < count) {
      const { body, answer } = jobs[sent++ % jobs.length];
      const asked = performance.now();
      const [status, received] = await post(url, agent, body).catch(() => []);
      if (status === 200 && received === answer) latencies.push(performance.now() - asked);
      else if (status === 503) refused++;
      else if (status) wrong++;
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const seconds = (performance.now() - start) / 1000;
  agent.destroy();
  return {
    Clients: clients,
    "Fits a second": Math.round(latencies.length / seconds),
    "Median, ms": Number(quantile(latencies, 0.5).toFixed(1)),
    "p99, ms": Number(quantile(latencies, 0.99).toFixed(1)),
    "503s": refused,
    Wrong: wrong,
    Lost: count - latencies.length - refused - wrong,
  };
}

// If the time runs out, the server ends and the remaining requests count as lost.
const server = spawn(process.execPath, ["--import", "tsx", "examples/server/main.ts"], {
  env: { ...process.env, HOST: "127.0.0.1", PORT: "0", MAX_QUEUE: String(MAX_QUEUE) },
  stdio: ["ignore", "pipe", "inherit"],
  timeout: RUN_LIMIT_MS,
  killSignal: "SIGKILL",
});
try {
  const url = String(await once(server.stdout, "data")).trim();
  await load(url, CLIENT_COUNTS[0], WARM_UP_REQUESTS);
  const rows = [];
  for (const clients of CLIENT_COUNTS) rows.push(await load(url, clients, REQUESTS));
  console.log(markdownTable(rows));
  if (rows.some(({ Wrong, Lost }) => Wrong + Lost > 0)) process.exitCode = 1;
} finally {
  server.kill();
}
