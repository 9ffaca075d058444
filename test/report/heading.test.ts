import { expect, test } from "vitest";
import { runHeading } from "../../src/report/run/heading.ts";
import { summariseRun } from "../../src/report/summary/summary.ts";

function words({ sizes = [60, 40], doubtful = 0, single = 1, ensembles = 1, method = "auto", ...rest }) {
  const k = sizes.length;
  const labels = sizes.flatMap((size, cluster) => Array(size).fill(cluster));
  const result = {
    k,
    labels,
    confidence: labels.map((_, row) => (row < doubtful ? 0 : 1)),
    clusters: sizes.map((size) => ({ size, confidence: 1, commonest: {}, typicalRows: [] })),
    stability: [{ k, pairwiseIndividual: single, pairwiseEnsemble: ensembles }],
    structure: method === "auto" ? { found: true } : null,
    alternatives: [],
    options: { method, k: null },
    ...rest,
  };
  return runHeading(summariseRun(result)).text.join(" ");
}

const sizes = [40, 30, 30];
const stable = (k, pairwiseEnsemble) => ({ k, pairwiseIndividual: 0.9, pairwiseEnsemble });

test.each([
  [{ single: 0.6, ensembles: 0.95 }, "2 clear clusters"],
  [{ single: 0.95, ensembles: 0.4 }, "2 clear clusters"],
  [{ doubtful: 6 }, "2 fairly clear clusters"],
  [{ single: 0.8, ensembles: 0.8 }, "2 fairly clear clusters"],
  [{ doubtful: 26 }, "2 doubtful clusters"],
  [{ single: 0.6, ensembles: 0.6 }, "2 doubtful clusters"],
  [{ single: null }, "too few runs"],
  [{ sizes: [98, 1, 1], method: "paper" }, "one large one and a few stray rows"],
  [{ sizes: [60, 39, 1] }, "1 of the 3 is only a stray row or two"],
  [{ structure: { found: false } }, "do not rely on them"],
  [{ structure: null }, "too few to tell"],
  [{ method: "paper" }, "was not tested"],
  [{ sizes, stability: [stable(2, 1), stable(3, 0.9)] }, "the coarser k = 2 is perfectly stable."],
])("with %j the answer says: %s", (evidence, expected) => {
  expect(words(evidence)).toContain(expected);
});

test("an unsteady coarser level goes unmentioned", () => {
  const said = words({ sizes, stability: [stable(2, 0.9), stable(3, 1)] });
  expect(said).not.toMatch(/coarser/);
});
