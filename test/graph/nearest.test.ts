import fc from "fast-check";
import { expect, test } from "vitest";
import { Cpu, cpuPool } from "../../src/backend/cpu/cpu.ts";
import { Step } from "../../src/core/progress.ts";
import { Random } from "../../src/core/random.ts";
import { nearestLeaves, nearestNeighbours } from "../../src/graph/nearest.ts";
import { Locator } from "../../src/linalg/locator.ts";
import { heldPoints, pickPoints } from "../../src/linalg/points.ts";
import { open } from "../webgpu/open.ts";

const step = new Step();
const cpu = new Cpu();
const COUNT = 16;

function gaussian(rows, columns, seed = 1) {
  const random = new Random(seed, "points");
  return new Float32Array(rows * columns).map(() => random.normal());
}

const search = (points, columns, count = COUNT, seed = 0, backend = cpu) =>
  nearestNeighbours(backend, points, columns, count, seed, step);

const listOf = (values, row, count = COUNT) => [...values.subarray(row * count, (row + 1) * count)];
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const bytes = ({ nearest, distances }) =>
  Buffer.concat([nearest, distances].map((each) => Buffer.from(each.buffer)));

/** Per link of 400 rows, by its rank: the row, and the neighbour and squared distance that were found and are true. */
function links(points, columns, found, count = COUNT) {
  const rows = new Random(0, "rows").sample(points.length / columns, 400);
  const exact = new Locator(points, columns).locate(pickPoints(points, columns, rows), count);
  return [...rows].flatMap((row, at) =>
    Array.from({ length: count - 1 }, (_, rank) => ({
      row,
      found: found.nearest[row * count + rank + 1],
      exact: exact.nearest[at * count + rank + 1],
      distance: found.distances[row * count + rank + 1],
      least: exact.distances[at * count + rank + 1],
      // Two kernels may round one distance differently, and two points may be equally far.
      isTrue:
        listOf(exact.nearest, at, count).includes(found.nearest[row * count + rank + 1]) ||
        found.distances[row * count + rank + 1] <= exact.distances[(at + 1) * count - 1],
    })),
  );
}

const recall = (...given) => mean(links(...given).map(({ isTrue }) => +isTrue));

/** The rows whose list lacks the row, repeats one, names none, or is out of order. */
function faultyRows({ nearest, distances }, count = COUNT) {
  const rows = nearest.length / count;
  return Array.from({ length: rows }, (_, row) => row).filter((row) => {
    const [own, far] = [listOf(nearest, row, count), listOf(distances, row, count)];
    const isSorted = far.every((distance, at) => distance >= (far[at - 1] ?? 0));
    return !own.includes(row) || new Set(own).size < count || Math.max(...own) >= rows || !isSorted;
  });
}

test.each([16, 3000])("a table of %i rows is searched exactly", async (rows) => {
  const points = gaussian(rows, 30);
  expect(await search(points, 30)).toEqual(await cpu.neighbours(heldPoints(points, 30), points, COUNT, step));
});

test("in few columns, nearly every neighbour is found", () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 4001, max: 12_000 }),
      fc.integer({ min: 1, max: 6 }),
      fc.integer({ min: 6, max: 40 }),
      async (seed, rows, columns, count) => {
        const points = gaussian(rows, columns, seed);
        const found = await search(points, columns, count, seed);
        expect(faultyRows(found, count)).toEqual([]);
        expect(recall(points, columns, found, count)).toBeGreaterThan(0.97);
      },
    ),
    { numRuns: 8, seed: 1 },
  ));

test("on 30 components of falling variance, nine in ten are found", async () => {
  const points = gaussian(20_000, 30).map((value, at) => value / (1 + (at % 30) / 2));
  expect(recall(points, 30, await search(points, 30))).toBeGreaterThan(0.9);
});

test.each([
  [50_000, 1, 0.002],
  [50_000, 2, 0.002],
  [50_000, 10, 0.03],
  [20_000, 50, 0.06],
])(
  "on one Gaussian of %i × %i, links are nearly as short, and cross the cells' borders nearly as often",
  async (rows, columns, slack) => {
    const points = gaussian(rows, columns);
    const all = links(points, columns, await search(points, columns));
    const { nearest, width } = await nearestLeaves(
      { backend: cpu, points, columns },
      new Random(0, "cells"),
      step,
    );
    const crossing = (which) =>
      mean(all.map((link) => +(nearest[link.row * width] !== nearest[link[which] * width])));
    expect(crossing("exact") - crossing("found")).toBeLessThan(slack);
    expect(mean(all.map(({ distance, least }) => Math.sqrt(distance / least) || 1))).toBeLessThan(1.03);
  },
);

test.each([
  [2, 100],
  [50, 16],
  [50, 1e6],
])("in %i columns, ten rows %i away from the rest find each other", async (columns, gap) => {
  const points = gaussian(40_000, columns);
  const far = Array.from({ length: 10 }, (_, at) => 3999 * at);
  for (const row of far) points[row * columns] += gap;
  const { nearest } = await search(points, columns, 10);
  for (const row of far) expect(listOf(nearest, row, 10).sort((a, b) => a - b)).toEqual(far);
});

test("groups of 20 rows beside a large one keep their neighbours", async () => {
  const [points, centres] = [gaussian(22_000, 50), gaussian(100, 50, 2)];
  for (let at = 0; at < 2000 * 50; at++) points[at] += 2.2 * centres[Math.floor(at / 1000) * 50 + (at % 50)];
  const { nearest } = await search(points, 50);
  const kept = Array.from(
    nearest.subarray(0, 2000 * COUNT),
    (other, at) => +(Math.floor(other / 20) === Math.floor(at / COUNT / 20)),
  );
  expect(mean(kept)).toBeGreaterThan(0.99);
});

test.each([1e-5, 1e-30])("half of the rows may lie within %d of one point", async (width) => {
  const points = gaussian(9000, 5).map((value, at) => (at % 10 < 5 ? value * width : value));
  const found = await search(points, 5);
  expect(faultyRows(found)).toEqual([]);
  expect(recall(points, 5, found)).toBeGreaterThan(0.97);
});

test("a list that is longer than a row's cells is filled from all rows", async () => {
  const points = gaussian(4100, 2);
  expect(faultyRows(await search(points, 2, 700), 700)).toEqual([]);
});

test("the result depends on the seed, and not on the threads", async () => {
  const points = gaussian(12_000, 120);
  const alone = bytes(await search(points, 120));
  const threaded = new Cpu(cpuPool({ workers: 2, joins: true }));
  try {
    expect(bytes(await search(points, 120, COUNT, 0, threaded)).equals(alone)).toBe(true);
    expect(bytes(await search(points, 120, COUNT, 1, threaded)).equals(alone)).toBe(false);
  } finally {
    await threaded.dispose();
  }
});

test("the GPU finds them too, and the CPU finishes if the device is lost", async () => {
  // A long table's points are in shared memory.
  const points = new Float32Array(new SharedArrayBuffer(4 * 4500 * 6));
  points.set(gaussian(4500, 6));
  const { backend, device } = await open({}, { fallsBack: true });
  try {
    const found = await search(points, 6, COUNT, 0, backend);
    expect(backend.info.name).toBe("webgpu");
    expect(faultyRows(found)).toEqual([]);
    expect(recall(points, 6, found)).toBeGreaterThan(0.99);
    device.destroy();
    expect(bytes(await search(points, 6, COUNT, 0, backend)).equals(bytes(await search(points, 6)))).toBe(
      true,
    );
    expect(backend.messages.map(({ code }) => code)).toEqual(["gpu-failed"]);
  } finally {
    await backend.dispose();
  }
});
