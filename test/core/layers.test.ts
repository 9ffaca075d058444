import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root, scratch } from "../support/command.ts";

/** What the linter says of a project in which `from` imports `to`. */
function lint(from, to) {
  const folder = scratch();
  cpSync(join(root, ".dependency-cruiser.mjs"), join(folder, ".dependency-cruiser.mjs"));
  for (const [file, text] of [
    [from, `import "../${to}";`],
    [to, "export {};"],
  ]) {
    mkdirSync(dirname(join(folder, "src", file)), { recursive: true });
    writeFileSync(join(folder, "src", file), text);
  }
  return spawnSync(join(root, "node_modules/.bin/depcruise"), ["src"], { cwd: folder, encoding: "utf8" });
}

test("the linter lets imports run down the layers, and no other way", () => {
  expect(lint("consensus/a.ts", "backend/b.ts").status).toBe(0);
  const upward = lint("backend/a.ts", "consensus/b.ts");
  expect(upward.stdout).toContain("backend-imports-downwards");
  expect(upward.status).not.toBe(0);
  expect(lint("unlisted/a.ts", "core/b.ts").stdout).toContain("every-folder-has-a-layer");
});
