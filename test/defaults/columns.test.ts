// Tables whose columns are of several kinds and units.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draws, times } from "../../bench/quality/draws.mjs";
import {
  adding,
  clearTable,
  FLAGS,
  inOtherUnit,
  mixedSets,
  named,
  toCsv,
  UNITS,
  unrelatedColumn,
} from "../../bench/quality/mixed.mjs";
import { Random } from "../../src/core/random.ts";
import { adjustedRand, cluster, listColumns, predict, readTable, report } from "../../src/index.ts";
import { toTable } from "../../src/prepare/to-table.ts";
import { commandLine } from "../../src/report/command.ts";
import { columnOf, read } from "../data/support.ts";
import { expectRefusal, IRIS, json, save } from "../run/support.ts";
import { shownIn } from "../support/payload.ts";
import { asRead, clusterOf, columnsAt, expectReplay, FEW, stepsOf } from "./support.ts";
import { blobs, counts, truthOf } from "./tables.ts";

const draw = fc.nat(10_000).map((seed) => `clear ${seed}`);
const RUNS = { seed: 1, numRuns: 10 };

/** Three clear groups in three measurements. */
const truth = times(240, (row) => row % 3);
const plain = { columns: named("m", 3, (at) => blobs("plain", 240, 3, 9).map((row) => row[at])), truth };

/** Each group has its own of the `levels`, but for a quarter of the rows. */
function following(name, levels) {
  const random = draws(name);
  return truth.map((group) =>
    random.uniform() < 0.75 ? levels[group % levels.length] : random.pick(levels),
  );
}

describe("on a clear table, the labels survive", () => {
  test("a change of one column's unit", () =>
    fc.assert(
      fc.asyncProperty(draw, fc.nat(9), fc.constantFrom(...UNITS), async (name, at, factor) => {
        const table = clearTable(draws(name));
        const [before, after] = [await clusterOf(table), await clusterOf(inOtherUnit(table, at, factor))];
        expect(after.k).toBe(before.k);
        expect(adjustedRand(before.labels, after.labels)).toBeGreaterThan(0.98);
      }),
      RUNS,
    ));

  test("up to five unrelated flags, ratings or categories", () =>
    fc.assert(
      fc.asyncProperty(draw, fc.integer({ min: 1, max: 5 }), async (name, count) => {
        const random = draws(name);
        const table = clearTable(random);
        const more = named("u", count, () => unrelatedColumn(random, table.truth.length));
        expect((await clusterOf(adding(table, more))).labels).toEqual((await clusterOf(table)).labels);
      }),
      RUNS,
    ));

  test("flags written as 0 and 1, no and yes, or false and true", () =>
    fc.assert(
      fc.asyncProperty(draw, async (name) => {
        const random = draws(name);
        const table = clearTable(random);
        const flags = times(4, (at) =>
          table.truth.map((group) => +(random.uniform() < (at > 0 && (group + at) % 2 ? 0.9 : 0.15))),
        );
        const results = [];
        for (const words of FLAGS)
          results.push(
            await clusterOf(
              adding(
                table,
                named("f", 4, (at) => flags[at].map((flag) => words[flag])),
              ),
            ),
          );
        for (const { labels, preparation } of results)
          expect({ labels, preparation }).toEqual({
            labels: results[0].labels,
            preparation: results[0].preparation,
          });
        expect(results[0].accuracy).toBeGreaterThan(0.98);
      }),
      { ...RUNS, numRuns: 5 },
    ));
});

test.each([...mixedSets("tests", 1, true)].filter(({ group }) => !/shift/.test(group)))(
  "the groups are found, and a stored model repeats them: $group",
  async ({ csv }) => {
    const result = await cluster(await readTable(new Blob([csv]), { truth: "class" }), FEW);
    expect(result.accuracy).toBeGreaterThan(0.95);
    await expectReplay(result, await readTable(new Blob([csv.split("\n").slice(0, 60).join("\n")])));
  },
);

describe("a discrete column", () => {
  test("that only names the groups stays an annotation, under any name and however it is typed", async () => {
    const { data, rows, features, truth: species } = await readTable(IRIS, { truth: "class" });
    const measured = Object.fromEntries(
      features.map((name, at) => [name, times(rows, (row) => data[4 * row + at])]),
    );
    const { labels } = await clusterOf({ columns: measured });
    for (const flower of [species, species.map((name) => [...new Set(species)].indexOf(name))]) {
      const result = await clusterOf({ columns: { ...measured, flower } });
      expect(result.labels).toEqual(labels);
      expect(result.associations.map(({ name }) => name)).toEqual(["flower"]);
      expect(result.preparation[0]).toMatchObject({
        step: "leaveOut",
        columns: ["flower"],
        reason: expect.stringMatching(/names groups/),
      });
    }
  });

  test("is not backed by a copy of itself in other words", async () => {
    const random = draws("region");
    const code = truth.map(() => random.whole(1, 4));
    const result = await clusterOf(adding(plain, { code, region: code.map((at) => "NESW"[at - 1]) }));
    expect([result.k, columnsAt(result, "leaveOut")]).toEqual([3, ["code", "region"]]);
  });

  test("beside a wide block of measurements is an annotation", async () => {
    const wide = { columns: named("g", 60, (at) => blobs("wide", 240, 60, 2).map((row) => row[at])), truth };
    const words = named("w", 3, (at) => following(`w${at}`, ["a", "b", "c"]));
    expect(columnsAt(await clusterOf(adding(wide, words)), "leaveOut")).toEqual(["w0", "w1", "w2"]);
  });

  test("counts though its name ends in type, but known classes, sites and free text do not", async () => {
    const levels = ["a", "b", "c"];
    const words = {
      payment_type: following("p", levels),
      plan: following("q", levels),
      label: following("r", levels),
      site: following("s", levels),
    };
    const table = adding(plain, { ...words, remark: truth.map((_, row) => `note ${row}`) });
    const result = await clusterOf(table);
    expect([columnsAt(result, "weigh"), columnsAt(result, "leaveOut")]).toEqual([
      ["payment_type", "plan"],
      ["label", "site", "remark"],
    ]);
    const { columns } = await listColumns(new Blob([toCsv(table)]));
    expect(columns.filter(({ weighed }) => weighed).map(({ name }) => name)).toEqual([
      "payment_type",
      "plan",
    ]);
  });

  test("that is left out costs no row its label, and a model does not need it", async () => {
    const random = draws("gaps");
    const table = adding(plain, { colour: truth.map(() => random.pick(["red", "blue", ""])) });
    const result = await clusterOf(table, { missing: "drop" });
    expect(result.labels).not.toContain(null);
    await expectReplay(result, await asRead(plain));
  });
});

describe("words on a scale", () => {
  const stepsIn = async (levels, options) => {
    const table = await asRead(
      {
        columns: {
          size: times(10 * levels.length, Math.sqrt),
          answer: times(10 * levels.length, (row) => levels[row % levels.length]),
        },
      },
      { columns: ["answer"] },
    );
    return columnOf(toTable(table, { prepare: "auto", ...options }), 0).slice(0, levels.length);
  };

  test.each([
    "strongly disagree,Disagree,Somewhat disagree,Neither agree nor disagree,Somewhat agree,Agree,Strongly Agree",
    "Very dissatisfied,Dissatisfied,Neutral,Satisfied,Very satisfied",
    "Not at all likely,Not very likely,Somewhat likely,Very likely,Extremely likely",
    "Never,Rarely,Sometimes,Often,Always",
    "never,monthly,weekly,daily",
    "XS,S,M,L,XL",
    "small,medium,large",
    "very low,low,medium,high,very high",
    "Poor,Fair,Good,Very good,Excellent",
    "none,mild,moderate,severe",
    "under 18,18-24,25 to 64,65+",
    "1 - no,2 - a bit,3 - lots",
  ])("keep their order: %s", async (levels) => {
    const steps = await stepsIn(levels.split(","));
    expect(steps.slice(1).map((step, at) => step - steps[at])).toEqual(
      steps.slice(1).map(() => expect.closeTo(steps[1] - steps[0], 9)),
    );
    expect(steps[1]).toBeGreaterThan(steps[0]);
  });

  test("count no answer as missing", async () => {
    const steps = await stepsIn(["Disagree", "Neutral", "Agree", "Don't know"]);
    expect(steps.slice(0, 3)).toContain(steps[3]);
  });

  test("are given one by --ordered, which the model and the report's command keep", async () => {
    const tier = following("tier", ["bronze", "silver", "gold"]);
    const table = adding(plain, { tier, rank: following("rank", ["page", "squire", "knight"]) });
    const flags = ["--ordered", "tier=Bronze,Silver,Gold", "--ordered", "rank=page,squire,knight"];
    const { options, preparation } = json(["run", save(toCsv(table)), "--truth", "class", ...flags]);
    expect(options.ordered).toEqual({
      tier: ["Bronze", "Silver", "Gold"],
      rank: ["page", "squire", "knight"],
    });
    expect(preparation).toContainEqual({
      step: "ordered",
      reason: "as asked",
      automatic: false,
      columns: ["tier", "rank"],
    });
    const result = await clusterOf(table, { ordered: options.ordered, weights: { m0: 2 } });
    expect(result.details.table.features).toEqual(["m0", "m1", "m2", "tier", "rank"]);
    await expectReplay(result, await asRead(table));
    const origin = shownIn(await report(result));
    expect(commandLine("run", origin)).toContain(
      "--ordered tier=Bronze,Silver,Gold --ordered rank=page,squire,knight --weights m0=2",
    );
    expectRefusal(["run", save(toCsv(table)), "--ordered", "tier=bronze,gold"], /"tier" also holds "silver"/);
    expectRefusal(["run", IRIS, "--ordered", "tier"], /--ordered must be a column with/);
  });
});

describe("weights", () => {
  test("multiply the features after scaling, and 0 leaves a column out", async () => {
    const [once, twice] = [{}, { weights: { M1: 2, m2: 0 } }].map((options) =>
      read(toCsv(plain), { truth: "class", scale: "standard", ...options }),
    );
    expect((await twice).features).toEqual(["m0", "m1"]);
    expect(columnOf(await twice, 1)).toEqual(columnOf(await once, 1).map((value) => 2 * value));
  });

  test("make a column count that would be left out", () => {
    const random = draws("flag");
    const file = save(toCsv(adding(plain, { '"a,b"': truth.map(() => random.pick(["no", "yes"])) })));
    const result = json(["run", file, "--truth", "class", "--weights", "a,b=20,m0=1"]);
    expect(result.options.weights).toEqual({ "a,b": 20, m0: 1 });
    expect(result.clusters.map(({ commonest }) => commonest["a,b"].share)).toEqual(
      result.clusters.map(() => 1),
    );
  });

  test.each(["m0", "m0=", "m0=-1", "m0=much"])("%j is refused", (weights) =>
    expectRefusal(["run", IRIS, "--weights", weights], /--weights must be columns with weights/),
  );
});

describe("dates", () => {
  const days = truth.map((group, row) => new Date(Date.UTC(2020 + 2 * group, 5, 1 + (row % 28))));
  const iso = (day) => day.toJSON().slice(0, 10);
  const SPELLINGS = {
    "2020-06-13": iso,
    "13/06/2020": (day) => iso(day).split("-").reverse().join("/"),
    "6/13/20": (day) => `6/${day.getUTCDate()}/${day.getUTCFullYear() % 100}`,
    "13 Jun 2020": (day) => day.toUTCString().slice(5, 16),
    "2020-06-13T00:00:00.000Z": (day) => day.toJSON(),
  };

  test.each(Object.keys(SPELLINGS))(
    "written as %s are profiled as dates, and are numbers when asked for",
    async (spelling) => {
      const table = adding(plain, { joined: days.map(SPELLINGS[spelling]) });
      const { clusters, associations, preparation } = await clusterOf(table);
      expect(clusters.map(({ dates }) => dates.joined.slice(0, 7)).sort()).toEqual([
        "2020-06",
        "2022-06",
        "2024-06",
      ]);
      expect(associations.at(-1)).toMatchObject({ name: "joined", dates: true, test: "kruskal-wallis" });
      expect(preparation[0].columns).toEqual(["joined"]);
      const result = await clusterOf(table, { columns: ["joined"] });
      expect(result.accuracy).toBe(1);
      expect(result.details.table.data[0]).toBe(days[0] / 86_400_000);
      // These few rows could be read either way, but the model knows which.
      await expectReplay(
        result,
        await readTable(new Blob([toCsv(table).split("\n").slice(0, 9).join("\n")])),
      );
    },
  );

  test("that could be read two ways are refused as a feature", () =>
    expect(
      clusterOf(adding(plain, { joined: truth.map((group) => `0${group + 1}/07/2020`) }), {
        weights: { joined: 1 },
      }),
    ).rejects.toThrow(/day or the month first/));
});

describe("values outrank names", () => {
  const random = draws("names");
  const isFeature = async (name, make) =>
    (await asRead(adding(plain, { [name]: times(240, make) }))).features.includes(name);

  test.each([
    ["sales_to_date", true, (row) => 20_000 + 13_000 * (row % 3) + random.whole(0, 999)],
    ["days_since_start_date", true, () => random.whole(0, 400)],
    ["Prandtl number", true, () => Math.round(10 ** (4 + random.normal() / 2))],
    ["zip", true, () => random.uniform(0, 5000)],
    ["order_date", false, () => random.whole(45_000, 45_900)],
    ["Invoice number", false, (row) => 70_000 * (1 + (row % 3)) + 7 * row],
    ["Lot number", false, (row) => 5000 + 37 * row + (row % 5)],
    ["zip", false, () => random.pick([2139, 94_110, 60_614])],
  ])("%s is a feature: %s", async (name, expected, make) =>
    expect(await isFeature(name, make)).toBe(expected),
  );

  const ratings = (code) => (row) => (row % 20 === 0 ? code : 1 + (row % 7) - (row % 7 > 4 ? 3 : 0));
  test.each([
    ["98 among ratings", ratings(98), [98]],
    ["88 among ratings", ratings(88), [88]],
    ["-1 among ratings", ratings(-1), [-1]],
    ["9 among several columns of ratings", ratings(9), [9]],
    ["a scale from -2 to 2", (row) => (row % 5) - 2, undefined],
    ["a third of the ages as 999", (row) => (row % 3 ? 20 + (row % 61) : 999), [999]],
  ])("%s gives the codes %j", async (_, make, codes) => {
    const table = toTable(await asRead({ columns: named("q", 2, () => times(240, make)) }), {
      prepare: "auto",
    });
    expect(table.recipe.encodings[0].codes).toEqual(codes);
  });

  test.each([
    ["a third of the products have it", (row) => (row % 3 ? 100 + row : 999)],
    ["the other prices end in 9", (row) => (row % 20 ? 109 + 10 * (row % 23) : 999)],
  ])("999 is a price where %s", async (_, make) =>
    expect(stepsOf(await clusterOf(adding(plain, { price: times(240, make) })))).not.toContain("codes"),
  );
});

describe("no cliffs", () => {
  test("shares of a whole are not logged, though most are next to nothing", async () => {
    const random = draws("topics");
    const rows = times(600, (row) => {
      const parts = times(9, (at) =>
        at % 3 === row % 3 ? random.uniform(1, 2) : random.uniform() < 0.7 ? 1e-10 : random.uniform(0, 0.3),
      );
      return parts.map((part) => part / parts.reduce((a, b) => a + b));
    });
    const result = await cluster(rows, FEW);
    expect([stepsOf(result), adjustedRand(result.labels, truthOf(rows))]).toEqual([[], 1]);
  });

  test("groups that only another plausible preparation shows are found, and the result says so", async () => {
    const random = draws("rival");
    const levels = times(30, () => Math.exp(1.5 * random.normal()));
    const rows = truth.map((group) =>
      levels.map((level) => Math.round(500 * 6 ** group * level * Math.exp(0.2 * random.normal()))),
    );
    const result = await cluster(rows, FEW);
    expect(adjustedRand(result.labels, truth)).toBe(1);
    expect(result.preparation).toEqual([
      { step: "log", reason: "the likelier preparation shows no clusters", automatic: true },
    ]);
    await expectReplay(result, rows);
    expect((await cluster(rows, { ...FEW, normalise: "total" })).k).toBe(1);
  });

  test("one cell that is no count leaves counts as they are prepared", async () => {
    const rows = counts();
    for (const cell of [-1, 2.5])
      expect(stepsOf(await cluster(rows.with(3, rows[3].with(5, cell)), FEW))).toEqual([
        "normalise",
        "log",
        "centreRows",
        "components",
      ]);
  });

  test("no clusters names the columns that were left out", async () => {
    const random = draws("none");
    const columns = {
      ...named("m", 3, () => times(300, random.normal)),
      ...named("u", 2, () => unrelatedColumn(random, 300)),
    };
    expect((await clusterOf({ columns })).verdict).toBe(
      'No clusters: the 300 rows look like one population, without the columns "u0", "u1".',
    );
  });

  test("four flags that mostly agree are two groups, not a cluster for each pattern", async () => {
    const random = draws("four flags");
    const halves = times(300, (row) => row % 2);
    const columns = named("f", 4, () => halves.map((half) => (random.uniform() < 0.05 ? 1 - half : half)));
    expect((await clusterOf({ columns, truth: halves })).k).toBe(2);
  });
});

test("a table that was read is prepared once for each call, from the file's own cells, and is not changed", async () => {
  const table = await asRead(adding(plain, { m0: plain.columns.m0.with(5, "NA") }), { scale: "range" });
  const before = structuredClone(table.source);
  await expect(cluster(table, { method: "paper" })).rejects.toThrow(/row 6 \(line 7\)/);
  const [first, second] = [await cluster(table, FEW), await cluster(structuredClone(table), FEW)];
  expect(JSON.stringify(second)).toBe(JSON.stringify(first));
  expect(table.source).toEqual(before);
  expect((await predict(first.model, table)).labels).toEqual(first.labels);
});

test.each([900, 5000])(
  "three segments of %i customers are found, though most order and spend little",
  async (rows) => {
    const random = new Random(rows, "segments");
    const segments = times(rows, (row) => [0, 0, 0, 0, 0, 1, 1, 1, 2, 2][row % 10]);
    const around = (value, spread) => value * Math.exp(spread * random.normal());
    const customers = segments.map((segment) => ({
      orders: Math.ceil(around([3, 14, 60][segment], 0.3)),
      spend: +around([60, 500, 5000][segment], 0.4).toFixed(2),
      discount: +around([3, 25, 8][segment], 0.25).toFixed(1),
    }));
    const { k, labels, options } = await cluster(customers, FEW);
    expect([k, options.scale]).toEqual([3, "standard"]);
    expect(adjustedRand(labels, segments)).toBeGreaterThan(0.99);
  },
);
