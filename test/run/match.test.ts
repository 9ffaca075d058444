// A refit that is numbered as an earlier model is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { atlas } from "../../bench/lib/atlas.mjs";
import { adjustedRand, cluster, predict, readTable, report } from "../../src/index.ts";
import { matchClusters } from "../../src/run/changes.ts";
import { bySize } from "../../src/run/renumber.ts";
import { FEW, kindsOf, mean, onAnotherPlatform, withColumns } from "../model/cohorts.ts";
import { root, scratch, succeed } from "../support/command.ts";
import { shownIn } from "../support/payload.ts";
import { expectRefusal, IRIS, json, save } from "./support.ts";

const draw = kindsOf("months", 8, { gap: 12 });
const numbersOf = ({ labels }, { kinds }) => [...new Set(kinds)].map((kind) => labels[kinds.indexOf(kind)]);
const brief = ({ changes }) => changes.map((own) => [own.cluster, own.change, ...own.with].join(" "));
const first = await cluster(draw(90, 70, 50).rows, FEW);
const refit = (rows, options = {}) => cluster(rows, { ...FEW, match: first.model, ...options });

test("clusters keep their numbers whatever their sizes, and nothing else changes", async () => {
  const next = draw(50, 70, 90);
  const [plain, matched] = [await cluster(next.rows, FEW), await refit(next.rows)];
  expect([numbersOf(plain, next), numbersOf(matched, next)]).toEqual([
    [2, 1, 0],
    [0, 1, 2],
  ]);
  expect(matched.changes).toEqual([
    { cluster: 0, change: "shrank", before: 90, now: 50, with: [] },
    { cluster: 1, change: "same", before: 70, now: 70, with: [] },
    { cluster: 2, change: "grew", before: 50, now: 90, with: [] },
  ]);
  expect(matched.clusters).toEqual(plain.clusters.toReversed());
  const { changes: _, ...restored } = JSON.parse(JSON.stringify(bySize(matched).result));
  expect(restored.methods).toContain(" Clusters were numbered to match those of an earlier model.");
  restored.methods = restored.methods.replace(/ Clusters were numbered[^.]*\./, "");
  expect(restored).toEqual(JSON.parse(JSON.stringify(plain)));
});

describe("where one cluster has vanished and one is new", async () => {
  const next = draw(60, 0, 40, 80);
  const rows = next.rows.map((row, at) => ({ ...row, kind: `kind ${next.kinds[at]}` }));
  const result = await refit(rows, { truth: "kind" });

  test("its number stays unused, and every list goes by number", () => {
    expect([result.k, numbersOf(result, next), brief(result)]).toEqual([
      3,
      [0, 2, 3],
      ["0 shrank", "1 vanished", "2 shrank", "3 new"],
    ]);
    expect(result.clusters.map(({ size }) => size)).toEqual([60, 0, 40, 80]);
    expect(result.associations[0].counts.map((own) => Math.max(...own))).toEqual([60, 0, 40, 80]);
    const { labelsByK, levels, markers } = result.details;
    for (const own of [
      labelsByK[1],
      ...[levels, result.levels].map((all) => all.find(({ k }) => k === 3).labels),
    ])
      expect([...own]).toEqual(result.labels);
    expect(markers).toEqual(result.clusters.map((own) => own.markers));
  });

  test("its model gives those numbers, and hands them on", async () => {
    expect((await predict(result.model, rows)).labels).toEqual(result.labels);
    const third = draw(50, 50, 50, 0, 50);
    const again = await cluster(third.rows, { ...FEW, match: JSON.parse(JSON.stringify(result.model)) });
    expect(numbersOf(again, third)).toEqual([0, 4, 2, 5]);
    expect(again.changes.map(({ cluster }) => cluster)).toEqual([0, 2, 3, 4, 5]);
  });

  test("the report has the changes and the numbers, also from the result's JSON", async () => {
    for (const own of [result, JSON.parse(JSON.stringify(result))])
      expect(shownIn(await report(own)).result).toMatchObject({
        changes: result.changes,
        numbers: [3, 0, 2],
      });
  });
});

test("the larger part of a split or of a merger keeps the number", async () => {
  const { rows } = draw(90, 70, 50);
  const [coarse, fine] = [await refit(rows, { k: 2 }), await refit(rows, { k: 4 })];
  const gone = coarse.changes.find(({ now }) => now === 0);
  expect(brief(coarse)).toEqual(
    expect.arrayContaining([`${gone.cluster} merged ${gone.with}`, `${gone.with} merged ${gone.cluster}`]),
  );
  expect(gone.with[0]).toBeLessThan(gone.cluster);
  const [parent] = fine.changes[3].with;
  expect(brief(fine)).toEqual(expect.arrayContaining([`${parent} split 3`, `3 split ${parent}`]));
  expect(fine.changes[parent].now).toBeGreaterThanOrEqual(fine.changes[3].now);
});

test("the levels stay nested, in the result and in its predictions", async () => {
  const rows = [...atlas(3000, 10, 3, 12)].map(({ values }) => values);
  const earlier = await cluster(rows, { ...FEW, level: 1 });
  const some = rows.filter((_, row) => earlier.labels[row] > 0 || row % 8 === 0);
  const result = await cluster(some, { ...FEW, level: 1, match: earlier.model });
  expect(result.clusters[0].size).toBeLessThan(result.clusters[1].size);
  for (const { levels, labels } of [result, await predict(result.model, some)]) {
    expect(levels[0].labels).toEqual(labels);
    expect(levels[1].labels.map((label) => levels[1].parents[label])).toEqual(labels);
  }
});

test("next month's returning customers keep their segment's number", async () => {
  const [before, next] = await Promise.all(
    ["customers", "customers-next-month"].map((name) =>
      readTable(join(root, `test/defaults/files/${name}.csv.gz`)),
    ),
  );
  const earlier = await cluster(before);
  const { names, labels, changes } = await cluster(next, { match: earlier.model });
  const had = new Map(earlier.names.map((name, row) => [name, earlier.labels[row]]));
  const kept = names.flatMap((name, row) => (had.has(name) ? had.get(name) === labels[row] : []));
  expect([kept.length, changes.length]).toEqual([1350, 5]);
  expect(mean(kept)).toBeGreaterThanOrEqual(0.98);
});

test("a table from another platform is aligned for it, with a warning", async () => {
  const next = draw(50, 70, 90);
  const result = await refit(onAnotherPlatform(next.rows), { k: 3 });
  expect(numbersOf(result, next)).toEqual([0, 1, 2]);
  expect(result.warnings.join()).toMatch(/earlier model: .* aligned to its rows first/);
});

test("any clusters get different numbers, and every row is accounted for", () => {
  const pairs = fc.array(fc.tuple(fc.nat(5), fc.option(fc.nat(4))), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(
      pairs,
      fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 5, maxLength: 5 }),
      (rows, before) => {
        const used = [...new Set(rows.map(([label]) => label))];
        const labels = rows.map(([label]) => used.indexOf(label));
        const sizes = used.map((_, at) => labels.filter((label) => label === at).length);
        const { numbers, changes } = matchClusters(labels, sizes, {
          labels: rows.map(([, old]) => old),
          sizes: before,
        });
        expect(new Set(numbers).size).toBe(sizes.length);
        expect(numbers.map((number) => changes[number].now)).toEqual(sizes);
        expect(changes.slice(0, 5).map((own) => own.before)).toEqual(before);
        expect(changes.flatMap((own) => own.with).every((other) => other < changes.length)).toBe(true);
      },
    ),
  );
});

describe("the command", () => {
  const fileOf = (rows) => save([Object.keys(rows[0]), ...rows.map(Object.values)]);
  let model;
  beforeEach(() => {
    model = save(JSON.stringify(first.model), "model.json");
  });

  test("prints the changes, and writes every file with those numbers", () => {
    const out = scratch();
    const { stdout } = succeed([
      "run",
      fileOf(draw(0, 40, 60, 80).rows),
      "--ensembles",
      "8",
      "--match",
      model,
      "--out",
      out,
    ]);
    expect(stdout).toMatch(/\n +0 +90 +0 +vanished\n.*\n.*\n +3 +0 +80 +new\n/);
    const lines = (name) => readFileSync(join(out, name), "utf8").trim().split("\n");
    const column = (name, at) => [
      ...new Set(
        lines(name)
          .slice(1)
          .map((line) => line.split(",")[at]),
      ),
    ];
    expect(lines("changes.csv").slice(0, 2)).toEqual(["cluster,change,before,now,with", "0,vanished,90,0,"]);
    for (const [name, at] of [
      ["labels.csv", 1],
      ["labels-by-k.csv", 2],
      ["clusters.csv", 0],
      ["markers.csv", 0],
    ])
      expect(column(name, at), name).toEqual(["1", "2", "3"]);
    expect(shownIn(lines("report.html").join("\n")).given.match).toBe("model.json");
  });

  test("takes a model of version 1", () => {
    const released = (name) => join(root, "test/released/v1", name);
    const { labels } = json([
      "run",
      IRIS,
      "--truth",
      "class",
      "--k",
      "3",
      "--match",
      released("iris-v1.model.json"),
    ]);
    const earlier = [...readFileSync(released("iris-v1.labels.txt"), "utf8").trim()].map(Number);
    expect(labels.filter((label, row) => label === earlier[row]).length).toBeGreaterThan(115);
    expect(adjustedRand(labels, json(["run", IRIS, "--truth", "class", "--k", "3"]).labels)).toBe(1);
  });

  test("refuses what is no model, a table that lacks a column, and to replace the model", () => {
    const { rows } = draw(20, 20);
    expectRefusal(["run", fileOf(rows), "--match", IRIS], /no model/);
    expectRefusal(
      ["run", fileOf(withColumns(rows, (at) => at > 0)), "--match", model],
      /earlier model: The table lacks 1 column/,
    );
    expectRefusal(["run", fileOf(rows), "--match", model, "--out", join(model, "..")], /overwrite the input/);
  });
});
