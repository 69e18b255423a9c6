import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { dir: "test/deployment", testTimeout: 120_000, hookTimeout: 120_000 },
});
