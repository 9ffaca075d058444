import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium, openPage } from "../support/chromium.ts";
import { scratch, stablek } from "../support/command.ts";
import { drop, serveDemo, setSizes, settled } from "./site.ts";

export const SMALL = { kMax: 8, ensembles: 10, ensembleSize: 15 };
export const site = await serveDemo();
const browsers = { cpu: await launchChromium(), webgpu: await launchChromium({ webgpu: true }) };

afterAll(async () => {
  site.close();
  for (const browser of Object.values(browsers)) await browser.close();
});

/** The test fails if the page logs an error or asks another origin for anything. */
export async function open(backend = "cpu", url = site.url, options = {}) {
  const { page, errors, foreignRequests } = await openPage(browsers[backend], url, options);
  onTestFinished(async () => {
    await page.close();
    expect([...errors, ...foreignRequests]).toEqual([]);
  });
  return page;
}

/** The page after it has clustered `content` with small ensembles. */
export async function openWith(name, content, backend = "cpu") {
  const page = await open(backend);
  await setSizes(page, SMALL);
  if (backend === "webgpu") await page.selectOption("#backend", backend);
  await drop(page, name, content);
  await settled(page);
  return page;
}

export async function run(page) {
  await page.getByRole("button", { name: "Run", exact: true }).click();
  return settled(page);
}

/** What the command gives for the same file and sizes. */
export function byCommand(content, ...flags) {
  const folder = scratch();
  writeFileSync(join(folder, "data.csv"), content);
  const sizes = ["--k-max", "8", "--ensembles", "10", "--ensemble-size", "15"];
  const { stdout } = stablek(["run", "data.csv", ...sizes, ...flags, "--json", "--out", "out"], {
    cwd: folder,
  });
  return { k: JSON.parse(stdout).k, labels: readFileSync(join(folder, "out/labels.csv"), "utf8") };
}

/** The columns of labels.csv that rounding cannot touch: those before the confidence. */
export function rowsAndClusters(csv) {
  const lines = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return lines.map((cells) => cells.slice(0, lines[0].indexOf("confidence")).join());
}
