import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = join(root, "dist/cli.js");

/** Runs the built command and returns its `status`, `stdout` and `stderr`. */
export function stablek(args, options = {}) {
  return spawnSync(process.execPath, [bin, ...args], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

/** As `stablek`, and expects it to exit with 0. */
export function succeed(args, options) {
  const ended = stablek(args, options);
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

/** An empty folder that is removed when the calling test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "stablek-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
