import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/editor/**/*.test.ts"],
    globalSetup: "test/editor/rig/setup.ts",
    setupFiles: "test/support/environment.ts",
    // An editor and a browser keep two cores busy.
    fileParallelism: false,
    // Clicks in a live editor race with its redrawing.
    retry: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
