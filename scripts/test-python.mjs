// Lints all Python, checks the package's types, builds its wheel, and tests it as installed outside the checkout.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check, installPython, saveCounts, temporaryFolder, testInputs } from "./lib/languages.mjs";
import { root } from "./lib/programs.mjs";
import { orExit } from "./lib/setup.mjs";

const folder = temporaryFolder();
const env = await orExit(async () => ({ ...installPython(folder), ...(await testInputs(folder, "python")) }));

check("ruff", ["check", "--no-cache", "."], { cwd: root, env });
const types = ["--cache-dir", join(root, "build/mypy"), "stablek"];
check("mypy", types, { cwd: join(root, "python"), env: { ...env, PYTHONPATH: "" } });

cpSync(join(root, "python/tests"), join(folder, "tests"), { recursive: true });
check("python", ["-m", "pytest", "-q", "--junitxml=results.xml", "tests"], {
  cwd: folder,
  // Without it, scikit-learn skips one of its checks.
  env: { ...env, SCIPY_ARRAY_API: "1" },
});
const results = readFileSync(join(folder, "results.xml"), "utf8");
const count = (name) => Number(new RegExp(` ${name}="(\\d+)"`).exec(results)[1]);
const failed = count("failures") + count("errors") + count("skipped");
saveCounts(count("tests") - failed, failed);
