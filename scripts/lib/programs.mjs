// Finds and runs other programs. It needs no installed package.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { machine } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** The full path of the first of `names` that is on PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(existsSync);
}

/** `STABLEK_CHROMIUM`, or Chromium or Chrome from PATH or from where macOS and Windows install them. */
export function findChromium() {
  return (
    process.env.STABLEK_CHROMIUM ||
    findProgram("chromium", "chromium-browser", "google-chrome", "chrome") ||
    [
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      join(process.env.ProgramFiles ?? "C:\\Program Files", "Google/Chrome/Application/chrome.exe"),
    ].find(existsSync)
  );
}

/** `STABLEK_FIREFOX`, or Firefox from PATH or from where macOS and Windows install it. */
export function findFirefox() {
  return (
    process.env.STABLEK_FIREFOX ||
    findProgram("firefox-esr", "firefox") ||
    [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      join(process.env.ProgramFiles ?? "C:\\Program Files", "Mozilla Firefox/firefox.exe"),
    ].find(existsSync)
  );
}

/** Runs a program to its end and returns its standard output. Its other output shows only if it fails. */
export function quietly(program, args, options = {}) {
  const done = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (done.status === 0) return done.stdout;
  const output = done.error?.message ?? `${done.stdout}${done.stderr}`.trim();
  throw new Error(`${[program, ...args].join(" ")} failed:\n${output}`);
}

/** Runs npm quietly. On Windows npm is a batch file, so the script that started this one is preferred. */
export function npm(args, options = {}) {
  const script = process.env.npm_execpath;
  if (script?.endsWith("npm-cli.js")) return quietly(process.execPath, [script, ...args], options);
  return quietly("npm", args, { shell: process.platform === "win32", ...options });
}

/** Installs Debian packages where this user may, and otherwise throws with the command to run. */
export function aptInstall(...packages) {
  const install = ["install", "-y", "--no-install-recommends", ...packages];
  if (!findProgram("apt-get") || process.getuid?.() !== 0) {
    throw new Error(`On Debian, install it with: sudo apt-get ${install.join(" ")}`);
  }
  console.error(`Installing ${packages.join(", ")} with apt-get…`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  quietly("apt-get", ["update"], { env });
  quietly("apt-get", install, { env });
}

/** The path of Linux's Vulkan loader, installed if it is missing. Dawn sees no driver without it. */
export function ensureVulkanLoader() {
  const chosen = (process.env.LD_LIBRARY_PATH ?? "").split(delimiter).filter(Boolean);
  const folders = [...chosen, `/usr/lib/${machine()}-linux-gnu`, "/usr/lib64", "/usr/lib"];
  const find = () => folders.map((folder) => join(folder, "libvulkan.so.1")).find(existsSync);
  try {
    if (!find()) aptInstall("libvulkan1");
  } catch (error) {
    throw new Error(`WebGPU in Node needs the Vulkan loader, libvulkan.so.1.\n${error.message}`);
  }
  return find();
}
