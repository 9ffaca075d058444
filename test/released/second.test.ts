// What release 0.2.0 stored still opens whole. The files in v2/ are its output, less the reports, and are never changed.
// Each model is that of `run FILE … --k-max 5 --ensembles 4 --ensemble-size 5`, with these options:
//
//   out-run/   mixed.csv --categorical plan --exclude email
//   counts     counts.csv
//   cohort     cohort-a.csv --method paper
//   regions    regions.arff --categorical region
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { predict, readTable, report } from "../../src/index.ts";
import { root, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";

const v2 = (name) => join(root, "test/released/v2", name);
const text = (name) => readFileSync(v2(name), "utf8");

test.each([
  ["mixed", "out-run/model.json", "mixed.csv"],
  ["counts", "counts.model.json", "counts.csv"],
  ["cohort", "cohort.model.json", "cohort-a.csv"],
  ["regions", "regions.model.json", "regions.arff"],
])(
  "the model of %s predicts the same bytes in the command, and the same values in the library",
  async (name, model, file) => {
    const stored = text(`${name}.predictions.json`);
    expect(succeed(["predict", v2(model), v2(file), "--json"]).stdout).toBe(stored);
    expect(await predict(JSON.parse(text(model)), await readTable(v2(file)))).toEqual(JSON.parse(stored));
  },
);

test("a result makes a report with all its figures", async () => {
  const result = JSON.parse(text("out-run/result.json"));
  const { labels, names, confidence, outliers, clusters, ...figures } = result;
  expect(shownIn(await report(result)).result).toMatchObject(figures);
});
