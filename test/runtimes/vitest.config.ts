import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    dir: "test/runtimes",
    globalSetup: "test/runtimes/support/install.ts",
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
