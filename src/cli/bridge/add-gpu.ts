import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { loadDawn, type ModuleError } from "../../platform/node/dawn.ts";

/** Installs the optional packages that the `package.json` beside this copy of the command lists, there or in `STABLEK_GPU_FOLDER`, and loads them. */
export async function addGpu(): Promise<object> {
  const own = dirname(realpathSync(process.argv[1]));
  const cwd = process.env.STABLEK_GPU_FOLDER || own;
  if (cwd !== own) {
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, "package.json"), readFileSync(join(own, "package.json")));
  }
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
  // npm passes over an optional package that it cannot fetch, and succeeds.
  if (!existsSync(join(cwd, "node_modules/webgpu/package.json"))) {
    throw new Error(
      `npm installed no GPU module in ${cwd}. Check that it can reach its registry, as by "npm view webgpu". ${stderr}`.trim(),
    );
  }
  await loadDawn().catch(({ message, advice }: ModuleError) => {
    throw new Error(`The GPU module was downloaded, but ${message}. ${advice.join(" ")}`);
  });
  return {};
}
