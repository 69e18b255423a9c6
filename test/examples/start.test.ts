import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the main job prints RANSAC beside least squares, and RANSAC suits the typical flight better", () => {
  const output = execFileSync(process.execPath, ["--import", "tsx", "examples/start.ts"], {
    encoding: "utf8",
    env: { ...process.env, FORCE_COLOR: "0" },
  });
  const row = (name) => output.match(`${name} +│ (\\S+) +│ (\\S+)`).slice(1).map(Number);
  expect(row("outliers")[0]).toBeGreaterThan(1000);
  const [ransac, leastSquares] = row("test median error");
  expect(ransac).toBeLessThan(leastSquares);
});
