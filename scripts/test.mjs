// `npm test`: sets the project up, then runs vitest with the arguments given.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { aptInstall, ensureVulkanLoader, findChromium, root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

function ensureChromium() {
  try {
    if (!findChromium()) aptInstall("chromium");
  } catch (error) {
    throw new Error(
      `The tests need Chromium, for its pages and its software WebGPU adapter.\n${error.message}\n` +
        "Elsewhere, install Chromium or Chrome. If it is not on PATH, set STABLEK_CHROMIUM to the program.",
    );
  }
}

await orExit(() => {
  ensureChromium();
  if (process.platform === "linux") ensureVulkanLoader();
  ensureBuilt({ all: true });
});

const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status ?? 1;
