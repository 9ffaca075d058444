// Completes the package in python/ or r/: copies the built command into it, and writes its options and their help from
// the one table of options. All that it writes is ignored by git.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./lib/programs.mjs";
import { ensureBuilt, orExit } from "./lib/setup.mjs";

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

function copyEngine(folder) {
  rmSync(join(root, folder), { recursive: true, force: true });
  for (const name of ["cli.js", "chunks", "THIRD-PARTY-NOTICES.txt"])
    cpSync(join(root, "dist", name), join(root, folder, name), { recursive: true });
  const { type, optionalDependencies } = manifest;
  write(`${folder}/package.json`, JSON.stringify({ private: true, type, optionalDependencies }));
}

const PACKAGES = {
  async python() {
    copyEngine("python/stablek/engine");
    cpSync(join(root, "LICENSE"), join(root, "python/LICENSE"));
    write(
      "python/stablek/_options.py",
      await (await import("./lib/language-options.mjs")).pythonOptions(manifest.version),
    );
  },
  async r() {
    copyEngine("r/inst/engine");
    renameSync(join(root, "r/inst/engine/THIRD-PARTY-NOTICES.txt"), join(root, "r/inst/COPYRIGHTS"));
    write("r/man/stablek_options.Rd", await (await import("./lib/language-options.mjs")).rOptions());
  },
};

await orExit(async () => {
  ensureBuilt({ all: true });
  for (const name of process.argv.slice(2)) await PACKAGES[name]();
});
