import fc from "fast-check";
import { expect, test } from "vitest";
import { ConsensusMeter } from "../../src/backend/cpu/consensus-meter.ts";
import { Cpu, cpuPool } from "../../src/backend/cpu/cpu.ts";
import { condition, findConditioning } from "../../src/core/condition.ts";
import { Step } from "../../src/core/progress.ts";
import { Random } from "../../src/core/random.ts";
import { rowConfidence } from "../../src/indices/confidence.ts";
import { Locator } from "../../src/linalg/locator.ts";
import { classify } from "../../src/model/classify.ts";
import { confidenceGroup } from "../../src/model/confidence.ts";
import { fitClassifier } from "../../src/model/fit.ts";
import { toModel } from "../../src/model/model.ts";

function noise(rows, columns, seed = 0) {
  const random = new Random(seed, "noise");
  return { data: Float64Array.from({ length: rows * columns }, () => random.normal()), rows, columns };
}

/** Fits to the given labels, which also stand in for every member. */
function train(matrix, labels, k, mostNumbers) {
  const conditioning = findConditioning(matrix);
  const members = { data: new Uint8Array([...labels, ...labels]), rows: matrix.rows, count: 2 };
  return fitClassifier(
    { data: condition(matrix, conditioning), conditioning, labels, k, members },
    mostNumbers,
  );
}

const split = (flat, columns) =>
  Array.from({ length: flat.length / columns }, (_, at) => flat.slice(at * columns, (at + 1) * columns));
const squaredDistance = (a, b) => a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0);
function naiveNearest(row, points) {
  const distances = points.map((point) => squaredDistance(row, point));
  return distances.indexOf(Math.min(...distances));
}

// Small whole numbers: f32 is exact on them, and ties are common.
const points = (columns, most) =>
  fc.array(fc.array(fc.integer({ min: -3, max: 3 }), { minLength: columns, maxLength: columns }), {
    minLength: 1,
    maxLength: most,
    size: "max",
  });

test("the kernel finds the nearest point that a plain search finds, the lower on a tie", () => {
  const cases = fc
    .integer({ min: 1, max: 5 })
    .chain((columns) => fc.tuple(points(columns, 40), points(columns, 12)));
  fc.assert(
    fc.property(cases, ([rows, targets]) => {
      const { nearest, distances } = new Locator(new Float32Array(targets.flat()), rows[0].length).locate(
        new Float32Array(rows.flat()),
      );
      expect([...nearest]).toEqual(rows.map((row) => naiveNearest(row, targets)));
      expect([...distances]).toEqual(rows.map((row, at) => squaredDistance(row, targets[nearest[at]])));
    }),
  );
});

test("the kernel averages the shares of each member's nearest centre", () => {
  const cases = fc.tuple(
    points(3, 40),
    fc.array(points(3, 5), { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 1, max: 9 }),
  );
  fc.assert(
    fc.property(cases, ([rows, members, k]) => {
      const random = new Random(k, "shares");
      const shares = members.map((centres) =>
        centres.map(() => Array.from({ length: k }, () => random.uniform())),
      );
      const meter = new ConsensusMeter(
        {
          k,
          centres: new Float32Array(members.flat(2)),
          memberSizes: Uint32Array.from(members, (centres) => centres.length),
          shares: new Float32Array(shares.flat(2)),
        },
        3,
      );
      for (const [at, measured] of split(
        meter.measure(new Float32Array(rows.flat())),
        meter.width,
      ).entries()) {
        for (let cluster = 0; cluster < k; cluster++) {
          const sum = members.reduce(
            (sum, centres, m) => sum + shares[m][naiveNearest(rows[at], centres)][cluster],
            0,
          );
          expect(measured[cluster]).toBeCloseTo(sum / members.length, 5);
        }
      }
    }),
    { numRuns: 40 },
  );
});

test("however the labels are scattered, a classifier stores no row, and knows the share that it repeats", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 6, max: 200 }),
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 1, max: 6 }),
      async (rows, columns, k) => {
        const matrix = noise(rows, columns, k);
        const labels = Uint16Array.from({ length: rows }, (_, row) => row % k);
        const { classifier, repeated } = train(matrix, labels, k);
        const given = (await classify(new Cpu(), classifier, matrix, new Step())).labels;
        expect(repeated).toBeCloseTo(labels.filter((label, row) => label === given[row]).length / rows, 12);
        const own = new Set(split(new Float32Array(condition(matrix).data), columns).map(String));
        const stored = [classifier.prototypes, classifier.centres, classifier.extents.means];
        expect(
          stored.flatMap((points) => split(points, columns)).filter((point) => own.has(String(point))),
        ).toEqual([]);
      },
    ),
    { numRuns: 40 },
  );
});

test("equal rows in different clusters end the fit, and are counted as not repeated", () => {
  const matrix = { data: new Float64Array([0, 0, 1, 5, 6]), rows: 5, columns: 1 };
  expect(train(matrix, new Uint16Array([0, 1, 0, 1, 1]), 2).repeated).toBe(0.8);
});

test("a classifier keeps to its size, and says what share of the labels that leaves", async () => {
  const matrix = noise(400, 20);
  const labels = Uint16Array.from({ length: 400 }, (_, row) => row % 2);
  const { classifier, repeated } = train(matrix, labels, 2, 1000);
  expect(classifier.prototypes.length + classifier.centres.length).toBeLessThanOrEqual(1000);
  const given = (await classify(new Cpu(), classifier, matrix, new Step())).labels;
  expect(repeated).toBeLessThan(0.9);
  expect(repeated).toBeCloseTo(labels.filter((label, row) => label === given[row]).length / 400, 12);
});

test("where not even the means would fit, it keeps the columns that part the clusters", async () => {
  const matrix = noise(60, 500);
  const labels = Uint16Array.from({ length: 60 }, (_, row) => row % 3);
  for (const [row, label] of labels.entries()) matrix.data[row * 500 + 100 * (label + 1)] += 20;
  const { classifier } = train(matrix, labels, 3, 150);
  expect(classifier.features.length).toBe(10);
  expect([...classifier.features]).toEqual(expect.arrayContaining([100, 200, 300]));
  expect((await classify(new Cpu(), classifier, matrix, new Step())).labels).toEqual(labels);
});

test("the model of 255 clusters in 50,000 columns is under 50 MB", () => {
  const labels = Uint16Array.from({ length: 255 }, (_, row) => row);
  const data = new Float64Array(255 * 50000);
  for (let at = 0; at < data.length; at++) data[at] = Math.imul(at, 0x9e3779b1) ** 2 % 1009;
  const fitted = train({ data, rows: 255, columns: 50000 }, labels, 255);
  const inputs = Array.from({ length: 50000 }, (_, at) => `ENSG${String(at).padStart(11, "0")}`);
  expect(JSON.stringify(toModel(fitted, { inputs, steps: [], settings: {} })).length).toBeLessThan(45e6);
  // Each cluster is one row, which the model may not hold.
  expect(fitted.repeated).toBeGreaterThan(0.98);
});

test("workers label rows exactly as one thread does", async () => {
  const training = noise(300, 2);
  const labels = Uint16Array.from({ length: 300 }, (_, row) => Number(training.data[2 * row] > 0));
  const { classifier } = train(training, labels, 2);
  const rows = noise(300_000, 2, 1);
  const [alone, shared] = await Promise.all(
    [0, 2].map((workers) => {
      const cpu = new Cpu(cpuPool({ workers }));
      return classify(cpu, classifier, rows, new Step()).finally(() => cpu.dispose());
    }),
  );
  expect(shared.labels.every((label, row) => label === alone.labels[row])).toBe(true);
  expect(shared.confidence.every((value, row) => value === alone.confidence[row])).toBe(true);
  expect(
    alone.labels.filter((label, row) => label === Number(rows.data[2 * row] > 0)).length,
  ).toBeGreaterThan(285_000);
});

test("confidence is 1 with no rival, 0 with a stronger one, and never NaN", () => {
  expect(rowConfidence([0.4, 0, 0], 0, [9, 9, 9], 0)).toBe(1);
  expect(rowConfidence([9, 0.2, 0.8, 0.1], 1, [9, 9, 9], 1)).toBe(0.75);
  expect(rowConfidence([0.3, 0.5], 0, [9, 9], 0)).toBe(0);
  expect(rowConfidence([0, 0], 0, [9, 9], 1)).toBe(0);
});

test("one stray row does not put a large cluster in doubt", () => {
  expect(rowConfidence([0.8, 0.8], 0, [100, 1], 0)).toBe(0.95);
  expect(rowConfidence([0.8, 0.8], 0, [100, 20], 0)).toBe(0);
});

test("confidence is measured on members that drew enough clusters, or else on the finest", () => {
  expect([...confidenceGroup(new Uint8Array([2, 5, 3, 4]), 4)]).toEqual([1, 3]);
  expect([...confidenceGroup(new Uint8Array([2, 3, 3]), 9)]).toEqual([1, 2]);
});
