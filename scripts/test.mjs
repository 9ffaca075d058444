// `npm test`: sets the project up, then runs vitest with the arguments given.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ensureChromium, ensureFirefox } from "./lib/browsers.mjs";
import { ensureVulkanLoader, root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

await orExit(() => {
  ensureChromium();
  ensureFirefox();
  if (process.platform === "linux") ensureVulkanLoader();
  ensureBuilt({ all: true });
});

const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status ?? 1;
