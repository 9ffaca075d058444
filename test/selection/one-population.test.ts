import { describe, expect, it } from "vitest";
import { categoricalSets } from "../../bench/quality/categorical.mjs";
import { draws, times } from "../../bench/quality/draws.mjs";
import { curveSets, fewRowSets, structurelessSets } from "../../bench/quality/structureless.mjs";
import { cluster, generate, readTable } from "../../src/index.ts";
import { groups } from "./sets.mjs";

const run = (rows) => cluster(rows, { ensembles: 8, backend: "cpu", threads: 1 });
const kOf = async (rows) => (await run(rows)).k;

async function shareOfOne(sets) {
  const ks = [];
  for (const { rows } of sets) ks.push(await kOf(rows));
  expect(ks.length).toBeGreaterThan(10);
  return ks.filter((k) => k === 1).length / ks.length;
}

describe("whether there are clusters", () => {
  it("finds none in nine of ten tables of any outline or kind of value", async () => {
    expect(await shareOfOne(structurelessSets("test", 1, 600))).toBeGreaterThan(0.9);
  });

  it("finds none along most rings and curves", async () => {
    const plain = [...curveSets("test", 1)].filter(({ rows }) => rows.length <= 500 && rows[0].length <= 5);
    expect(await shareOfOne(plain)).toBeGreaterThan(0.8);
  });

  it("finds none in most noise of 30 to 99 rows, and finds clusters there", async () => {
    expect(await shareOfOne(fewRowSets("test", 1))).toBeGreaterThanOrEqual(0.8);
    const { k, structure } = await run(groups("few", [[25], [25, 10]], 5).rows);
    expect([k, structure.found]).toEqual([2, true]);
  });

  it("finds a small far group, but not a few strays", async () => {
    expect(await kOf(groups("small", [[300], [6, 12]], 10).rows)).toBe(2);
    expect(await kOf(groups("strays", [[300], [3, 12]], 10).rows)).toBe(1);
  });

  it("finds a hundred small groups that fill a square evenly", async () => {
    const grid = times(100, (at) => [6, 12 * (at % 10), 12 * Math.floor(at / 10)]);
    expect((await run(groups("grid", grid).rows)).structure.found).toBe(true);
  });

  it("finds two clusters that overlap, and a small one that touches a large one", async () => {
    expect(await kOf(groups("overlap", [[250], [250, 3.5]], 5).rows)).toBe(2);
    expect(await kOf(groups("touch", [[180], [20, 5]], 5).rows)).toBe(2);
  });

  it("finds one ring inside another", async () => {
    const random = draws("rings");
    const ring = (radius) => random.direction(2).map((x) => radius * x + 0.1 * random.normal());
    expect(await kOf(times(300, (row) => ring(1 + 2 * (row % 2))))).toBe(2);
  });

  it.each([
    ["difficult-doughnut", 0],
    ["easy-doughnut", 1],
  ])("finds a whole ring around a blob among noisy columns: %s", async (name, seed) => {
    const { k, accuracy } = await run(generate(name, { rows: 1600, seed }));
    expect([k, accuracy > 0.95]).toEqual([2, true]);
  });

  it("tells flags that go together from independent ones", async () => {
    const random = draws("flags");
    const flags = (rate) => times(12, () => +(random.uniform() < rate));
    expect(await kOf(times(200, (row) => flags(row % 2 ? 0.1 : 0.9)))).toBe(2);
    expect(await kOf(times(200, () => flags(0.5)))).toBe(1);
  });

  it("finds plain groups in answers that are words", async () => {
    for (const { name, csv } of [...categoricalSets("test")].filter(({ name }) => /rotated|^8/.test(name))) {
      const { k, accuracy } = await run(await readTable(new Blob([csv]), { truth: "class" }));
      expect({ name, k }).toEqual({ name, k: Number.parseInt(name, 10) });
      expect(accuracy).toBeGreaterThan(0.95);
    }
  });

  it("counts copies of a row once, but takes a few repeated points for clusters", async () => {
    const { rows } = groups("copies", [[60]], 3);
    expect(await kOf(times(6, () => rows).flat())).toBe(1);
    for (const count of [2, 3, 15]) expect(await kOf(times(120, (row) => rows[row % count]))).toBe(count);
  });

  it("gives the same figures for the same seed, in any unit", async () => {
    const { rows } = groups("units", [[120]], 4);
    const huge = rows.map((row) => row.map((value) => value * 2 ** 700));
    expect((await run(huge)).structure).toEqual((await run(rows)).structure);
  });
});
