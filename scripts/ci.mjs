// Every check, in one run. A failed step does not stop the later ones, and the last line counts the tests.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./lib/programs.mjs";
import { ensureInstalled, orExit } from "./lib/setup.mjs";

const failedSteps = [];
let passed = 0;
let failed = 0;

function step(script, ...args) {
  const { status } = spawnSync("npm", ["run", script, "--", ...args], { cwd: root, stdio: "inherit" });
  if (status !== 0) failedSteps.push(script);
}

function testStep(script) {
  const path = join(root, "build/test-results.json");
  rmSync(path, { force: true });
  step(script, "--reporter=default", "--reporter=json", `--outputFile=${path}`);
  if (!existsSync(path)) return void failedSteps.push(`${script} (no results)`);
  const results = JSON.parse(readFileSync(path, "utf8"));
  // A file that fails to load, or fails in a hook, has no failed test to show for it.
  const brokenFiles = results.testResults.filter(
    (file) => file.status === "failed" && !file.assertionResults.some((test) => test.status === "failed"),
  );
  passed += results.numPassedTests;
  failed += results.numFailedTests + brokenFiles.length;
}

await orExit(ensureInstalled);
step("lint");
step("typecheck");
testStep("test");
testStep("test:slurm");
testStep("test:deno");
testStep("test:python");
testStep("test:r");

if (failedSteps.length > 0) console.log(`Failed: ${failedSteps.join(", ")}`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failedSteps.length > 0 || failed > 0 ? 1 : 0;
