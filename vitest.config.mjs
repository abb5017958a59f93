import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need a real editor or real agents, and have commands of their own.
    exclude: ["test/editor/**", "test/agents/**", "**/node_modules/**"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/environment.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
