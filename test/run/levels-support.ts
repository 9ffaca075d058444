// Tables and results with levels.
import { numberBySize } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { describeLevels, listLevels } from "../../src/run/levels.ts";
import { cluster } from "../../src/run/pipeline.ts";

/** Two far families of three groups each. The groups have 20, 24, … rows, in turn. */
export function families() {
  const random = new Random(2, "families");
  return [0, 1, 2, 3, 4, 5].flatMap((group) =>
    Array.from({ length: 20 + 4 * group }, (_, at) => ({
      name: `row ${group}.${at}`,
      far: random.normal() + (group < 3 ? 0 : 80),
      a: random.normal() + (group % 3 === 1 ? 14 : 0),
      b: random.normal() + (group % 3 === 2 ? 14 : 0),
      site: group < 3 ? "north" : "south",
    })),
  );
}

/**
 * A result whose levels have `ks` clusters, each a multiple of the one before, with the answer at `ks[answer]`. It is a
 * real run with Kmax 8 whose answer is replaced by the true groups. A `background` share of its rows are outliers.
 */
export async function madeUpResult({ ks, answer, rowsEach = 10, background = 0 }) {
  const random = new Random(1, "levels");
  const finest = ks.at(-1);
  const groupAt = (k, group) => Math.floor((group * k) / finest);
  const offsets = ks.map((k, level) =>
    Array.from({ length: k }, () => Array.from({ length: 6 }, () => (random.normal() * 100) / 5 ** level)),
  );
  const groups = Array.from({ length: finest }, (_, group) =>
    new Array(Math.round(rowsEach * (0.5 + random.uniform()))).fill(group),
  ).flat();
  const outliers = [...groups.keys()].filter(
    (row) => groups[row - 2] === groups[row] && random.uniform() < background,
  );
  const isOutlier = new Set(outliers);
  const rows = groups.map((group, row) => ({
    ...Object.fromEntries(
      [..."abcdef"].map((name, at) => [
        name,
        ks.reduce((sum, k, level) => sum + offsets[level][groupAt(k, group)][at], 0) +
          random.normal() * (isOutlier.has(row) ? 50 : 0.5),
      ]),
    ),
    family: `family ${groupAt(ks[0], group)}`,
    age: group + random.uniform(),
    months: -Math.log(random.uniform()) * (1 + groupAt(ks[0], group)),
    died: Number(random.uniform() < 0.7),
  }));
  const options = { describe: ["age"], survival: ["months", "died"], prepare: "none" };
  const run = await cluster(rows, { ...options, kMax: 8, ensembles: 4, ensembleSize: 10, backend: "cpu" });
  const { table } = run.details;
  const answers = ks.map((k) => ({
    ...numberBySize(groups.map((group) => groupAt(k, group))),
    confidence: Float64Array.from(groups, (_, row) => (isOutlier.has(row) ? 0 : row === k ? 0.25 : 1)),
  }));
  const levels = describeLevels(table, answers, { outliers, unit: 1, seed: 0 });
  const { k, labels, confidence, clusters, associations } = levels[answer];
  const { model: _, ...rest } = run;
  const result = {
    ...rest,
    verdict: `${k} clusters.`,
    warnings: [],
    structure: { found: true, evidence: [{ test: "valley", score: 1, threshold: 0.5 }] },
    scores: run.scores.filter((cut) => cut.k !== 3),
    k,
    labels: [...labels],
    confidence: [...confidence],
    clusters,
    associations,
    outliers,
    levels: listLevels(
      table,
      answers.map((each) => each.labels),
      outliers,
    ),
  };
  const markers = clusters.map((each) => each.markers);
  return Object.defineProperty(result, "details", {
    value: { ...run.details, levels, markers, associations },
  });
}
