import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { delimiter, dirname } from "node:path";

/** Installs the optional packages that the `package.json` beside this copy of the command lists. */
export function addGpu(): object {
  const cwd = dirname(realpathSync(process.argv[1]));
  // npm comes with Node, which need not be on PATH.
  const env = { ...process.env, PATH: dirname(process.execPath) + delimiter + process.env.PATH };
  const args = ["install", "--include=optional", "--no-audit", "--no-fund", "--no-package-lock"];
  const { status, stderr, error } = spawnSync("npm", args, {
    cwd,
    env,
    encoding: "utf8",
    shell: process.platform === "win32",
  });
  if (status !== 0)
    throw new Error(`npm could not install the GPU module in ${cwd}: ${error?.message ?? stderr}`);
  return {};
}
