import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeLabels } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { makeProblem } from "../../src/easiness/problem.ts";
import { flatUntil } from "../../src/easiness/score.ts";
import { GROUPS, Roster, Tally } from "../../src/easiness/tally.ts";
import { validate } from "../../src/easiness/validate.ts";
import { EASINESS } from "../../src/options/table.ts";
import { blobs, exactMeasure, kappa, nearestRow, pairError, toMatrix } from "./oracle.ts";

function problemOf(labels, rows = labels.map((_, row) => [row])) {
  return makeProblem(toMatrix(rows), [encodeLabels(labels).codes], { classifier: "nearest", seed: 0 });
}

const labelPairs = fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { minLength: 2, maxLength: 120, size: "max" });

test("the contingency table gives the errors and kappas that counting rows and pairs gives", () => {
  fc.assert(
    fc.property(labelPairs, (pairs) => {
      const { clusterings, shuffled } = problemOf(pairs.map(([label]) => label));
      const labels = [...clusterings[0].codes];
      const predicted = pairs.map(([, found]) => found % clusterings[0].sizes.length);
      const tally = new Tally(new Roster(clusterings[0], shuffled));
      tally.add(Uint16Array.from(predicted));
      expect(tally.error).toBe(
        labels.filter((label, row) => label !== predicted[row]).length / labels.length,
      );
      expect(tally.pairError).toBe(pairError(labels, predicted));
      expect(tally.kappa()).toBeCloseTo(kappa(labels, predicted), 12);
      const rest = [...shuffled].filter((_, at) => at % GROUPS !== 1);
      expect(tally.kappa(1)).toBeCloseTo(
        kappa(
          rest.map((row) => labels[row]),
          rest.map((row) => predicted[row]),
        ),
        12,
      );
    }),
  );
});

test("the folds are stratified: each has a tenth of every cluster and of all rows, to within one", () => {
  fc.assert(
    fc.property(labelPairs, (pairs) => {
      const [{ codes, folds, sizes }] = problemOf(pairs.map(([label]) => label)).clusterings;
      for (const code of [null, ...sizes.keys()]) {
        const counts = new Array(10).fill(0);
        for (const [row, fold] of folds.entries()) if (code === null || codes[row] === code) counts[fold]++;
        expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      }
    }),
  );
});

test("1-nearest neighbour's figures are those of the definition, with and without missing labels", async () => {
  const { rows, labels: full } = blobs(300, 3, 3, 2);
  const clusters = { full, partial: full.map((label, row) => (row % 5 === 1 ? null : label)) };
  const epsilon = [0.05, 0.2];
  const { clusterings } = await validate(rows, { clusters, classifier: "nearest", epsilon, repeats: 2 });
  const { diameter } = exactMeasure(rows, full);
  const noises = [0, 1].map((repeat) => {
    const streams = [0, 1].map((block) => new Random(0, "easiness noise", 2 * repeat + block));
    return rows.map((values, row) => values.map(() => 2 * streams[row >> 8].uniform() - 1));
  });
  for (const found of clusterings) {
    const labels = clusters[found.name];
    const kept = [...rows.keys()].filter((row) => labels[row] !== null);
    const truth = kept.map((row) => labels[row]);
    const errorOf = (predicted) =>
      predicted.filter((label, at) => label !== truth[at % truth.length]).length / predicted.length;
    const [{ folds }] = problemOf(labels, rows).clusterings;
    const heldOut = kept.map(
      (row) =>
        labels[nearestRow(rows, rows[row], (other) => labels[other] !== null && folds[other] !== folds[row])],
    );
    const curve = epsilon.map((share) => {
      const repeats = noises.map((noise) =>
        kept.map((row) => {
          const moved = rows[row].map((value, at) => value + share * diameter * noise[row][at]);
          return labels[nearestRow(rows, moved, (other) => labels[other] !== null)];
        }),
      );
      const pairs = (pairError(truth, repeats[0]) + pairError(truth, repeats[1])) / 2;
      return {
        epsilon: share,
        error: errorOf(repeats.flat()),
        pairError: pairs,
        kappa: kappa([...truth, ...truth], repeats.flat()),
      };
    });
    expect(found.crossValidationError).toBe(errorOf(heldOut));
    expect(found.curve).toEqual(
      curve.map((point) => ({
        ...point,
        pairError: expect.closeTo(point.pairError, 12),
        kappa: expect.closeTo(point.kappa, 12),
      })),
    );
    expect(found.score).toBeCloseTo((kappa(truth, heldOut) * (curve[0].kappa + curve[1].kappa)) / 2, 12);
  }
});

test("a curve is flat up to the last level before its error first strays by more than delta", () => {
  const epsilon = [0, 0.1, 0.2, 0.3];
  expect(flatUntil(epsilon, [0.1, 0.15, 0.2, 0.1], 0.1, 0.05)).toBe(0.1);
  expect(flatUntil(epsilon, [0.1, 0.1, 0.1, 0.1], 0.1, 0)).toBe(0.3);
  expect(flatUntil([0.2, 0.3], [0.4, 0.5], 0, 0.05)).toBe(0);
});

describe.each(EASINESS.classifier.choices)("under %s", (classifier) => {
  const { rows, labels } = blobs(600, 4, 3, 3);
  const rival = rows.map(([first], row) => (row % 9 ? Number(first > 0) : null));

  test("a clustering's figures do not depend on its rivals or on its clusters' names", async () => {
    const [alone] = (await validate(rows, { clusters: { labels }, classifier })).clusterings;
    const renamed = labels.map((label) => "zyx"[label]);
    const { clusterings } = await validate(rows, { clusters: { rival, labels: renamed }, classifier });
    expect(clusterings.find(({ name }) => name === "labels")).toEqual(alone);
  });

  test("a level's figures do not depend on the rest of the grid, which is put in order", async () => {
    const judge = async (epsilon) =>
      (await validate(rows, { clusters: { labels }, classifier, epsilon })).clusterings[0].curve;
    const long = await judge([0.3, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09, 0.1, 0, 0.1]);
    expect(long).toHaveLength(12);
    expect(await judge([0.3, 0.01])).toEqual([long[1], long[11]]);
  });

  test("two far blobs stay free of errors under slight noise, and not under heavy noise", async () => {
    const apart = blobs(200, 2, 1, 0).rows.map((row, at) => row.map((value) => value + 100 * (at % 2)));
    const clusters = { labels: apart.map((_, row) => row % 2) };
    const { clusterings } = await validate(apart, { clusters, classifier, epsilon: [0.1, 1], delta: 0 });
    expect(clusterings[0]).toMatchObject({ crossValidationError: 0, flatUntil: 0.1, pairFlatUntil: 0.1 });
  });
});
