// The main path of the web page, and a report, in Firefox. Playwright drives only its own build of that.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { findFirefox } from "../../scripts/lib/programs.mjs";
import { blobsCsv } from "../report/blobs.ts";
import { IRIS, save } from "../run/support.ts";
import { scratch, stablek } from "../support/command.ts";
import { serveDemo } from "./site.ts";

const site = await serveDemo();
afterAll(() => site.close());

/** A page of a Firefox that saves its downloads in `folder`. The test fails if the page throws. */
async function open(url, folder) {
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": folder };
  const browser = await launch({ browser: "firefox", executablePath: findFirefox(), extraPrefsFirefox });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  page.setDefaultTimeout(120_000);
  await page.setViewport({ width: 1200, height: 800 });
  await page.goto(url);
  return page;
}

const headed = (page, title) =>
  page.waitForFunction(
    (text) => document.querySelector("h1")?.textContent === text && document.body.dataset.state === "done",
    {},
    title,
  );

test("the page clusters its first set and an opened file, and gives the command's labels", async () => {
  const [folder, file] = [scratch(), save(blobsCsv())];
  const page = await open(site.url, folder);
  await headed(page, "6 clusters");
  await (await page.$("#file")).uploadFile(file);
  await headed(page, "3 clusters");
  await page.click("#save-labels");
  stablek(["run", file, "--out", join(folder, "out")]);
  const read = (name) => existsSync(join(folder, name)) && readFileSync(join(folder, name), "utf8");
  await expect.poll(() => read("labels.csv"), { timeout: 30_000 }).toBe(read("out/labels.csv"));
});

test("a report draws at another k, with its map of neighbourhoods", async () => {
  const out = scratch();
  stablek(["run", IRIS, "--truth", "class", "--out", out]);
  const page = await open(pathToFileURL(join(out, "report.html")).href, out);
  await page.click(".k-bar label:nth-child(3)");
  await page.click("[data-figure=projection] .switch label:last-child");
  await page.waitForSelector("[data-figure=projection] [aria-busy=false]");
  const count = (selector) => page.$$eval(selector, (found) => found.length);
  expect([
    await count("[data-figure] svg[role=img]"),
    await count("[data-figure=projection] circle"),
  ]).toEqual([7, 150]);
  expect(await page.$eval("main", (main) => main.textContent)).toMatch(/UMAP 1.*The clusters at k = 4/s);
});
