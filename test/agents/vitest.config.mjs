import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/agents/*.test.ts"],
    globalSetup: ["test/support/build.ts", "test/agents/install.ts"],
    setupFiles: "test/support/environment.ts",
    // Each agent takes hundreds of megabytes and a core to start.
    fileParallelism: false,
    testTimeout: 240_000,
  },
});
