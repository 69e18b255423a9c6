import { getEventListeners, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { InlierError, LimitError, madOutliers } from "inlier";
import { expect, test } from "vitest";
import { range } from "../support/generate.js";
import { endless, plane, runProgram, testPool } from "./support.js";

const { X, y } = plane(50);
const expected = madOutliers(y);
const expectWorking = async (pool) => expect(await pool.madOutliers(y)).toEqual(expected);
const nextThread = async () => (await once(process, "worker"))[0];

test.each([0, 3])("with maxQueue %i, one call too many is a LimitError", async (maxQueue) => {
  const pool = testPool({ threads: 2, maxQueue });
  const accepted = range(2 + maxQueue, () => pool.madOutliers(y));
  expect(pool.isFull).toBe(true);
  await expect(pool.madOutliers(y)).rejects.toThrow(LimitError);
  expect(await Promise.all(accepted)).toEqual(accepted.map(() => expected));
  expect(pool.isFull).toBe(false);
  await expectWorking(pool);
});

test("a batch and a detect each take one place in the queue", async () => {
  const pool = testPool({ threads: 1, maxQueue: 0 });
  const outcomes = await pool.batch(
    "madOutliers",
    range(500, () => [y]),
  );
  expect(outcomes.every(({ status }) => status === "fulfilled")).toBe(true);
  expect((await pool.detect(expected, range(50_000))).scores).toHaveLength(50_000);
});

test("a call does not wait for the whole of an earlier batch", async () => {
  const pool = testPool({ threads: 1 });
  const batch = pool.batch(
    "madOutliers",
    range(500, () => [y]),
  );
  expect(await Promise.race([batch, pool.madOutliers(y)])).toEqual(expected);
});

test("a signal cancels a call before it is made, while it waits, and while it runs", async () => {
  const pool = testPool({ threads: 1 });
  const reason = new Error("No longer wanted");
  await expect(pool.madOutliers(y, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);

  await expectWorking(pool);
  const [first, second] = range(2, () => new AbortController());
  const running = pool.ransacRegression(...endless({ signal: first.signal }));
  const waiting = pool.ransacRegression(...endless({ signal: second.signal }));
  const bystander = pool.madOutliers(y);
  second.abort(reason);
  await expect(waiting).rejects.toBe(reason);
  await sleep(100);
  first.abort();
  await expect(running).rejects.toMatchObject({ name: "AbortError" });
  expect(await bystander).toEqual(expected);
});

test("a signal cancels the whole of a batch or a detect", async () => {
  const pool = testPool({ threads: 2 });
  const signal = AbortSignal.timeout(100);
  const outcomes = await Promise.allSettled([
    pool.batch(
      "ransacRegression",
      range(6, () => endless()),
      { signal },
    ),
    pool.detect(expected, range(50_000), { signal }),
  ]);
  expect(outcomes.map(({ reason }) => reason)).toEqual([signal.reason, signal.reason]);
  await expectWorking(pool);
});

test("calls that share a signal share one listener, and leave none", async () => {
  const pool = testPool({ threads: 2 });
  const { signal } = new AbortController();
  const calls = range(50, () => pool.linearRegression(X, y, { signal }));
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  await Promise.all(calls);
  expect(getEventListeners(signal, "abort")).toHaveLength(0);
});

test("a dead thread fails its job alone, and is replaced", async () => {
  const pool = testPool({ threads: 1 });
  const thread = await nextThread();
  await expectWorking(pool);
  const calls = Promise.allSettled([pool.ransacRegression(...endless()), pool.madOutliers(y)]);
  await thread.terminate();
  const [doomed, bystander] = await calls;
  expect(doomed.reason).toBeInstanceOf(InlierError);
  expect(doomed.reason.message).toMatch(/thread failed/);
  expect(bystander.value).toEqual(expected);
});

test("in a batch, a dead thread fails only the jobs that it held", async () => {
  const pool = testPool({ threads: 1 });
  const thread = await nextThread();
  const batch = pool.batch("ransacRegression", [endless(), [X, y], [X, y]]);
  await thread.terminate();
  expect((await batch).map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled"]);
});

test("when threads die as they start, calls fail and do not hang", async () => {
  const kill = (thread) => void thread.terminate();
  process.on("worker", kill);
  const pool = testPool({ threads: 1 });
  const outcomes = await Promise.allSettled(range(3, () => pool.madOutliers(y)));
  process.off("worker", kill);
  expect(outcomes.map(({ reason }) => reason.constructor)).toEqual(range(3, () => InlierError));
  await expectWorking(pool);
});

test("close lets accepted calls finish, refuses new ones, and ends the threads", async () => {
  const pool = testPool({ threads: 1 });
  const thread = await nextThread();
  const accepted = range(5, () => pool.madOutliers(y));
  const closed = pool.close();
  await expect(pool.madOutliers(y)).rejects.toThrow(/closed/);
  await closed;
  expect(thread.threadId).toBe(-1);
  expect(await Promise.all(accepted)).toEqual(accepted.map(() => expected));
});

test.each([
  ["never used", "console.log(0)"],
  ["after a call", "pool.madOutliers([1, 2, 3]).then(({ scores }) => console.log(scores[1]))"],
  [
    "after a cancelled call",
    `const controller = new AbortController();
    pool.madOutliers([1, 2, 3], { signal: controller.signal }).catch(() => console.log(0));
    controller.abort();`,
  ],
])("a pool left open lets the process end: %s", async (_, code) => {
  const start = `import { createPool } from "inlier/pool"; const pool = createPool({ threads: 2 });`;
  expect(await runProgram(start + code)).toBe(0);
});
