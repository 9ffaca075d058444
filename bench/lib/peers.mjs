// Finds the programs that the benchmarks compare with, and installs them on request, outside the project.
// Each function gives null for a peer that is absent, unless `install` is set.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  aptInstall,
  ensureVulkanLoader,
  findProgram,
  npm,
  quietly,
  root,
} from "../../scripts/lib/programs.mjs";
import { cachePath } from "./cache.mjs";

/** The conda-forge package that holds each Python module, where the names differ. */
const CONDA_NAMES = { sklearn: "scikit-learn", torch: "pytorch", igraph: "python-igraph" };

function succeeds(program, args) {
  try {
    quietly(program, args);
    return true;
  } catch {
    return false;
  }
}

/** Installs conda-forge packages into the cache's folder `name`, and returns that folder. */
export function condaInstall(name, packages) {
  const conda = findProgram("micromamba", "mamba", "conda");
  if (!conda) throw new Error(`Installing ${packages.join(", ")} needs micromamba, mamba or conda on PATH.`);
  console.error(`Installing ${packages.join(", ")} from conda-forge…`);
  const prefix = cachePath(name);
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  quietly(conda, [verb, "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
  return prefix;
}

/** A Python that has all `modules`: `STABLEK_PYTHON`, the cache's folder `name`, or the one on PATH. */
export function findPython(modules, { install = false, name = "python" } = {}) {
  const cached = cachePath(name, process.platform === "win32" ? "python.exe" : "bin/python");
  const check = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))`;
  const found = [process.env.STABLEK_PYTHON, cached, findProgram("python3", "python")].find(
    (python) => python && succeeds(python, ["-c", check, ...modules]),
  );
  if (found || !install) return found ?? null;
  condaInstall(name, ["python", ...modules.map((module) => CONDA_NAMES[module] ?? module)]);
  return cached;
}

/** An Rscript that has ConsensusClusterPlus. */
export function findRscript({ install = false } = {}) {
  const check = ["-e", 'quit(status = system.file(package = "ConsensusClusterPlus") == "")'];
  if (succeeds("Rscript", check)) return "Rscript";
  if (!install) return null;
  aptInstall("r-bioc-consensusclusterplus");
  return "Rscript";
}

/** The folder of an npm package at the given version, installed in the cache without running its scripts. */
export function findNpmPackage(name, version, { install = false } = {}) {
  const prefix = cachePath("npm", `${name}-${version}`);
  const folder = join(prefix, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (!install) return null;
  console.error(`Installing ${name} from npm…`);
  mkdirSync(prefix, { recursive: true });
  writeFileSync(join(prefix, "package.json"), "{}");
  npm(["install", "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`], { cwd: prefix });
  return folder;
}

/** The environment variables that make Dawn use lavapipe, Mesa's software Vulkan driver. Linux only. */
export function findLavapipe({ install = false } = {}) {
  if (process.platform !== "linux") return null;
  if (install) ensureVulkanLoader();
  const drivers = cachePath("lavapipe", "share/vulkan/icd.d");
  if (!existsSync(drivers)) {
    if (!install) return null;
    condaInstall("lavapipe", ["mesa-lavapipe"]);
  }
  return { VK_ICD_FILENAMES: join(drivers, readdirSync(drivers)[0]) };
}

/** conda-forge's Deno, which is installed if it is missing. */
export function findDeno() {
  const deno = cachePath("deno", "bin/deno");
  if (!existsSync(deno)) condaInstall("deno", ["deno"]);
  return deno;
}

/** The folder of this project's release at `commit`, built from the repository's own history. */
export function findRelease(commit, { install = false } = {}) {
  const folder = cachePath(`release-${commit}`);
  if (existsSync(join(folder, "dist/cli.js"))) return folder;
  if (!install) return null;
  console.error(`Building ${commit}…`);
  mkdirSync(folder, { recursive: true });
  quietly("git", ["archive", "--output", `${folder}.tar`, commit], { cwd: root });
  quietly("tar", ["-xf", `${folder}.tar`, "-C", folder]);
  quietly(process.execPath, ["scripts/start.mjs", "--help"], { cwd: folder });
  return folder;
}
