// Lints all R, builds the source package, gives it to R CMD check, and tests it as installed outside the checkout.
// The tests of Bioconductor's containers run under Debian's R.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  check,
  installBioconductor,
  installR,
  saveCounts,
  temporaryFolder,
  testInputs,
  trackedFiles,
} from "./lib/languages.mjs";
import { root } from "./lib/programs.mjs";
import { orExit } from "./lib/setup.mjs";

const LINT = `found <- unlist(lapply(commandArgs(TRUE), function(path) print(lintr::lint(path))), FALSE)
quit(status = length(found) > 0)`;
const TEST = `tests <- as.data.frame(testthat::test_dir(commandArgs(TRUE), reporter = "summary", package = "stablek",
  load_package = "installed", stop_on_failure = FALSE))
failed <- tests$failed > 0 | tests$error | tests$skipped
jsonlite::write_json(c(sum(!failed), sum(failed)), "results.json")
quit(status = any(failed))`;

const folder = temporaryFolder();
const env = await orExit(async () => ({ ...installR(folder), ...(await testInputs(folder, "r")) }));

check("Rscript", ["-e", LINT, ...trackedFiles("*.R")], { cwd: root, env });
// An empty repository of packages, so that the check asks no server about the dependencies.
cpSync(join(root, "r/tests/offline"), join(folder, "offline"), { recursive: true });
const offline = {
  ...env,
  R_PROFILE_USER: join(folder, "offline/profile.R"),
  _R_CHECK_FORCE_SUGGESTS_: "false",
};
check("R", ["CMD", "check", "--no-manual", env.STABLEK_ARCHIVE], { cwd: folder, env: offline });
check("grep", ["-Ex", "Status: (OK|[0-9]+ NOTEs?)", "stablek.Rcheck/00check.log"], { cwd: folder });

function runTests(rscript, name, env) {
  rmSync(join(folder, "results.json"), { force: true });
  cpSync(join(root, "r/tests", name), join(folder, "tests", name), { recursive: true });
  check(rscript, ["-e", TEST, join("tests", name)], { cwd: folder, env });
  return JSON.parse(readFileSync(join(folder, "results.json"), "utf8"));
}

const own = runTests("Rscript", "testthat", env);
const debian = await orExit(() => installBioconductor(folder, env.STABLEK_ARCHIVE));
const containers = runTests("/usr/bin/Rscript", "bioconductor", debian);
saveCounts(...own.map((count, at) => count + containers[at]));
