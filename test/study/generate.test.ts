import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.ts";
import { PAPER_SETS, SET_NAMES } from "../../src/generate/names.ts";
import { bin, stablek } from "../support/command.ts";

const rowOf = ({ data, columns }, row) => [...data.subarray(row * columns, (row + 1) * columns)];

test("each of the paper's sets has its columns and classes", () => {
  const shapes = PAPER_SETS.map((name) => {
    const { columns, truth } = generate(name);
    return `${name} ${columns} ${new Set(truth).size}`;
  });
  expect(shapes.join(", ")).toBe(
    "boat 2 3, petals 2 4, saturn 2 2, halfrings 2 2, spirals 2 2, regular 2 16, noisy-lines 2 2, " +
      "four-gauss 12 4, easy-doughnut 12 2, difficult-doughnut 12 2",
  );
});

test.each(PAPER_SETS)("in the plane, a row of %s mostly has its nearest neighbour's class", (name) => {
  const set = generate(name);
  const points = set.truth.map((_, row) => rowOf(set, row));
  const agreeing = points.filter(([x, y], row) => {
    const distances = points.map((other, at) => (at === row ? 1e9 : Math.hypot(other[0] - x, other[1] - y)));
    return set.truth[distances.indexOf(Math.min(...distances))] === set.truth[row];
  });
  expect(agreeing.length / set.rows).toBeGreaterThan(0.85);
});

test("any set comes at any size, the same for one seed and different for the next", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...SET_NAMES),
      fc.integer({ min: 1, max: 70 }),
      fc.nat(),
      (name, rows, seed) => {
        const set = generate(name, { rows, seed });
        expect([set.data.length, set.truth.length]).toEqual([rows * set.columns, rows]);
        expect(set.data.every(Number.isFinite)).toBe(true);
        expect(generate(name, { rows, seed })).toEqual(set);
        expect(generate(name, { rows, seed: seed + 1 }).data).not.toEqual(set.data);
      },
    ),
  );
});

test("a published seed keeps its meaning", () => {
  expect(SET_NAMES.map((name) => `${name} ${rowOf(generate(name), 17).slice(0, 2)}`)).toMatchInlineSnapshot(`
    [
      "boat 0.546576,0.203187",
      "petals -0.941229,-0.273639",
      "saturn 1.177069,0.964445",
      "halfrings 1.010191,-0.687711",
      "spirals -0.557708,-0.498853",
      "regular 2.242531,-0.011204",
      "noisy-lines 3.839408,0.90809",
      "four-gauss 2.642421,5.047795",
      "easy-doughnut 4.237771,2.885354",
      "difficult-doughnut -0.237978,-1.475804",
      "blobs -1.169368,-12.358943",
      "uniform 0.132915,0.501901",
      "gaussian 0.814941,1.699773",
    ]
  `);
});

test("blobs take their shape from the options, and structureless data has one class", () => {
  const blobs = generate("blobs", { rows: 60, columns: 5, clusters: 6 });
  expect([blobs.columns, new Set(blobs.truth).size]).toEqual([5, 6]);
  expect(Math.max(...generate("blobs", { spread: 0 }).data)).toBeLessThan(5);
  expect(new Set(generate("gaussian", { columns: 3 }).truth).size).toBe(1);
});

test("the command prints the library's numbers, with the class last", () => {
  const set = generate("four-gauss", { rows: 12_000, seed: 3 });
  const [header, ...lines] = stablek(["generate", "four-gauss", "--rows", "12000", "--seed", "3"])
    .stdout.trimEnd()
    .split("\n");
  expect(header).toBe([...set.features, "class"].join(","));
  expect(lines.join("\n") === set.truth.map((label, row) => [...rowOf(set, row), label]).join("\n")).toBe(
    true,
  );
});

test("a reader that stops early draws no error", () => {
  const piped = ["-c", '"$0" "$1" generate boat --rows 200000 | head -n 1', process.execPath, bin];
  expect(spawnSync("sh", piped, { encoding: "utf8" })).toMatchObject({ stdout: "x1,x2,class\n", stderr: "" });
});

test.each([
  [["moons"], /no set called "moons".*halfrings/],
  [["boat", "--rows", "0"], /--rows/],
  [["boat", "--columns", "3"], /--columns does not apply to boat/],
  [["uniform", "--rows", "1000000", "--columns", "50000"], /at most 200,000,000 values/],
])("generate %j exits 2 and names the cause", (args, message) => {
  expect(stablek(["generate", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
