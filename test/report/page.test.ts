import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cluster, generate, InputError, readTable, report } from "../../dist/index.js";
import { bin, root, scratch } from "../support/command.ts";
import { blobsCsv, MARKUP, markupTookEffect } from "./blobs.ts";
import {
  colorsOnMap,
  drawn,
  IRIS,
  open,
  openReportOf,
  SMALL,
  SMALL_FLAGS,
  saved,
  written,
} from "./support.ts";

const FIGURES = ["consensus", "consensus-cdf", "features", "projection", "score", "splits", "stability"];

test("the command's report opens from disk with the answer and every figure, and its names stay text", async () => {
  const folder = scratch();
  const file = join(folder, MARKUP.file);
  writeFileSync(file, blobsCsv({ columns: MARKUP.columns, name: MARKUP.row }));
  const page = await open(
    written(["run", file, "--id", "name", "--scale", "standard", ...SMALL_FLAGS], folder),
  );
  expect(await page.textContent("h1")).toBe("3 clusters");
  expect(await page.textContent(".answer")).toMatch(
    /3 clear clusters.*120 rows fall into 3 clusters of 55, 39 and 26\./,
  );
  expect(await drawn(page)).toEqual(FIGURES);
  expect(await markupTookEffect(page)).toBe(false);
  expect(await page.title()).toContain(MARKUP.file);
  expect(await page.textContent("[data-figure=features] svg")).toContain(MARKUP.columns[0]);
  expect(await page.textContent("table")).toContain(MARKUP.row(""));

  const svg = (await saved(page, "Download What sets each cluster apart as SVG")).toString();
  expect(svg).toContain("&lt;script&gt;");
  expect(svg).not.toContain("<script");

  // The command that the page shows repeats the run, through a real shell.
  const script = `stablek() { "$NODE" "$BIN" "$@" --json; }; ${await page.textContent("code")}`;
  const env = { ...process.env, NODE: process.execPath, BIN: bin };
  const again = execFileSync("sh", ["-c", script], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
  expect(JSON.parse(again)).toEqual(JSON.parse(readFileSync(join(folder, "out/result.json"), "utf8")));
});

test("the arrow keys change k, which redraws the figures and keeps the chosen view", async () => {
  const page = await openReportOf(await cluster(await readTable(new Blob([blobsCsv()])), SMALL));
  const heatMap = () => page.getAttribute("[data-figure=consensus] image", "href");
  expect(await colorsOnMap(page)).toBe(3);
  const atThree = await heatMap();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowLeft");
  expect(await colorsOnMap(page)).toBe(2);
  expect(await page.textContent(".k-bar output")).toBe("the answer is 3");
  const atTwo = await heatMap();
  await page.getByRole("radio", { name: "All runs" }).check();
  expect(new Set([atThree, atTwo, await heatMap()]).size).toBe(3);
  await page.getByRole("radio", { name: "5", exact: true }).check();
  expect(await page.getByRole("radio", { name: "All runs" }).isChecked()).toBe(true);
  expect(await page.locator("table").first().locator("tbody tr").count()).toBe(5);
});

test("doubtful rows are marked on the map, and the least certain are listed", async () => {
  const result = await cluster(await readTable(IRIS, { truth: "class" }), { ...SMALL, k: 4 });
  const page = await openReportOf(result);
  const doubtful = result.confidence.filter((value) => value < 0.5).length;
  expect(doubtful).toBeGreaterThan(0);
  expect(await page.locator("[data-figure=projection] circle[stroke]").count()).toBe(doubtful);
  const least = result.confidence.indexOf(Math.min(...result.confidence));
  expect(await page.getByLabel("The least certain rows").locator("td").first().textContent()).toBe(
    String(least + 1),
  );
});

test("a dark page at a phone's width does not scroll sideways, and its figures download on white", async () => {
  const result = await cluster(await readTable(IRIS, { truth: "class" }), SMALL);
  const page = await openReportOf(result, { colorScheme: "dark", viewport: { width: 360, height: 700 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  const png = await saved(page, "Download Consensus heat map as PNG");
  const colors = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const at = (x, y) => context.getImageData(image.width * x, image.height * y, 1, 1).data.join();
    return [at(0, 0), at(0.15, 0.12)];
  }, png.toString("base64"));
  expect(colors[0]).toBe("255,255,255,255");
  expect(colors[1]).not.toBe(colors[0]);
});

test("a result that went through JSON gives a report without the figures that need details", async () => {
  const result = await cluster(await readTable(new Blob([blobsCsv()])), SMALL);
  const page = await openReportOf(JSON.parse(JSON.stringify(result)));
  expect(await page.textContent("h1")).toBe("3 clusters");
  expect(await drawn(page)).toEqual(["score", "stability"]);
});

test("without JavaScript the page still says the answer", async () => {
  const result = await cluster(await readTable(new Blob([blobsCsv()])), SMALL);
  const page = await openReportOf(result, { javaScriptEnabled: false });
  expect(await page.locator("h1").innerText()).toBe("3 clusters");
});

test("noise is reported as no clusters", async () => {
  const page = await openReportOf(await cluster(generate("gaussian", { rows: 200, columns: 4 }), SMALL));
  expect(await page.textContent("h1")).toBe("No clusters found");
  expect(await drawn(page)).toContain("projection");
});

test.each([
  ["one column", [[1], [2], [3], [11], [12], [13]], {}],
  [
    "four rows",
    [
      [0, 0],
      [0, 1],
      [9, 0],
      [9, 1],
    ],
    { method: "paper" },
  ],
  ["one ensemble of one", generate("petals"), { ensembles: 1, ensembleSize: 1, method: "paper" }],
  ["values near 1e200", [1, 2, 3, 11, 12, 13].map((at) => [at * 1e200, (at % 2) * 1e200]), {}],
  ["resampled rows", generate("petals"), { resample: 0.7, linkage: "average" }],
  ["a sample of the rows", generate("petals"), { sample: 60 }],
  ["Kmax 100", generate("regular"), { kMax: 100, method: "paper" }],
  [
    "ready-made partitions",
    [0, 0, 1, 1, 2, 2].map((at) => [at, at, at % 2, at % 2]),
    { fromLabels: true, ensembles: undefined, ensembleSize: 2 },
  ],
])("the report of %s draws at the answer and at Kmax, with no NaN", async (_, rows, options) => {
  const page = await openReportOf(await cluster(rows, { ...SMALL, ...options }));
  for (const radio of [".k-bar :checked", ".k-bar label:last-child input"]) {
    await page.check(radio);
    expect(await drawn(page)).toEqual(expect.arrayContaining(["consensus", "splits", "stability"]));
    const html = await page.innerHTML("main");
    expect(html.replace(/href="data:[^"]*"/g, "")).not.toMatch(/NaN|undefined|Infinity|⚠/);
  }
});

test.each([
  ["run --validate", ["run", IRIS, "--truth", "class", "--validate", ...SMALL_FLAGS], "easiness-by-pairing"],
  ["validate", ["validate", IRIS, "--clusters", "class"], "easiness-by-classification"],
  ["study", ["study", IRIS, join(root, "data/wine.csv"), "--truth", "class", ...SMALL_FLAGS], ""],
  ["sweep", ["sweep", IRIS, "--truth", "class", "--k-max", "4,6", "--ensembles", "5", "--seeds", "2"], ""],
])("%s writes a report with its figures", async (_, args, figure) => {
  const page = await open(written(args));
  const figures = await drawn(page);
  expect(figures.length).toBeGreaterThanOrEqual(2);
  expect(figures.join()).toContain(figure);
  expect(await page.textContent("main")).not.toMatch(/NaN|undefined|⚠/);
});

test("the report of 50,000 named rows is small", async () => {
  const table = await readTable(new Blob([blobsCsv({ rows: 50_000 })]), { id: "name" });
  const result = await cluster(table, { ...SMALL, kMax: 4, ensembles: 2, ensembleSize: 5, method: "paper" });
  expect((await report(result)).length).toBeLessThan(1e6);
});

test.each([
  [null, /takes the result of/],
  [[[1, 2]], /takes the result of/],
  [{ formatVersion: 1, labels: [0] }, /damaged/],
  [{ formatVersion: 2, labels: [0] }, /Update stablek/],
])("%j is refused", async (result, message) => {
  await expect(report(result)).rejects.toThrow(InputError);
  await expect(report(result)).rejects.toThrow(message);
});
