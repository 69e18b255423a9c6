import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { SHAPES } from "../../dist/internal.js";
import { SAMPLES } from "../../examples/playground/samples.js";
import { seeded } from "../support/generate.js";
import { launchChromium } from "./support/chromium.js";

let server, browser, url, page, faults;

beforeAll(async () => {
  server = spawn(process.execPath, ["--import", "tsx", "examples/playground/serve.ts"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  [url] = /http\S+/.exec(await once(server.stdout, "data"));
  browser = await launchChromium();
});

afterAll(async () => {
  server.kill();
  await browser?.close();
});

const settled = () => page.waitForSelector('#result[aria-busy="false"]');
const text = async (selector) => (await settled(), page.textContent(selector));
const flagged = async () =>
  Number(/Outliers +([\d,]+)/.exec(await text("#report"))[1].replace(",", ""));

beforeEach(async () => {
  page = await browser.newPage();
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on(
    "request",
    (request) => request.url().includes(url.slice(0, -1)) || faults.push(request.url()),
  );
  await page.goto(url);
  await settled();
});

afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});

function drop(content) {
  return page.evaluate((content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "mine.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, content);
}

test("every sample gives a plot and some outliers, from a worker", async () => {
  expect(page.workers().map((worker) => worker.url())).toEqual([`${url}worker.js`]);
  expect(await page.inputValue("#method")).toBe("table");
  expect(await text("#report table")).toMatch(/Tinian.*is usual/);
  for (const { title } of SAMPLES) {
    await page.selectOption("#sample", title);
    expect(await flagged()).toBeGreaterThan(0);
    expect(await text("#plot svg")).not.toBe("");
  }
  expect(await text("#report")).toContain("5 structures");
});

test("every method runs", async () => {
  await page.selectOption("#sample", "Weather in Seattle");
  await settled();
  const methods = await page.$$eval("#method option", (all) => all.map(({ value }) => value));
  expect(methods).toEqual(expect.arrayContaining(["table", "contextual", "mm", "line", "affine"]));
  const isShape = (name) => SHAPES.some(({ model }) => model.name === name);
  for (const method of methods.filter((name) => !isShape(name))) {
    await page.selectOption("#method", method);
    expect(await text("#error"), method).toBe("");
  }
  await page.selectOption("#method", "homography");
  expect(await text("#error")).toMatch(/2 columns.*4/);
  await page.selectOption("#sample", "Lines in clutter");
  await page.selectOption("#method", "circle");
  expect(await text("#report")).toContain("every circle");
});

test("the slider moves the cut, and Reset brings it back", async () => {
  const before = await flagged();
  await page.fill("#slider", "1.5");
  expect(await text("#report")).toContain("score over 1.5\n");
  expect(await flagged()).toBeGreaterThan(before);
  await page.click("#automatic");
  expect(await flagged()).toBe(before);
});

test("a dropped file stays text, and its flagged rows download as they were written", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const rows = Array.from({ length: 20 }, (_, i) => `ok;1,${i % 7}0\r\n`).join("");
  await page.selectOption("#method", "mad");
  await drop(`\ufeffnote;${name}\r\n${rows}"a;b";99,50\r\n`);
  expect(await text("#report")).toContain(`${name} is 99,50`);
  expect(await text("#plot")).toContain(name);
  expect(await page.locator("img").count()).toBe(0);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  expect(download.suggestedFilename()).toBe("mine-flagged.csv");
  expect(
    readFileSync(await download.path(), "utf8").replace(
      /;\d+,\d+;outlier;".*is usual"/,
      ";S;outlier;R",
    ),
  ).toBe(`\ufeffnote;${name};score;verdict;reason\r\n"a;b";99,50;S;outlier;R\r\n`);
});

test("a faulty file gets its message in place of the old result, and an option mends it", async () => {
  const buffer = Buffer.from("v\n1\n2\noops\n3\n4\n");
  await page.setInputFiles("#file", { name: "bad.csv", mimeType: "text/csv", buffer });
  expect(await text("#error")).toMatch(/Line 4: "oops".*set “Word for a missing value” to "oops"/);
  expect(await text("#plot")).toBe("");
  expect(await page.isDisabled("#download")).toBe(true);

  await page.fill("#na", "oops");
  await page.locator("#na").blur();
  expect(await text("#report")).toContain("1 row with missing values: line 4");
});

const table = (names, rows, cell) =>
  `${names}\n${Array.from({ length: rows }, (_, i) => names.map((_, c) => cell(i, c))).join("\n")}\n`;
const noise = (i, c) => Math.sin(i * i + 7 * c * i).toFixed(2);
const choose = (name, content) =>
  page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(content) });
const ticked = () => page.$$eval("#columns :checked", (all) => all.map(({ value }) => value));

async function downloaded() {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFileSync(await download.path(), "utf8");
}

test("a long run shows progress, offers no stale download, and ends when the method changes", async () => {
  expect(await page.isEnabled("#download")).toBe(true);
  await page.selectOption("#method", "lof");
  await settled();
  const [abandoned] = page.workers();
  const names = [..."abcdefghijklmnop"];
  // Independent columns, so that no tree can make the search quick.
  const random = seeded(0);
  await choose(
    "wide.csv",
    table(names, 100_000, (i, c) => (i === 5 && c === 0 ? 77 : random.uniform().toFixed(2))),
  );
  await page.waitForFunction(
    () => /Working… \d+%/.test(document.querySelector("#status").textContent),
    undefined,
    { timeout: 120_000 },
  );
  expect(await page.isDisabled("#download")).toBe(true);

  await Promise.all([abandoned.waitForEvent("close"), page.selectOption("#method", "zscore")]);
  expect(await flagged()).toBe(1);
  expect(await downloaded()).toMatch(/^a,b,.*\n77,.*a is 77.*\n$/);
});

test("a download that a change overtakes is dropped", async () => {
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await page.evaluate(() => {
    document.querySelector("#download").click();
    const sample = document.querySelector("#sample");
    sample.value = "Weather in Seattle";
    sample.dispatchEvent(new Event("change"));
  });
  const count = await flagged();
  expect((await downloaded()).trim().split("\n")).toHaveLength(1 + count);
  expect(names).toEqual(["seattle-weather-flagged.csv"]);
});

test("on a phone, all text is readable and nothing runs off the page", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  const check = async () => {
    expect(await text("#error")).toBe("");
    const { smallest, widest } = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      const sizeOf = (node) => {
        const { a, b } = node.getScreenCTM();
        return Math.hypot(a, b) * parseFloat(getComputedStyle(node).fontSize);
      };
      const edges = all("body *:not(svg *)").map(
        (node) =>
          node.getBoundingClientRect().left + (node.matches("select") ? 0 : node.scrollWidth),
      );
      return { smallest: Math.min(...all("svg text").map(sizeOf)), widest: Math.max(...edges) };
    });
    expect(smallest).toBeGreaterThanOrEqual(10);
    expect(smallest).toBeLessThan(20);
    expect(widest).toBeLessThanOrEqual(390);
  };
  for (const { title } of SAMPLES) {
    await page.selectOption("#sample", title);
    await check();
  }
  const names = [..."abc"].map((letter) => `${letter}_${"long".repeat(25)}`);
  await page.selectOption("#method", "forest");
  await choose(
    "long.csv",
    table(names, 200, (i, c) => (i === 5 ? 77 : noise(i, c))),
  );
  for (const method of ["forest", "ransac"]) {
    await page.selectOption("#method", method);
    await check();
  }
});

test.each([
  ['{"rows": [1, 2]}', "This is not a table"],
  ["Dear all,\nthe figures are late, as ever, and I am sorry.\n", "This is not a table"],
  ["a;b\nx;1,234\ny;5,678\n", "Set “Decimal mark” to “Point”"],
  ["2019,2020\n5,6\n7,8\n", "Set “Line of names” to 1"],
  ["v\n1\n2\n9\n", "Set “Method” to “Median absolute deviation”"],
  [Buffer.from("größe\n1\n", "latin1"), "set “Encoding” to “Western Windows”"],
])("%j gets a message in the page's terms", async (content, message) => {
  await page.selectOption("#method", "zscore");
  await choose("mine.csv", content);
  expect(await text("#error")).toContain(message);
  expect(await text("#error")).not.toContain("--");
});

test.each([
  ["seattle-weather.csv", "sample seattle-weather.csv failed to load"],
  ["worker.js", "worker failed to load"],
])("if %s fails to load, the page says so", async (file, message) => {
  await page.context().route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await settled();
  await page.selectOption("#sample", "Weather in Seattle");
  expect(await text("#error")).toContain(message);
  faults = faults.filter((fault) => !fault.includes("404"));
});

test("a file that is edited and chosen again is read again", async () => {
  const folder = mkdtempSync(join(tmpdir(), "inlier-playground-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "mine.csv");
  for (const rows of [30, 40]) {
    writeFileSync(path, table(["v"], rows, noise));
    await page.setInputFiles("#file", path);
    expect(await text("#report")).toContain(`Read ${rows} rows`);
    // A browser reports no change if the input still holds the same file.
    expect(await page.inputValue("#file")).toBe("");
  }
});

test("a run that ends leaves alone a threshold that is being typed", async () => {
  await page.fill("#threshold", "7");
  await page.evaluate(() => document.querySelector("#method").dispatchEvent(new Event("change")));
  await settled();
  await page.keyboard.press("Enter");
  expect(await text("#report")).toContain("score over 7\n");
});

test("a reading option keeps the other choices, even through a reading that fails", async () => {
  await page.selectOption("#method", "mm");
  await choose("mine.csv", table([..."abcd"], 60, noise));
  await settled();
  await page.selectOption("#target", "a");
  await settled();
  await page.uncheck('#columns input[value="c"]');
  await page.fill("#threshold", "0.9");
  await page.click("summary");
  for (const line of ["500", "1"]) {
    await page.fill("#header", line);
    await page.locator("#header").blur();
    await settled();
  }
  expect(await text("#report")).toMatch(/Target a\nUsed b, d\n[^]*over 0.9 from/);
  expect([await page.inputValue("#target"), await ticked()]).toEqual(["a", ["b", "d"]]);
});

test("a label is no coordinate", async () => {
  await page.selectOption("#method", "line");
  await choose(
    "star.csv",
    table(["x", "y", "label"], 80, (i, c) => [i, 2 * i + noise(i, 0) / 9, i % 5][c]),
  );
  expect(await text("#report")).toContain("label (not a coordinate)");
  expect(await ticked()).toEqual(["x", "y"]);
});

test.each([
  [1e-5, /^0\.0000\d{1,3}$/, "1e-7"],
  [1e6, /^\d{3}0000$/, "10000"],
])("the threshold's digits and step suit values near %d", async (scale, shown, step) => {
  await page.selectOption("#method", "mm");
  await choose(
    "mine.csv",
    table(["x", "y"], 200, (i, c) => (c ? scale * noise(i, c) : i)),
  );
  await settled();
  expect(await page.inputValue("#threshold")).toMatch(shown);
  expect(await page.getAttribute("#threshold", "step")).toBe(step);
});

test("the series sample lists its incidents by date", async () => {
  await page.selectOption("#sample", SAMPLES.find(({ method }) => method === "contextual").title);
  expect(await text("#report tbody td")).toMatch(/^20\d\d-\d\d-\d\d/);
  expect(await text("#plot")).toContain("incident");
});
