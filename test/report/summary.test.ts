import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { formatNumber, formatShare } from "../../src/core/format.ts";
import { numberBySize, sizesOf, UNSEEN } from "../../src/core/partition.ts";
import { Random } from "../../src/core/random.ts";
import { readTable } from "../../src/prepare/read-table.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { heatMapConsensus } from "../../src/report/run/consensus.ts";
import { runSections } from "../../src/report/run/sections.ts";
import { flowsBetween, lineageColors } from "../../src/report/summary/lineage.ts";
import { profileCuts } from "../../src/report/summary/profiles.ts";
import { project } from "../../src/report/summary/projection.ts";
import { summariseRun } from "../../src/report/summary/summary.ts";
import { cluster } from "../../src/run/pipeline.ts";

function cloud(rows, columns, scale = 1) {
  const random = new Random(1, "test");
  return Array.from({ length: rows }, (_, row) =>
    Array.from(
      { length: columns },
      (_, column) => scale * (random.normal() + (row % 3 === column % 4 ? 3 + (row % 3) : 0)),
    ),
  );
}

function profileOf(table, labels) {
  return profileCuts(table, [labels])[0];
}

test.each([
  [40, 3],
  [200, 12],
  [30, 400],
])("the projection of %i rows of %i columns is that of a full decomposition", (count, columns) => {
  const rows = cloud(count, columns);
  const { x, y, labels } = project(toTable(rows), [...rows.keys()]);
  const svd = new SingularValueDecomposition(new Matrix(rows).center("column"), { autoTranspose: true });
  const [first, second] = svd.diagonal;
  for (const [axis, values] of [x, y].entries()) {
    const scale = Math.sqrt(count) * (axis === 0 ? 1 : second / first);
    const expected = svd.leftSingularVectors.getColumn(axis).map((value) => value * scale);
    const sign = Math.sign(expected[0] * values[0]);
    for (const [row, value] of values.entries()) expect(sign * value).toBeCloseTo(expected[row], 3);
  }
  const total = svd.diagonal.reduce((sum, value) => sum + value ** 2, 0);
  expect(labels[0]).toContain(formatShare(first ** 2 / total));
});

test.each([1e200, 1e-30])("values near %d give the same projection and shifts", (scale) => {
  const [plain, scaled] = [1, scale].map((factor) => toTable(cloud(60, 5, factor)));
  const rows = [...Array(60).keys()];
  expect(project(scaled, rows)).toEqual(project(plain, rows));
  const labels = Uint16Array.from(rows, (row) => row % 3);
  const shifts = (table) => profileOf(table, labels).map(({ shifts }) => shifts);
  expect(shifts(scaled)).toEqual(shifts(plain));
});

test("rows on a line have a projection with nothing on its second axis", () => {
  const rows = [0, 1, 2, 5, 9].map((at) => [at, 2 * at, 7, -at]);
  const { x, y } = project(toTable(rows), [...rows.keys()]);
  expect(new Set(x).size).toBe(5);
  expect(y.map(Math.abs)).toEqual([0, 0, 0, 0, 0]);
});

test("a profile of wide data names the feature that marks each cluster, with its means before scaling", () => {
  const random = new Random(2, "test");
  const marks = [70, 5, 33];
  const rows = Array.from({ length: 90 }, (_, row) =>
    Array.from({ length: 100 }, (_, column) =>
      marks.includes(column) ? (column === marks[row % 3] ? 50 : 10) : random.normal(),
    ),
  );
  const table = toTable(rows, { scale: "standard" });
  const profile = profileOf(
    table,
    Uint16Array.from(rows, (_, row) => row % 3),
  );
  for (const [cluster, column] of marks.entries()) {
    const { means, shifts } = profile.find(({ name }) => name === table.features[column]);
    expect(means).toEqual([0, 1, 2].map((at) => (at === cluster ? 50 : 10)));
    expect(shifts[cluster]).toBeCloseTo(Math.SQRT2, 2);
  }
});

test("the heat map's consensus is the times together over the times seen together", () => {
  const member = fc.record({
    k: fc.constantFrom(2, 3),
    labels: fc.array(fc.constantFrom(0, 1, 2, UNSEEN), { minLength: 6, maxLength: 6 }),
  });
  fc.assert(
    fc.property(fc.array(member, { minLength: 1 }), fc.constantFrom(2, 3, null), (members, k) => {
      const ks = Uint8Array.from(members, (one) => one.k);
      const consensus = heatMapConsensus(
        { rows: 6, ks, labels: Uint8Array.from(members.flatMap((one) => one.labels)) },
        k,
      );
      for (let cell = 0; cell < 36; cell++) {
        const pairs = members
          .filter((one) => k === null || one.k === k)
          .map(({ labels }) => [labels[cell % 6], labels[Math.floor(cell / 6)]])
          .filter((pair) => !pair.includes(UNSEEN));
        expect(consensus[cell]).toBeCloseTo(
          pairs.filter(([a, b]) => a === b).length / (pairs.length || 1),
          6,
        );
      }
    }),
  );
});

test("a cluster keeps its colour as k changes, though its number does not", () => {
  const labels = [
    [0, 0, 0, 0, 0, 1, 1, 1, 1],
    [1, 1, 1, 2, 2, 0, 0, 0, 0],
    [0, 0, 0, 2, 2, 1, 1, 1, 3],
  ].map((cut) => Uint16Array.from(cut));
  const cuts = labels.map((cut, at) => ({
    sizes: sizesOf(cut),
    flows: at > 0 ? flowsBetween(labels[at - 1], cut) : [],
  }));
  expect(cuts[1].flows).toEqual([
    [1, 0, 4],
    [0, 1, 3],
    [0, 2, 2],
  ]);
  expect(lineageColors(cuts, 1)).toEqual([
    [1, 0],
    [0, 1, 2],
    [1, 0, 2, 3],
  ]);
});

test("numbers are short, and a share is 0% or 100% only when it is", () => {
  expect([12345.6, -0.012345, 7, 1e200, Number.NaN].map(formatNumber)).toEqual([
    "12,346",
    "−0.0123",
    "7",
    "1.00e+200",
    "–",
  ]);
  expect([0, 0.001, 0.5, 0.999, 1].map(formatShare)).toEqual(["0%", "<1%", "50%", ">99%", "100%"]);
});

test("a profile gives each cluster's share of a category's level", async () => {
  const file = new Blob(["size,kind\n1,a\n2,a\n3,a\n4,b\n8,b\n9,b\n"]);
  const table = await readTable(file, { categorical: ["kind"], scale: "standard" });
  const profile = profileOf(toTable(table), Uint16Array.of(0, 0, 0, 0, 1, 1));
  expect(profile.find(({ name }) => name === "kind=b")).toMatchObject({ means: [0.25, 1], isLevel: true });
  expect(profile.find(({ name }) => name === "size")).toMatchObject({ means: [2.5, 8.5], isLevel: false });
});

test("shifts are right for every cut, nested or not", () => {
  const rows = cloud(12, 3);
  const table = toTable(rows);
  const cut = fc
    .array(fc.nat(3), { minLength: 12, maxLength: 12 })
    .map((labels) => numberBySize(labels).labels);
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  fc.assert(
    fc.property(fc.array(cut, { minLength: 1, maxLength: 4 }), (cuts) => {
      const profiles = profileCuts(table, cuts);
      for (const [at, labels] of cuts.entries()) {
        expect(profiles[at].length > 0).toBe(sizesOf(labels).length > 1);
        for (const { name, shifts } of profiles[at]) {
          const values = rows.map((row) => row[table.features.indexOf(name)]);
          const deviation = Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));
          for (const [cluster, shift] of shifts.entries()) {
            const own = values.filter((_, row) => labels[row] === cluster);
            expect(Math.abs(shift - (mean(own) - mean(values)) / deviation)).toBeLessThan(0.0051);
          }
        }
      }
    }),
  );
});

test("the quicker projection of a large table still parts its clusters", () => {
  const rows = cloud(300, 2000);
  const { x, y } = project(toTable(rows), [...rows.keys()]);
  const distance = (a, b) => Math.hypot(x[a] - x[b], y[a] - y[b]);
  for (let row = 3; row < 300; row++)
    expect(distance(row, row % 3)).toBeLessThan(distance(row, (row + 1) % 3) / 5);
});

test("the features' figure says that its means are normalised, or else shows those of clusters.csv", async () => {
  const table = await readTable("test/released/v2/counts.csv");
  for (const normalise of [undefined, "none"]) {
    const result = await cluster(table, { ensembles: 4, k: 3, normalise });
    const run = summariseRun(result);
    const { caption } = runSections(run, 3, {})
      .flatMap(({ blocks }) => blocks)
      .find(({ name }) => name === "features");
    const [{ name, means }] = run.views.cuts[2].profile;
    const areRaw = means.every((mean, at) => Math.abs(mean - result.clusters[at].means[name]) < 1e-6);
    expect([areRaw, /original units/.test(caption), /normalised/.test(caption)]).toEqual(
      normalise ? [true, true, false] : [false, false, true],
    );
  }
});
