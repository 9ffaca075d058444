// Each cluster's description, and the methods paragraph.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { Random } from "../../src/core/random.ts";
import { mostTelling } from "../../src/explain/markers.ts";
import { cluster, readTable } from "../../src/index.ts";

const QUICK = { ensembles: 4, backend: "cpu" };

function shop(rows = 240) {
  const random = new Random(0, "shop");
  return Array.from({ length: rows }, (_, row) => {
    const isKeen = row % 3 === 0;
    return {
      spend: (isKeen ? 5000 : 1000) + 100 * random.normal(),
      age: (isKeen ? 30 : 60) + 2 * random.normal(),
      height: 170 + 5 * random.normal(),
      plan: isKeen && row % 12 !== 0 ? "Pro" : "Free",
      site: random.uniform() < 0.5 ? "north" : "south",
    };
  });
}

describe("a description", () => {
  test("has the original units and words, and what a cluster has before what it lacks", async () => {
    const { clusters } = await cluster(shop(), {
      ...QUICK,
      k: 2,
      log: true,
      categorical: ["plan"],
      weights: { plan: 0.1 },
    });
    expect(clusters[1].description).toMatch(
      /^High spend \((4,9|5,0)\d\d against (9\d\d|1,0\d\d)\); plan is mostly Pro \(75% against 0%\); low age \((29|30)\.\d against (59|60)\.\d\)\.$/,
    );
    expect(clusters[0].description).toMatch(
      /^High age .*plan is always Free \(100% against 25%\); low spend/,
    );
  });

  test("claims nothing of one population", async () => {
    const { clusters } = await cluster(
      shop().map(({ height }) => [height]),
      QUICK,
    );
    expect(clusters.map(({ description }) => description)).toEqual(["All of the rows."]);
  });

  test("leaves what a cluster has most of the places, however much it lacks", () => {
    const aucs = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 25 });
    fc.assert(
      fc.property(aucs, (own) => {
        const shown = mostTelling(
          own.map((auc) => ({ auc })),
          5,
        ).map(({ auc }) => auc > 0.5);
        expect(shown).toEqual(shown.toSorted().reverse());
        expect(shown.filter(Boolean).length).toBeGreaterThanOrEqual(
          Math.min(3, own.filter((auc) => auc >= 0.7).length),
        );
      }),
      { seed: 1 },
    );
  });

  test("of an embedding names genes", async () => {
    const table = await readTable("test/data/files/csr.h5ad", { layer: "X_pca" });
    const genes = (await readTable("test/data/files/csr.h5ad")).features;
    const { clusters } = await cluster(table, { ...QUICK, k: 2, kMax: 2 });
    expect(new Set(clusters.flatMap(({ markers }) => markers.map(({ name }) => name)))).toEqual(
      new Set(genes),
    );
  });
});

describe("the methods paragraph", () => {
  test("has the version, the seed, the steps and the papers of the run", async () => {
    const options = { ...QUICK, seed: 7, logColumns: ["spend"], scale: "standard", bootstrap: 2 };
    const { methods, k } = await cluster(shop(), options);
    for (const part of [
      `stablek ${version} (method auto, seed 7)`,
      'log2(1 + x) was taken of "spend"; the columns were standardised',
      `which gave ${k} clusters`,
      "Leiden runs (Traag",
      "4 ensembles of 25 runs (Kuncheva and Vetrov",
      "2 bootstrap resamples (Hennig",
      "chi-squared",
    ])
      expect(methods).toContain(part);
  });

  test("names nothing that was not done", async () => {
    const rows = shop().map(({ spend, age }) => [spend, age]);
    const { methods } = await cluster(rows, { ...QUICK, method: "paper", k: 2, sample: 100 });
    expect(methods).toMatch(/^240 rows .* as they are\. .* sample of 100 rows.* a given k of 2/);
    expect(methods).not.toMatch(/Leiden|valley|log2|standardised|bootstrap|Annotations|batch|undefined|NaN/);
  });
});

test("a fit does not warn of a level that only an outlier has", async () => {
  const rows = shop();
  Object.assign(rows[5], { spend: 9e5, age: -4000, plan: "Odd" });
  const { outliers, warnings } = await cluster(rows, { ...QUICK, categorical: ["plan"] });
  expect(outliers).toContain(5);
  expect(warnings.join()).not.toContain("never saw");
});
