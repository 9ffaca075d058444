// Runs test/deno, after installing conda-forge's Deno and lavapipe if they are missing. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findDeno, findLavapipe } from "../bench/lib/peers.mjs";
import { root } from "./lib/programs.mjs";
import { ensureInstalled, orExit } from "./lib/setup.mjs";

const env = await orExit(() => {
  ensureInstalled();
  return {
    ...findLavapipe({ install: true }),
    ...process.env,
    STABLEK_DENO: findDeno(),
    STABLEK_SUITE: "deno",
  };
});
const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, env, stdio: "inherit" }).status ?? 1;
