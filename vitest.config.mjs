import { defineConfig } from "vitest/config";
import { embed } from "./scripts/plugins.mjs";

// These suites need more than `npm test` sets up. Each has a command of its own, which names it in STABLEK_SUITE.
const APART = ["test/slurm/**", "test/deno/**"];
const suite = process.env.STABLEK_SUITE;

export default defineConfig({
  plugins: embed("node"),
  test: {
    include: [`${suite ? `test/${suite}` : "test"}/**/*.test.{ts,mjs}`],
    exclude: suite ? [] : APART,
    setupFiles: ["test/support/setup.ts"],
    pool: "forks",
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
