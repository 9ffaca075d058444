import { spawn } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { blobsCsv, MARKUP, markupTookEffect } from "../report/blobs.ts";
import { root, scratch } from "../support/command.ts";
import { drop, saved, setSizes, settled } from "./site.ts";
import { byCommand, open, openWith, rowsAndClusters, run, SMALL, site } from "./support.ts";

describe.each([
  ["webgpu", /on WebGPU/, 50],
  ["cpu", /on the CPU/, 2000],
])("in a browser that gives %s", (backend, ranOn, manyEnsembles) => {
  test("a dropped file of separate blobs gives the command's k and labels", async () => {
    const page = await openWith("blobs.csv", blobsCsv(), backend);
    const expected = byCommand(blobsCsv());
    expect(expected.k).toBe(3);
    expect(await page.textContent("h1")).toBe("3 clusters");
    expect(await page.textContent("#status")).toMatch(ranOn);
    expect(await page.textContent("#status")).toMatch(/took \d+\.\d+ s/);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    const labels = readFileSync(await saved(page, "Download labels"), "utf8");
    expect(rowsAndClusters(labels)).toEqual(rowsAndClusters(expected.labels));
    if (backend === "cpu") expect(labels).toBe(expected.labels);
  });

  test("a long run shows progress, can be cancelled, and leaves the page able to run again", async () => {
    const page = await open(backend);
    await page.selectOption("#backend", backend);
    await setSizes(page, { kMax: 20, ensembles: manyEnsembles, ensembleSize: 25 });
    await drop(page, "long.csv", blobsCsv({ rows: 600 }));
    // Pressed from inside the page at the first progress, so that no machine is quick enough to finish first.
    await page.waitForFunction(() => {
      const started = document.querySelector("h1")?.textContent.startsWith("600 rows, 3");
      const moving = started && document.querySelector("progress").value > 0;
      if (moving) document.querySelector("#cancel").click();
      return moving;
    });
    expect(await settled(page)).toBe("cancelled");
    expect(await page.isDisabled("#save-labels")).toBe(true);
    await setSizes(page, SMALL);
    expect(await run(page)).toBe("done");
    expect(await page.textContent("h1")).toBe("3 clusters");
    expect(await page.textContent("#status")).toMatch(ranOn);
  });
});

test("it opens on a built-in set and clusters it, also at a phone's width", async () => {
  const page = await open("cpu", site.url, { viewport: { width: 360, height: 700 } });
  expect(await settled(page)).toBe("done");
  expect(await page.textContent("h1")).toBe("6 clusters");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});

test("running on both back ends loads under 400 kB, and the binary formats' readers come when needed", async () => {
  site.served.length = 0;
  const page = await openWith("blobs.csv", blobsCsv(), "webgpu");
  await page.selectOption("#backend", "cpu");
  await run(page);
  expect(await page.textContent("#status")).toMatch(/on the CPU/);
  expect(site.served.reduce((sum, { gzipped }) => sum + gzipped, 0)).toBeLessThan(400_000);
  const loaded = () => site.served.map(({ url }) => url).join();
  expect(loaded()).not.toMatch(/binary-worker/);
  for (const name of ["pandas.xlsx", "zstd.parquet", "float32.npy"]) {
    await drop(page, name, readFileSync(join(root, "test/data/files", name)));
    expect(await settled(page), await page.textContent("#error")).toBe("done");
    expect(loaded()).toContain("binary-worker");
  }
  expect(site.served.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("a bad file gets a message that names its field, and a setting mends it", async () => {
  const content = blobsCsv().replace(/(item 7,)[^,]*/, "$1oops");
  const page = await openWith("gap.csv", content);
  expect(await settled(page)).toBe("failed");
  expect(await page.getByRole("alert").textContent()).toMatch(/“Missing: drop, drop-columns or mean”/);
  await page.selectOption("[name=missing]", "drop");
  expect(await run(page)).toBe("done");
  expect(await page.isVisible("#error")).toBe(false);
  expect(readFileSync(await saved(page, "Download labels"), "utf8")).toBe(
    byCommand(content, "--missing", "drop").labels,
  );

  await drop(page, "picture.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"));
  expect(await settled(page)).toBe("failed");
  expect(await page.isDisabled("#save-report")).toBe(true);
  await page.fill("[name=kMax]", "1");
  await page.selectOption("#set", "iris");
  await settled(page);
  expect(await page.getByRole("alert").textContent()).toMatch(/“Kmax” must be/);
});

test("the chosen columns are the ones clustered", async () => {
  const page = await openWith("blobs.csv", blobsCsv());
  await page.getByLabel("Use of b").selectOption("leave out");
  await page.getByLabel("Use of c").selectOption("leave out");
  await page.getByLabel("Use of name").selectOption("row names");
  await run(page);
  const expected = byCommand(blobsCsv(), "--id", "name", "--exclude", "b,c");
  expect(expected.k).toBe(2);
  expect(readFileSync(await saved(page, "Download labels"), "utf8")).toBe(expected.labels);
});

test.each([
  ["pam", "average"],
  ["kmeans", "spectral"],
])("%s members with %s linkage give the command's labels", async (clusterer, linkage) => {
  const page = await openWith("blobs.csv", blobsCsv());
  await page.selectOption("[name=clusterer]", clusterer);
  await page.selectOption("[name=linkage]", linkage);
  expect(await run(page), await page.textContent("#error")).toBe("done");
  expect(readFileSync(await saved(page, "Download labels"), "utf8")).toBe(
    byCommand(blobsCsv(), "--clusterer", clusterer, "--linkage", linkage).labels,
  );
});

test("markup in names stays text, in the page and in the report that it downloads", async () => {
  const page = await openWith(MARKUP.file, blobsCsv({ columns: MARKUP.columns, name: MARKUP.row }));
  await page.getByLabel("Use of name").selectOption("row names");
  await run(page);
  expect(await page.textContent("#set")).toContain(MARKUP.file);
  const path = join(scratch(), "report.html");
  copyFileSync(await saved(page, "Download report"), path);
  for (const shown of [page, await open("cpu", pathToFileURL(path).href)]) {
    expect(await shown.textContent("[data-figure=features] svg")).toContain(MARKUP.columns[0]);
    expect(await shown.textContent("table")).toContain(MARKUP.row(""));
    expect(await markupTookEffect(shown)).toBe(false);
  }
});

test("the other tabs compare the methods, draw easiness curves and run sweeps", async () => {
  const page = await openWith("blobs.csv", blobsCsv());
  const look = async (name) => {
    await page.getByRole("radio", { name, exact: true }).check();
    expect(await settled(page), await page.textContent("#error")).toBe("done");
    expect(await page.locator("#view svg").count()).toBeGreaterThanOrEqual(2);
    return page.textContent("#view");
  };
  expect(await look("Compare")).toMatch(/Both methods find 3 clusters.*labels are the same/);
  expect(await look("Easiness")).toMatch(/naive Bayes.*k = 3 \(the answer\)/s);
  expect(await look("NNge")).toContain("(NNge)");
  const byKMax = await look("Sweep");
  expect(await look("Number of rows")).not.toBe(byKMax);
  expect(await look("Result")).toMatch(/^3 clusters/);
});

test("points drawn with the mouse and the keyboard are clustered", async () => {
  const page = await open();
  await setSizes(page, SMALL);
  await page.getByRole("button", { name: "Draw points" }).click();
  await page.click("canvas", { position: { x: 90, y: 90 }, clickCount: 4 });
  for (const key of [...Array(16).fill("ArrowRight"), ...Array(4).fill("Space")])
    await page.keyboard.press(key);
  await page.getByRole("button", { name: "Cluster them" }).click();
  await settled(page);
  expect(await page.textContent(".answer")).toContain("96 rows fall into 2 clusters of 48 each");
});

test("npm run demo serves the page with its styles, and it clusters", async () => {
  const server = spawn(process.execPath, [join(root, "scripts/demo.mjs"), "--host", "127.0.0.1"], {
    env: { ...process.env, NO_COLOR: "1" },
  });
  onTestFinished(() => void server.kill());
  const url = await new Promise((resolve, reject) => {
    server.on("exit", reject);
    server.stdout.on("data", (text) => {
      const address = String(text).match(/http:\S+/);
      if (address) resolve(address[0]);
    });
  });
  const page = await open("cpu", url);
  expect(await settled(page)).toBe("done");
  expect(await page.$eval(".k-bar", (bar) => getComputedStyle(bar).position)).toBe("sticky");
});

test("a button times both back ends, as a table to paste", async () => {
  const page = await openWith("blobs.csv", "x,y\n1,1\n1,2\n2,1\n8,8\n8,9\n9,8\n", "webgpu");
  await page.getByRole("button", { name: "Time this machine" }).click();
  expect(await settled(page)).toBe("done");
  const text = await page.textContent("#view");
  expect(text).toContain("a software adapter, not a GPU");
  expect(text).toMatch(/\| k-means +\| [^|]+\| +[\d.]+ \| +[\d.]+ \| +[\d.]+ \|/);
});
