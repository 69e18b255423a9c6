import { once } from "node:events";
import { ransacRegression } from "inlier";
import { expect, onTestFinished, test } from "vitest";
import { createService } from "../../examples/server/service.js";
import { range, seeded } from "../support/generate.js";
import { columnsOf, endless, plane, testPool } from "./support.js";

async function serve(pool, deadlineMs) {
  const server = createService(pool, deadlineMs).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (body, { path = "/fit", method = "POST" } = {}) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, {
      method,
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
}

const { X, y } = plane(100);

test("the service answers with the local fit", async () => {
  const post = await serve(testPool({ threads: 1 }));
  const expected = ransacRegression(X, y, { seed: 4 }).toJSON();
  expect(await (await post({ X, y, seed: 4 })).json()).toEqual(expected);
});

test("the service names what is wrong with a request, and carries on", async () => {
  const post = await serve(testPool({ threads: 1 }));
  const noise = columnsOf(seeded(1).normalRows(500, 2));
  for (const [status, details, ...request] of [
    [400, { error: /not JSON/ }, "{"],
    [400, { error: /such as/ }, "null"],
    [400, { error: /such as/ }, { X, y, weights: { length: 1e8 } }],
    [400, { error: /treshold/ }, { X, y, treshold: 1 }],
    [400, { error: /missing/, row: 3, column: 1 }, { X: X.with(3, [1, null]), y }],
    [404, { error: /fit/ }, { X, y }, { path: "/" }],
    [405, { error: /POST/ }, undefined, { method: "GET" }],
    [413, { error: /bytes/ }, " ".repeat(2 ** 22)],
    [422, { error: /chance/ }, { X: noise[0], y: noise[1], threshold: 0.001 }],
  ]) {
    const response = await post(...request);
    expect([response.status, await response.json()]).toEqual([
      status,
      { ...details, error: expect.stringMatching(details.error) },
    ]);
  }
  expect((await post({ X, y })).status).toBe(200);
});

test("the service answers 503 while the queue is full, and then recovers", async () => {
  const pool = testPool({ threads: 1, maxQueue: 0 });
  const post = await serve(pool);
  const controller = new AbortController();
  const hog = pool.ransacRegression(...endless({ signal: controller.signal }));
  for (const { status, headers } of await Promise.all(range(5, () => post({ X, y })))) {
    expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
  }
  controller.abort();
  await expect(hog).rejects.toThrow();
  expect((await post({ X, y })).status).toBe(200);
});

test("the service gives up on a fit at its deadline", async () => {
  const post = await serve(testPool({ threads: 1 }), 100);
  const rows = seeded(1).normalRows(1000, 21);
  const [, , options] = endless();
  const job = { X: rows.map((row) => row.slice(1)), y: rows.map(([first]) => first), ...options };
  const response = await post(job);
  expect([response.status, (await response.json()).error]).toEqual([
    503,
    expect.stringMatching(/in time/),
  ]);
});
