// What the test scripts of the Python and R packages share.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { cachePath } from "../../bench/lib/cache.mjs";
import { condaInstall, findLavapipe } from "../../bench/lib/peers.mjs";
import { aptInstall, quietly, root } from "./programs.mjs";

const TOOLS = {
  python: `python=3.12 pip setuptools numpy pandas scikit-learn scipy tqdm anndata scanpy pyarrow psutil pytest ruff mypy
    pandas-stubs scipy-stubs types-tqdm`,
  r: "r-base r-jsonlite r-processx r-matrix r-survival r-testthat r-lintr r-codetools",
};

/** The environment variables that put a language's tools first on PATH, once they are installed from conda-forge. */
export function toolsOf(language) {
  const name = `test-${language}`;
  const stamp = cachePath(name, "packages.txt");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== TOOLS[language]) {
    condaInstall(name, TOOLS[language].split(/\s+/));
    writeFileSync(stamp, TOOLS[language]);
  }
  return { ...process.env, PATH: cachePath(name, "bin") + delimiter + process.env.PATH };
}

/** A folder outside the checkout, removed when this process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "stablek-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Builds the wheel into `folder`/wheels and installs it in `folder`/site. Gives the variables that find it. */
export function installPython(folder) {
  const env = toolsOf("python");
  const pip = (...args) => quietly("python", ["-m", "pip", ...args, "--no-deps", "--no-index"], { env });
  rmSync(join(root, "python/build"), { recursive: true, force: true });
  pip("wheel", join(root, "python"), "--no-build-isolation", "--wheel-dir", join(folder, "wheels"));
  pip("install", "stablek", "--find-links", join(folder, "wheels"), "--target", join(folder, "site"));
  return { ...env, PYTHONPATH: join(folder, "site") };
}

/** Builds the source package into `folder` and installs it in `folder`/library. Gives the variables that find it. */
export function installR(folder) {
  const env = { ...toolsOf("r"), R_LIBS: join(folder, "library"), LANG: "C.UTF-8" };
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const archive = `stablek_${version}.tar.gz`;
  mkdirSync(env.R_LIBS);
  quietly(process.execPath, [join(root, "scripts/bindings.mjs"), "r"]);
  quietly("R", ["CMD", "build", join(root, "r")], { cwd: folder, env });
  quietly("R", ["CMD", "INSTALL", archive], { cwd: folder, env });
  return { ...env, STABLEK_ARCHIVE: archive };
}

const BIOCONDUCTOR =
  "r-bioc-singlecellexperiment r-bioc-biobase r-cran-jsonlite r-cran-processx r-cran-survival r-cran-testthat";

/** Installs the source package that `installR` built for Debian's R, which has Bioconductor as conda-forge's has not. */
export function installBioconductor(folder, archive) {
  const packages = BIOCONDUCTOR.split(" ");
  const { stdout } = spawnSync("dpkg-query", ["--status", ...packages], { encoding: "utf8" });
  if (stdout?.match(/^Status: .* ok installed$/gm)?.length !== packages.length) aptInstall(...packages);
  const env = { ...process.env, R_LIBS: join(folder, "bioconductor"), LANG: "C.UTF-8" };
  mkdirSync(env.R_LIBS);
  quietly("/usr/bin/R", ["CMD", "INSTALL", archive], { cwd: folder, env });
  return env;
}

/** The variables that tell the tests where to find the checkout, an adapter, and the manual's examples with their inputs. */
export async function testInputs(folder, language) {
  const { load } = await import("./load.mjs");
  const { fillWithInputs } = await load("test/docs/inputs.ts");
  const { blocksOf, PAGES } = await load("test/docs/pages.ts");
  const examples = join(folder, "examples");
  mkdirSync(examples);
  fillWithInputs(examples);
  quietly(process.execPath, [join(root, "examples/tables.mjs"), examples]);
  for (const page of PAGES) {
    const code = blocksOf(page).flatMap((block) => (block.language === language ? [block.code] : []));
    if (code.length > 0)
      writeFileSync(join(examples, `${page.replace(/\W/g, "-")}.example`), code.join("\n"));
  }
  return {
    ...findLavapipe({ install: true }),
    STABLEK_CHECKOUT: root,
    STABLEK_EXAMPLES: examples,
    MPLBACKEND: "Agg",
  };
}

export function trackedFiles(pattern) {
  const args = ["ls-files", "--cached", "--others", "--exclude-standard", pattern];
  return spawnSync("git", args, { cwd: root, encoding: "utf8" }).stdout.trim().split("\n");
}

/** Runs a check in full view. If it fails, so will this process, after its other checks. */
export function check(program, args, options) {
  if (spawnSync(program, args, { stdio: "inherit", ...options }).status === 0) return;
  console.error(`Failed: ${program} ${args.join(" ")}`);
  process.exitCode = 1;
}

/** With `--outputFile`, writes the counts as vitest would. */
export function saveCounts(numPassedTests, numFailedTests) {
  const { outputFile } = parseArgs({ options: { outputFile: { type: "string" } }, strict: false }).values;
  if (!outputFile) return;
  mkdirSync(dirname(outputFile), { recursive: true });
  writeFileSync(outputFile, JSON.stringify({ numPassedTests, numFailedTests, testResults: [] }));
}
