// Every `js` block in the docs is a whole program, run against the built package. A line that ends
// in `// => text` must print that text.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";

const pages = readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));

describe.each(["README.md", ...pages.map((name) => join("docs", name))])("%s", (page) => {
  const text = readFileSync(page, "utf8");

  test("has a title, and links only to files that exist", () => {
    expect(text).toMatch(/^# /);
    const links = [...text.replace(/^```[^]*?^```/gm, "").matchAll(/\]\((?!https?:)([^)#]+)/g)];
    const targets = links.map(([, link]) => join(dirname(page), link));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });

  const programs = [...text.matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => code);
  programs.forEach((code, i) => {
    test(`example ${i + 1} runs, and prints what it says`, () => {
      const env = { ...process.env, FORCE_COLOR: "0" };
      const printed = execFileSync(process.execPath, ["--input-type=module"], { input: code, env });
      const squeeze = (output) => String(output).replace(/\s+/g, "");
      const promised = [...code.matchAll(/\/\/ => (.*)/g)].map(([, output]) => output);
      expect(squeeze(printed)).toBe(squeeze(promised.join("")));
    });
  });
});
