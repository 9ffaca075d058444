// The second paper's experiments, on the samples of examples/easiness. They need the built library.
import { describe, expect, test } from "vitest";
import { ensemble } from "../../examples/easiness/ensemble-sample.mjs";
import { illustration, judgeIllustration } from "../../examples/easiness/illustration-sample.mjs";
import { Random } from "../../src/core/random.ts";
import { validate } from "../../src/easiness/validate.ts";
import { EASINESS } from "../../src/options/table.ts";
import { blobs } from "./oracle.ts";

const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);
const illustrations = SEEDS.map((seed) => illustration(seed));
const ensembles = await Promise.all(SEEDS.map(ensemble));

test("on the illustration, naive Bayes errs within a standard deviation of scikit-learn's means", async () => {
  const judged = await Promise.all(SEEDS.map((seed) => judgeIllustration(illustrations[seed], { seed })));
  for (const [field, expected] of Object.entries({ heldOut: [12, 52, 367], moved: [19, 56, 367] })) {
    for (const [at, deviation] of [5, 17, 20].entries()) {
      const mean = judged.reduce((sum, one) => sum + one[field][at], 0) / SEEDS.length;
      expect(Math.abs(mean - expected[at])).toBeLessThanOrEqual(deviation);
    }
  }
});

describe.each(EASINESS.classifier.choices)("under %s", (classifier) => {
  async function rankings(samples) {
    const results = await Promise.all(
      samples.map(({ rows, clusters }, seed) => validate(rows, { clusters, classifier, seed })),
    );
    return results.map(({ clusterings }) => clusterings.map(({ name }) => name));
  }

  test("the score ranks M, M′, N in at least 18 samples of 20", async () => {
    expect(
      (await rankings(illustrations)).filter((names) => names.join() === "M,M′,N").length,
    ).toBeGreaterThanOrEqual(18);
  });

  test("the consensus scores above each of its five-cluster inputs in at least 18 samples of 20", async () => {
    // Listed last, the consensus loses a tie.
    const rivals = ensembles.map(({ rows, clusters: { truth: _, consensus, ...inputs } }) => ({
      rows,
      clusters: { ...inputs, consensus },
    }));
    for (const { clusters } of rivals)
      expect(Object.values(clusters).map((labels) => new Set(labels).size)).toEqual([5, 5, 5, 5, 5, 5]);
    expect((await rankings(rivals)).filter(([first]) => first === "consensus").length).toBeGreaterThanOrEqual(
      18,
    );
  });

  test.each([
    [2, 20],
    [8, 5],
  ])(
    "true blobs in %i columns beat shuffled labels, a halved blob and a stray row",
    async (columns, spread) => {
      const { rows, labels } = blobs(500, columns, 5, spread);
      const middle = rows
        .filter((_, row) => labels[row] === 0)
        .map(([first]) => first)
        .sort((a, b) => a - b)[50];
      const furthest = Math.max(...rows.map(([first]) => first));
      const clusters = {
        shuffled: Array.from(new Random(0, "test shuffle").sample(500, 500), (row) => labels[row]),
        halved: labels.map((label, row) => (label === 0 && rows[row][0] < middle ? 5 : label)),
        stray: rows.map(([first]) => first === furthest),
        truth: labels,
      };
      const { clusterings } = await validate(rows, { clusters, classifier });
      expect(clusterings.slice(0, 2).map(({ name }) => name)).toEqual(["truth", "halved"]);
      expect(clusterings[2].score).toBeLessThan(0.05);
    },
  );
});
