import { defineConfig } from "vitest/config";

// Each test waits on conditions. The times only end one that hangs.
export default defineConfig({
  test: {
    include: ["tests/web/*.test.ts"],
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000 } },
  },
});
