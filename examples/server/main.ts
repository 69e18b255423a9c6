// Starts the fitting service. HOST, PORT, THREADS and MAX_QUEUE configure it.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createPool } from "inlier/pool";
import { createService } from "./service.js";

const { HOST = "127.0.0.1", PORT = 3000, THREADS, MAX_QUEUE = 64 } = process.env;

const pool = createPool({
  threads: THREADS ? Number(THREADS) : undefined,
  maxQueue: Number(MAX_QUEUE),
});
const server = createService(pool).listen(Number(PORT), HOST);
await once(server, "listening");
console.log(`http://${HOST}:${(server.address() as AddressInfo).port}/fit`);

// Requests that have been accepted are answered before the process ends.
process.once("SIGTERM", () => server.close(() => pool.close()));
