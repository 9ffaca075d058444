import { describe, expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { adjustedRand, cluster, predict, readTable } from "../../src/index.ts";
import { expectRefusal, json, save } from "../run/support.ts";
import { scratch } from "../support/command.ts";
import { expectReplay, FEW, stepsOf } from "./support.ts";

const ROWS = 200;
const truth = times(ROWS, (row) => row % 4);
const random = draws("layers");

/** One split in a few small measurements, and another in the counts of many genes. */
const measured = truth.map((group) =>
  times(6, (at) => 0.01 * (random.normal() + (at < 3 ? 5 * (group % 2) : 0))),
);
const levels = times(300, () => 20 * Math.exp(1.5 * random.normal()));
const counted = truth.map((group) => {
  const depth = Math.exp(0.6 * random.normal());
  return levels.map((level, gene) =>
    Math.round(depth * level * Math.exp(0.5 * random.normal() + (gene % 10 === group >> 1))),
  );
});

/** With the items as rows, under the same column names in every file. */
const gridOf = (rows) => [
  ["id", ...rows[0].map((_, at) => `g${at}`)],
  ...rows.map((row, at) => [`s${at}`, ...row]),
];
const transposed = (grid) => grid[0].map((_, at) => grid.map((row) => row[at]));
const shuffled = ([header, ...rows]) => [header, ...rows.reverse()];

test("two layers that each show another split give four clusters, each layer prepared by itself", async () => {
  for (const layer of [measured, counted]) expect((await cluster(layer, FEW)).k).toBe(2);
  const result = await cluster([measured, counted], { ...FEW, truth });
  expect(result).toMatchObject({ k: 4, accuracy: 1 });
  expect(result.preparation.find(({ step }) => step === "centreRows").reason).toMatch(/in layer 2/);
  await expectReplay(result, [measured.slice(0, 20), counted.slice(0, 20)]);
  await expect(predict(result.model, measured)).rejects.toThrow(/fitted on 2 tables, not on 1/);
});

test("a layer of noise changes no label", async () => {
  const noise = times(ROWS, () => times(40, () => 1000 * random.normal()));
  const [alone, joined] = [await cluster(measured, FEW), await cluster([measured, noise], FEW)];
  expect(adjustedRand(alone.labels, joined.labels)).toBe(1);
});

describe("--join", () => {
  test.each([[[]], [["--transpose"]]])(
    "goes by row name, with %j for every file, and predict takes it too",
    (flags) => {
      const turn = flags.length > 0 ? transposed : (grid) => grid;
      const [first, second] = [gridOf(measured), shuffled(gridOf(counted))].map((grid) => save(turn(grid)));
      const out = scratch();
      const result = json(["run", first, "--join", second, ...flags, "--out", out]);
      expect(adjustedRand(result.labels, truth)).toBe(1);
      expect(Object.keys(result.clusters[0].means)).toEqual(expect.arrayContaining(["g0", "g0.1", "g299"]));
      expect(json(["predict", `${out}/model.json`, first, "--join", second, ...flags]).labels).toEqual(
        result.labels,
      );
    },
  );

  test("gives no label to a row that a table lacks, in its place, and says so", () => {
    const second = [...gridOf(counted).toSpliced(4, 1).slice(0, -1), ["spare", ...counted[0]]];
    const { labels, names, warnings } = json(["run", save(gridOf(measured)), "--join", save(second)]);
    expect(names.filter((_, row) => labels[row] === null)).toEqual(["s3", "s199"]);
    expect(warnings.join()).toMatch(/1 row of table 2 that the first table lacks.*no label to 2 rows/);
  });

  test("takes known classes that both tables carry as one column", async () => {
    const [first, second] = [measured, counted].map((rows) =>
      save(gridOf(rows).map((row, at) => [...row, truth[at - 1] ?? "grade"])),
    );
    const result = await cluster(await readTable(first, { join: [second], truth: "grade" }), FEW);
    expect([result.accuracy, result.details.table.unreduced.columns]).toEqual([1, 306]);
  });

  test("refuses tables that cannot be matched, and names the one that cannot be read", () => {
    const first = save(gridOf(measured));
    expectRefusal(
      ["run", first, "--join", save(gridOf(counted).map(([id, ...row]) => [`x${id}`, ...row]))],
      /not among those of table 2/,
    );
    expectRefusal(["run", first, "--join", save(measured.slice(1))], /200 rows and table 2 has 199/);
    expectRefusal(
      ["run", first, "--join", save([...shuffled(gridOf(counted)), ["s7", ...counted[0]]])],
      /repeat in table 2.*"s7"/,
    );
    expectRefusal(["run", first, "--join", save("")], /In table 2: /);
  });
});

test("tables that were read are joined by name, unless one was read with a step of its own", async () => {
  const [first, second] = [gridOf(measured), shuffled(gridOf(counted))].map((grid) => save(grid));
  const { labels } = await cluster([await readTable(first), await readTable(second)], FEW);
  expect(adjustedRand(labels, truth)).toBe(1);
  await expect(cluster([await readTable(first), await readTable(second, { log: true })])).rejects.toThrow(
    /read with `log`/,
  );
});

test("blocks in different units are layers too, but columns that only lie further apart are not", async () => {
  const block = (unit, gap, split) =>
    truth.map((group) => times(60, (at) => unit * (random.normal() + gap * (at % 2 === split(group)))));
  const beside = (a, b) => a.map((row, at) => [...row, ...b[at]]);
  const blocks = await cluster(
    beside(
      block(0.01, 3, (group) => group % 2),
      block(50, 3, (group) => group >> 1),
    ),
    { ...FEW, truth },
  );
  expect([blocks.accuracy, stepsOf(blocks)]).toEqual([1, ["layers", "components"]]);
  const oneUnit = await cluster(
    beside(
      block(1, 20, (group) => group % 2),
      block(1, 0, Number),
    ),
    FEW,
  );
  expect([oneUnit.k, stepsOf(oneUnit)]).toEqual([2, ["components"]]);
});
