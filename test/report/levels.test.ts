// The tree of levels, and the page that follows it.
import { expect, test } from "vitest";
import { cluster, report } from "../../dist/index.js";
import { families, madeUpResult } from "../run/levels-support.ts";
import { threeBlobs } from "../run/support.ts";
import { colorsOnMap, drawn, openReportOf, SMALL, saved } from "./support.ts";

const tree = (page) => page.locator("[data-figure=levels] .plot-area");
const linesOf = (page, table) => page.getByLabel(table, { exact: true }).locator("tbody tr");
const swatches = (lines) =>
  lines.locator(".swatch").evaluateAll((all) => all.map(({ style }) => style.background));

async function clickLevel(page, level, levels) {
  const { width, height } = await tree(page).boundingBox();
  await tree(page).click({ position: { x: width / 2, y: (height * (level - 0.5)) / levels } });
}

test("a click or the keyboard shows a level in every figure and table", async () => {
  const result = await cluster(families(), { ...SMALL, prepare: "none", k: 6 });
  const page = await openReportOf(result);
  expect(await page.textContent(".answer")).toContain(
    "2 levels, of 2 and 6 clusters, and the answer is level 2",
  );
  expect(await page.textContent(".answer")).not.toContain("worth a look");
  expect(await tree(page).locator("[aria-description=clusters] rect").count()).toBe(8);
  expect(await colorsOnMap(page)).toBe(6);

  await clickLevel(page, 1, 2);
  expect(await colorsOnMap(page)).toBe(2);
  expect(await page.textContent(".k-bar label:has(:checked)")).toBe("2");
  expect(await page.textContent(".k-bar output")).toBe("level 1; the answer is 6");
  expect(await linesOf(page, "The clusters").allTextContents()).toEqual([
    expect.stringMatching(/^0108.*south \(100%\)row [345]/),
    expect.stringMatching(/^172.*north \(100%\)row [012]/),
  ]);
  expect(await linesOf(page, "Markers").allTextContents()).toEqual([
    expect.stringMatching(/^0far1\.00/),
    expect.stringMatching(/^1far0\.00/),
  ]);
  expect(await linesOf(page, "Rows by site").allTextContents()).toEqual(["01080", "1072"]);
  expect(await swatches(linesOf(page, "Markers"))).toEqual(
    await tree(page)
      .locator("[aria-description=clusters] rect")
      .evaluateAll((bars) => bars.slice(0, 2).map((bar) => getComputedStyle(bar).fill)),
  );

  const first = page.getByRole("radio", { name: "Level 1: 2 clusters" });
  expect((await first.boundingBox()).height).toBe((await tree(page).boundingBox()).height / 2);
  await first.focus();
  for (const [key, k] of [
    ["ArrowDown", 6],
    ["ArrowUp", 2],
  ]) {
    await page.keyboard.press(key);
    expect(await linesOf(page, "The clusters").count()).toBe(k);
  }
  await page.getByRole("radio", { name: "4", exact: true }).check();
  expect(await page.locator(".level-tree :checked").count()).toBe(0);
  expect((await saved(page, "Download Levels as SVG")).toString()).toContain("6 clusters");
});

test("a stored result draws its tree, and one with no levels still makes a report", async () => {
  const stored = JSON.parse(JSON.stringify(await cluster(families(), { ...SMALL, prepare: "none", k: 6 })));
  const page = await openReportOf(stored);
  expect(await drawn(page)).toEqual(["levels", "score", "stability"]);
  expect(await page.getByRole("radio", { name: /^Level/ }).count()).toBe(0);
  const { levels: _, ...earlier } = { ...stored, alternatives: [{ k: 2, support: 1 }] };
  const without = await openReportOf(earlier);
  expect(await drawn(without)).toEqual(["score", "stability"]);
  expect(await without.textContent(".answer")).toContain("Also worth a look: k = 2.");
});

test("an answer that is the only level gets no tree", async () => {
  const page = await openReportOf(await cluster(threeBlobs(120).rows, SMALL));
  expect(await page.textContent(".answer")).toContain("That is the only level.");
  expect(await drawn(page)).not.toContain("levels");
});

test("levels of up to 1,000 clusters, with a background, make a page of modest size that draws at each", async () => {
  const ks = [5, 10, 200, 1000];
  const result = await madeUpResult({ ks, answer: 2, background: 0.4 });
  expect((await report(result)).length).toBeLessThan(2e6);
  const page = await openReportOf(result, { viewport: { width: 360, height: 700 } });
  expect(await page.textContent(".facts")).toMatch(/^mean confidence1\.00.*<1%of rows are outliers3\d%$/);
  expect((await page.locator(".k-bar label").allTextContents()).slice(-4)).toEqual([
    "8",
    "10",
    "200",
    "1000",
  ]);
  for (const [at, k] of ks.entries()) {
    await clickLevel(page, at + 1, ks.length);
    expect(await linesOf(page, "The clusters").count()).toBe(k);
    expect(await colorsOnMap(page)).toBe(Math.min(k, 20));
    expect(await linesOf(page, `Associations at k = ${k}`).count()).toBe(3);
    expect(await linesOf(page, "Events by months, died").count()).toBe(Math.min(k, 100));
    const doubtful = result.outliers.includes(k) ? [] : [`${k + 1}${result.levels[at].labels[k]}0.25`];
    expect(await linesOf(page, `The least certain rows at k = ${k}`).allTextContents()).toEqual(doubtful);
    expect(await drawn(page)).toEqual(
      expect.arrayContaining(["consensus", "features", "splits", "survival"]),
    );
    const html = await page.innerHTML("main");
    expect(html.replace(/href="data:[^"]*"/g, "")).not.toMatch(/NaN|undefined|Infinity|⚠/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  }
  expect(await page.locator("[data-figure=consensus] .switch label").allTextContents()).toEqual(["All runs"]);
  expect(await page.locator("[aria-description=background] circle").count()).toBe(
    Math.floor((5000 * result.outliers.length) / result.labels.length),
  );
});
