// A follow-up time and its event are tested together, and never one by one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cluster, predict, readTable, report } from "../../src/index.ts";
import { read, refusal, said } from "../data/support.ts";
import { json, QUICK } from "../run/support.ts";
import { launchChromium, openPage } from "../support/chromium.ts";
import { root, scratch } from "../support/command.ts";

const FILE = join(root, "test/explain/unequal-follow-up.csv");
/** By R's survdiff, of setosa against the other species. */
const P = 0.812797472662189;
const lines = readFileSync(FILE, "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(","));
const FEATURES = ["a", "b", "c", "d"];

/** The file under other names, with its events as `words`. */
const rewritten = (time, event, words = [0, 1]) =>
  [[...FEATURES, time, event], ...lines.map((cells) => cells.with(5, words[cells[5]]))]
    .map((cells) => cells.join("\t"))
    .join("\n");

async function expectLogRank(table, name, options = {}) {
  const result = await cluster(table, { ...QUICK, k: 2, ...options });
  expect(result.details.table.features).toEqual(FEATURES);
  expect(result.associations).toMatchObject([{ name, test: "log-rank", p: expect.closeTo(P, 9) }]);
  return result;
}

test.each([[[]], [["--survival", "OS_time,OS_event"]], [["--describe", "OS_time,OS_event"]]])(
  "with %j, unequal follow-up is no difference in survival",
  (flags) => {
    const { associations, preparation, options } = json(["run", FILE, ...flags]);
    expect(associations).toMatchObject([
      { name: "OS_time, OS_event", test: "log-rank", p: expect.closeTo(P, 9) },
    ]);
    expect(preparation).toMatchObject([{ step: "survival", automatic: flags[0] !== "--survival" }]);
    expect(options.survival).toEqual(["OS_time", "OS_event"]);
  },
);

test.each([
  ["time", "status", [1, 2]],
  ["time", "event", ["FALSE", "TRUE"]],
  ["futime", "fustat"],
  ["rfstime", "status"],
  ["OS.time", "OS"],
  ["PFI.time", "PFI"],
  ["OS", "OS_status"],
  ["t.rfs", "e.rfs"],
  ["time", "DEATH_EVENT"],
  ["duration", "event", ["no", "yes"]],
  ["OS_MONTHS", "OS_STATUS", ["0:LIVING", "1:DECEASED"]],
  ["Disease Free (Months)", "Disease Free Status", ["DiseaseFree", "Recurred/Progressed"]],
  ["survival_time", "vital_status", ["Alive", "Dead"]],
  ["timeToEvent", "censored", [1, 0]],
  ["graft.time", "graft.event"],
])("%s and %s are known by their names", async (time, event, words) => {
  await expectLogRank(await readTable(new Blob([rewritten(time, event, words)])), `${time}, ${event}`);
});

test.each([
  ["response_time", "response_status"],
  ["smoking_years", "smoking_status"],
  ["disease_duration", "disease_status"],
  ["duration", "status"],
  ["year", "event"],
  ["age", "death"],
  ["os_time", "pfs_event"],
  ["time", "status", [3, 7]],
])("%s and %s stay features", async (time, event, words) => {
  expect((await read(rewritten(time, event, words))).features).toEqual([...FEATURES, time, event]);
});

test("other names are given, also after reading, and a model then needs neither", async () => {
  const [text, survival] = [rewritten("tenure", "churned"), ["tenure", "churned"]];
  await expectLogRank(await readTable(new Blob([text]), { survival }), "tenure, churned");
  const { model, labels } = await expectLogRank(await readTable(new Blob([text])), "tenure, churned", {
    survival,
  });
  expect(
    (
      await predict(
        model,
        lines.map((cells) => cells.slice(0, 4).map(Number)),
      )
    ).labels,
  ).toEqual(labels);
});

test("each endpoint has its own test, in the annotations too", async () => {
  const table = [["id", ...FEATURES], ...lines.map((cells, row) => [`s${row}`, ...cells.slice(0, 4)])];
  const notes = lines
    .map(([, , , , time, event], row) => [`s${row}`, row % 2, time, row + 1, event])
    .reverse();
  const annotations = [["id", "PFS_STATUS", "OS_MONTHS", "PFS_MONTHS", "OS_STATUS"], ...notes].join("\n");
  const { associations } = await cluster(
    await readTable(new Blob([table.join("\n")]), { annotations: new Blob([annotations]) }),
    { ...QUICK, k: 2 },
  );
  expect(associations.map(({ name }) => name)).toEqual(["OS_MONTHS, OS_STATUS", "PFS_MONTHS, PFS_STATUS"]);
  expect(associations[0].p).toBeCloseTo(P, 9);
});

test("none, and naming a column as a feature, turn that off", async () => {
  const text = rewritten("time", "status");
  expect(said(await read(text))).toContain('where "1" is the event. --survival none');
  expect((await read(text, { survival: ["none"] })).columns).toBe(6);
  expect((await read(text, { columns: ["a", "time"] })).features).toEqual(["a", "time"]);
});

test.each([
  [{ survival: ["t"] }, "a column of times and then a column of events"],
  [{ survival: ["e", "t"] }, '"t" is none of 0 and 1'],
  [{ survival: ["t", "e"], exclude: ["e"] }, "is excluded"],
])("%j is refused", async (options, message) => {
  expect(await refusal(rewritten("t", "e"), options)).toContain(message);
});

test("a time that only the dead have is no follow-up", async () => {
  const text = rewritten("days_to_death", "vital_status", ["Alive", "Dead"]).replace(
    /[\d.]+\tAlive/g,
    "\tAlive",
  );
  expect(await refusal(text, { survival: ["5", "6"] })).toContain("missing for most rows without the event");
});

test("the report draws a curve per cluster, with the test", async () => {
  const path = join(scratch(), "report.html");
  writeFileSync(path, await report(await cluster(await readTable(FILE), { ...QUICK, k: 2 })));
  const browser = await launchChromium();
  try {
    const { page, errors } = await openPage(browser, pathToFileURL(path).href);
    const figure = page.locator('[data-figure="survival"]');
    await figure.scrollIntoViewIfNeeded();
    await figure.getByText("Log-rank p = 0.813").waitFor();
    expect([await figure.locator('[aria-label="line"] path').count(), errors]).toEqual([2, []]);
  } finally {
    await browser.close();
  }
});
