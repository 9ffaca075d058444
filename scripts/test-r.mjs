// Lints all R, builds the source package, gives it to R CMD check, and tests it as installed outside the checkout.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check, installR, saveCounts, temporaryFolder, testInputs, trackedFiles } from "./lib/languages.mjs";
import { root } from "./lib/programs.mjs";
import { orExit } from "./lib/setup.mjs";

const LINT = `found <- unlist(lapply(commandArgs(TRUE), function(path) print(lintr::lint(path))), FALSE)
quit(status = length(found) > 0)`;
const TEST = `tests <- as.data.frame(testthat::test_dir("tests", reporter = "summary", package = "stablek",
  load_package = "installed", stop_on_failure = FALSE))
failed <- tests$failed > 0 | tests$error | tests$skipped
jsonlite::write_json(c(sum(!failed), sum(failed)), "results.json")
quit(status = any(failed))`;

const folder = temporaryFolder();
const env = await orExit(async () => ({ ...installR(folder), ...(await testInputs(folder, "r")) }));

check("Rscript", ["-e", LINT, ...trackedFiles("*.R")], { cwd: root, env });
// An empty repository of packages, so that the check asks no server about the dependencies.
cpSync(join(root, "r/tests/offline"), join(folder, "offline"), { recursive: true });
const offline = { ...env, R_PROFILE_USER: join(folder, "offline/profile.R") };
check("R", ["CMD", "check", "--no-manual", env.STABLEK_ARCHIVE], { cwd: folder, env: offline });
check("grep", ["-Ex", "Status: (OK|[0-9]+ NOTEs?)", "stablek.Rcheck/00check.log"], { cwd: folder });

cpSync(join(root, "r/tests/testthat"), join(folder, "tests"), { recursive: true });
check("Rscript", ["-e", TEST], { cwd: folder, env });
saveCounts(...JSON.parse(readFileSync(join(folder, "results.json"), "utf8")));
