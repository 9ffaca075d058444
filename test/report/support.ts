import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished } from "vitest";
// The built library, because vitest empties the style sheets that the source imports.
import { report } from "../../dist/index.js";
import { launchChromium, openPage } from "../support/chromium.ts";
import { root, scratch, stablek } from "../support/command.ts";

export const SMALL = { kMax: 8, ensembles: 10, ensembleSize: 15, backend: "cpu", threads: 1 };
export const SMALL_FLAGS = ["--k-max", "8", "--ensembles", "10", "--ensemble-size", "15", "--threads", "1"];
export const IRIS = join(root, "data/iris.csv");

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens a file from disk. The test fails if the page logs an error or asks for anything. */
export async function open(path, options) {
  const { page, errors, foreignRequests } = await openPage(browser, pathToFileURL(path).href, options);
  onTestFinished(async () => {
    await page.close();
    expect([...errors, ...foreignRequests]).toEqual([]);
  });
  return page;
}

export async function openReportOf(result, options) {
  const path = join(scratch(), "report.html");
  writeFileSync(path, await report(result));
  return open(path, options);
}

export function written(args, folder = scratch()) {
  const { status, stderr } = stablek([...args, "--out", join(folder, "out")]);
  expect(status, stderr).toBe(0);
  return join(folder, "out/report.html");
}

export function drawn(page) {
  return page.$$eval("[data-figure]:has(svg)", (cards) => cards.map((card) => card.dataset.figure).sort());
}

export function colorsOnMap(page) {
  return page.$$eval(
    "[data-figure=projection] circle[fill^='#']",
    (dots) => new Set(dots.map((dot) => dot.getAttribute("fill"))).size,
  );
}

export async function saved(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name }).click(),
  ]);
  return readFileSync(await download.path());
}
