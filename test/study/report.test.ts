import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { report } from "../../dist/index.js";
import { generate } from "../../src/generate/generate.ts";
import { study } from "../../src/study/study.ts";
import { sweep } from "../../src/study/sweep.ts";
import { launchChromium, openPage } from "../support/chromium.ts";
import { scratch } from "../support/command.ts";

const NAME = "</script><i>x</i>";
const small = { ensembles: 6, ensembleSize: 6, kMax: 6, backend: "cpu" };
let browser;

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens a result's report from disk, at a phone's width, and gives its figures' names and its text. */
async function shown(result) {
  const path = join(scratch(), "report.html");
  writeFileSync(path, await report(result, { fileName: NAME }));
  const viewport = { width: 375, height: 700 };
  const { page, errors, foreignRequests } = await openPage(browser, pathToFileURL(path).href, { viewport });
  await page.waitForSelector("[data-figure] svg");
  const seen = await page.evaluate(() => ({
    figures: [...document.querySelectorAll("[data-figure]:has(svg)")].map((card) => card.dataset.figure),
    text: document.querySelector("main").textContent,
    width: document.documentElement.scrollWidth,
    broken: /NaN|undefined/.test(document.querySelector("main").innerHTML),
  }));
  expect([errors, foreignRequests, seen.broken]).toEqual([[], [], false]);
  expect(seen.width).toBeLessThanOrEqual(viewport.width);
  return seen;
}

test("a study's report draws the paper's figures and tables, with names as text", async () => {
  const sets = [
    { name: NAME, rows: generate("petals", { rows: 60 }) },
    { name: "regular", rows: generate("regular", { rows: 64 }) },
  ];
  const { figures, text } = await shown(await study(sets, small));
  expect(figures.sort()).toEqual(["figure-3", "figure-5", "figure-6", "figure-7"]);
  for (const words of [NAME, "Table II.", "Table III.", "Table IV.", "Table V.", "Table VI.", "Friedman"]) {
    expect(text).toContain(words);
  }
});

test("a study with too few ensembles for its indices still has a report", async () => {
  const result = await study([{ name: "a", rows: generate("boat", { rows: 30 }) }], {
    ...small,
    ensembles: 1,
  });
  expect((await shown(result)).text).toContain("too few ensembles");
});

test("a sweep's report plots each measure against the swept setting, and gives its command", async () => {
  const { figures, text } = await shown(
    await sweep(generate("blobs", { rows: 60 }), { ...small, kMax: [5, 8], seeds: 2 }),
  );
  expect(figures).toEqual(["k-by-kMax", "stability-by-kMax", "accuracy-by-kMax", "seconds-by-kMax"]);
  expect(text).toContain(
    `stablek sweep '${NAME}' --k-max 5,8 --ensembles 6 --ensemble-size 6 --backend cpu --seeds 2`,
  );
});

test("a sweep of seeds alone, with no classes and no timings, plots what it has", async () => {
  const { data, rows, columns } = generate("blobs", { rows: 60 });
  const result = await sweep({ data, rows, columns }, { ...small, seeds: 3, method: "paper" });
  const untimed = { ...result, runs: result.runs.map(({ seconds: _, ...run }) => run) };
  expect((await shown(untimed)).figures).toEqual(["k-by-seed", "stability-by-seed"]);
});

test("a sweep of several tables gives each its own k, and advises distrust only where that moved", async () => {
  const sets = [2, 3].map((clusters) => ({
    name: `${clusters} blobs`,
    rows: generate("blobs", { rows: 90, clusters, spread: 100 }),
  }));
  const result = await sweep(sets, { ...small, seeds: 2 });
  const { text } = await shown(result);
  expect(text).toContain("2 blobs: Every run gave k = 2.3 blobs: Every run gave k = 3.");
  expect(text).not.toMatch(/less trust|commonest k/);
  const moved = await shown({ ...result, runs: result.runs.with(3, { ...result.runs[3], k: 4 }) });
  expect(moved.text).toMatch(/3 blobs: 1 of 2 runs gave k = 3, and the rest gave 4.*less trust/);
});
