import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { helpOf, omit } from "../../src/options/sets.ts";
import { CLUSTER, EASINESS, EXECUTION, GENERATE, GRID, PREDICT, TABLE } from "../../src/options/table.ts";
import { root, scratch } from "../support/command.ts";

const OPTION_TYPES = {
  ClusterOptions: CLUSTER,
  GenerateOptions: GENERATE,
  PredictOptions: PREDICT,
  StudyOptions: EXECUTION,
  SweepOptions: GRID,
  TableOptions: TABLE,
  // This type declares `clusters` again, as required.
  ValidateOptions: omit(EASINESS, "clusters"),
};

test("the API reference builds without warnings, with every function's example and the options' help", async () => {
  const out = scratch();
  const built = spawnSync(process.execPath, [join(root, "scripts/api-docs.mjs"), out], { encoding: "utf8" });
  expect(built.status, built.stdout + built.stderr).toBe(0);
  const page = (path) => parseHTML(readFileSync(join(out, `${path}.html`), "utf8")).document;

  const { InputError, ...functions } = await import(join(root, "dist/index.js"));
  for (const name of Object.keys(functions))
    expect(page(`functions/${name}`).querySelector(".tsd-tag-example code").textContent).toContain(
      `${name}(`,
    );

  for (const [type, set] of Object.entries(OPTION_TYPES)) {
    const document = page(`interfaces/${type}`);
    for (const [name, entry] of Object.entries(set)) {
      const section = document.getElementById(name.toLowerCase()).closest("section");
      expect(section.textContent, `${type}.${name}`).toContain(helpOf(entry));
    }
  }
  expect(page("interfaces/Parts.Stability").body.textContent).toContain("pairwiseEnsemble");
});
