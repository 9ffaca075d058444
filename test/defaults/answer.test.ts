import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import { adjustedRand, cluster, predict } from "../../src/index.ts";
import { BACKENDS, json, save } from "../run/support.ts";
import { groups } from "../selection/sets.mjs";
import { scratch, stablek } from "../support/command.ts";
import { blobs, mixedUnits, truthOf } from "./tables.ts";

const FEW = { ensembles: 12, threads: 1 };

test.each(BACKENDS)("on %s, Leiden's members part two interlocked rings", async (backend) => {
  const random = draws("chain");
  const rows = times(400, (row) => {
    const [x, y] = random.direction(2);
    return (row % 2 ? [x, y, 0] : [1 + x, 0, y]).map((value) => value + 0.05 * random.normal());
  });
  const { labels } = await cluster(rows, { ensembles: 6, backend });
  expect(
    adjustedRand(
      labels,
      times(400, (row) => row % 2),
    ),
  ).toBe(1);
});

describe("one population stays one", () => {
  const random = draws("one population");
  const poisson = (mean) => {
    let count = -1;
    for (let time = 0; time < mean; count++) time -= Math.log(random.uniform());
    return count;
  };
  const levels = times(300, () => 2 * Math.exp(1.5 * random.normal()));
  const depthOf = (row) => (row % 2 ? 1 : 8);
  const flags = (rate) => times(300, (row) => times(200, (flag) => +(random.uniform() < rate(row, flag))));

  test.each([
    ["counts at two depths", times(200, (row) => levels.map((level) => poisson(level * depthOf(row))))],
    ["a column and its square", times(500, () => random.uniform(-1, 1)).map((x) => [x, x * x])],
    ["many rare flags", flags(() => 0.02)],
    [
      "noise with a third of its cells missing",
      times(300, () => times(10, () => (random.uniform() < 0.3 ? Number.NaN : random.normal()))),
    ],
  ])("as %s", async (_, rows) => {
    expect((await cluster(rows, FEW)).verdict).toMatch(/^No clusters/);
  });

  test("but not flags that come in groups", async () => {
    const rows = flags((row, flag) => (flag % 6 === row % 3 ? 0.3 : 0.02));
    expect(adjustedRand((await cluster(rows, FEW)).labels, truthOf(rows))).toBeGreaterThan(0.95);
  });
});

describe("Kmax", () => {
  const grid = (count, size, gap) =>
    groups(
      "grid",
      times(count, (at) => [size, gap * (at % 10), gap * Math.floor(at / 10)]),
    );

  test("does not bound the answer unless it is given: 100 separate groups are counted", async () => {
    const { rows, truth } = grid(100, 12, 20);
    const { k, labels, options, warnings } = await cluster(rows, FEW);
    expect({ k, warnings }).toEqual({ k: 100, warnings: [] });
    expect(adjustedRand(labels, truth)).toBe(1);
    expect(options.kMax).toBe(20);
  });

  test("nor where 30 groups touch", async () => {
    expect((await cluster(grid(30, 60, 5.5).rows, FEW)).k).toBe(30);
  });

  test("stays as given, and makes room for a given k", async () => {
    const { rows } = grid(30, 10, 20);
    expect((await cluster(rows, { ...FEW, kMax: 20 })).options.kMax).toBe(20);
    expect((await cluster(blobs("few", 150, 3, 8), { ...FEW, k: 25 })).k).toBe(25);
  });
});

test("few members that each see a fifth of the rows still find five blobs", async () => {
  const { rows, truth } = groups(
    "five",
    times(5, (at) => [100, 12 * (at % 3), 12 * Math.floor(at / 3)]),
  );
  const { labels } = await cluster(rows, { ensembles: 10, resample: 0.2 });
  expect(adjustedRand(labels, truth)).toBe(1);
});

test("the terminal charts the score, whose longest bar is the chosen one, and says what the report says", () => {
  const [file, out] = [save(mixedUnits()), scratch()];
  const { stdout } = stablek(["run", file, "--ensembles", "12", "--out", out]);
  const { verdict, scores, k } = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  expect(scores.toSorted((a, b) => b.score - a.score)[0].k).toBe(k);
  const bars = stdout.split("\n").filter((line) => line.includes("█"));
  const longest = bars.toSorted((a, b) => b.split("█").length - a.split("█").length)[0];
  expect(longest).toMatch(new RegExp(`^ +${k} +${scores[k - 2].score.toFixed(2)} .*chosen`));
  expect(stdout).toContain(verdict);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain(`<p>${verdict}</p>`);
});

describe("outliers", () => {
  const clean = mixedUnits();
  const wrong = [7, 50, 121];
  const typed = clean.map((row, at) => (wrong.includes(at) ? row.with(at % 3, row[at % 3] * 100) : row));
  const others = (values) => values.filter((_, row) => !wrong.includes(row));

  test("from typing errors are named, and change nothing for the other rows", async () => {
    const [result, without] = [await cluster(typed, FEW), await cluster(others(clean), FEW)];
    expect(result.outliers).toEqual(wrong);
    expect(wrong.map((row) => result.confidence[row])).toEqual([0, 0, 0]);
    expect(adjustedRand(others(result.labels), without.labels)).toBe(1);
    const means = ({ clusters }) => clusters.map((each) => each.means).sort((a, b) => a.V1 - b.V1);
    expect(means(result)).toEqual(means(without));
    expect(result.details.labelsByK[result.k - 2]).toEqual(Uint16Array.from(result.labels));
    expect((await predict(result.model, typed)).outliers).toEqual(wrong);
  });

  test.each([[[]], [["--sample", "100"]]])(
    "are marked in labels.csv with %j, after a dropped row",
    (flags) => {
      const out = scratch();
      const file = save([["a", "b", "c", "d", "e"], ["NA", "NA", "NA", "NA", 2e5], ...typed]);
      const { outliers, confidence } = json([
        "run",
        file,
        "--ensembles",
        "8",
        "--validate",
        "--out",
        out,
        ...flags,
      ]);
      expect(outliers).toEqual(wrong.map((row) => row + 1));
      expect(outliers.map((row) => confidence[row])).toEqual([0, 0, 0]);
      const [, ...lines] = readFileSync(join(out, "labels.csv"), "utf8").trim().split(/\r?\n/);
      expect(lines.flatMap((line, row) => (line.endsWith(",1") ? [row] : []))).toEqual(outliers);
    },
  );
});

describe("predict", async () => {
  // One cluster lies at the origin, where values that are divided by 1,000 all land.
  const drawn = (name) => groups(name, [[100], [100, 12], [100, 0, 12]], 6).rows;
  const { model } = await cluster(drawn("training"), FEW);
  const fresh = drawn("fresh");

  test("is sure of fresh rows from the same clusters, or from only one of them", async () => {
    for (const rows of [fresh, fresh.slice(0, 100)]) {
      const { confidence, outliers, warnings } = await predict(model, rows);
      expect({ outliers, warnings }).toEqual({ outliers: [], warnings: [] });
      expect(confidence.filter((value) => value < 0.9).length).toBeLessThan(0.03 * rows.length);
    }
  });

  test("doubts a row the more, the further out it lies", async () => {
    const { confidence, outliers } = await predict(
      model,
      [0, 5.5, 20].map((far) => [0, 0, 0, 0, 0, far]),
    );
    expect(confidence).toEqual([
      expect.toSatisfy((value) => value > 0.9),
      expect.toSatisfy((value) => value > 0 && value < 0.9),
      0,
    ]);
    expect(outliers).toEqual([2]);
  });

  test.each([
    ["divided by 1,000", (value) => value / 1000, /much closer together/],
    ["multiplied by 1,000", (value) => value * 1000, /300 of 300 rows lie far/],
    ["shifted by one standard deviation", (value) => value + 1, /have shifted/],
  ])("warns of values %s", async (_, change, said) => {
    const { messages, warnings } = await predict(
      model,
      fresh.map((row) => row.map(change)),
    );
    expect(messages).toMatchObject([{ code: "unlike-training" }]);
    expect(warnings[0]).toMatch(said);
  });

  test("does not take fresh rows of a wide table for strange ones", async () => {
    const result = await cluster(blobs("wide", 45, 2000, 1), FEW);
    const rows = blobs("wide again", 45, 2000, 1);
    const { labels, warnings } = await predict(result.model, rows);
    expect(warnings).toEqual([]);
    expect(adjustedRand(labels, truthOf(rows))).toBe(1);
  });
});
