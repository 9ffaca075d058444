// Runs test/slurm against a private Slurm, which it installs, starts and stops. Arguments go to vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startCluster } from "../test/slurm/cluster.mjs";
import { ensureChromium } from "./lib/browsers.mjs";
import { ensureVulkanLoader, root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

await orExit(() => {
  ensureChromium();
  ensureVulkanLoader();
  ensureBuilt();
});
const cluster = await orExit(startCluster);
try {
  const env = { ...cluster.env, STABLEK_SUITE: "slurm" };
  const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", ...process.argv.slice(2)];
  const vitest = spawn(process.execPath, args, { cwd: root, env, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => vitest.kill(signal));
  const [status] = await once(vitest, "exit");
  process.exitCode = status ?? 1;
} finally {
  await cluster.stop();
}
