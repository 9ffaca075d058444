// Levels on the web page.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatCsv } from "../../src/core/csv.ts";
import { families } from "../run/levels-support.ts";
import { saved, settled } from "./site.ts";
import { byCommand, openWith, run } from "./support.ts";

const rows = families();
const CSV = formatCsv(Object.keys(rows[0]), rows.map(Object.values));

test("the tree chooses the labels to download, and a level does not stop the comparison with paper", async () => {
  const page = await openWith("families.csv", CSV);
  await page.$eval("#preparing", (group) => Object.assign(group, { open: true }));
  await page.selectOption("#prepare", "none");
  await page.fill("#level", "2");
  expect(await run(page)).toBe("done");
  await page.getByRole("radio", { name: "Level 1: 2 clusters" }).check();
  expect(await page.getByLabel("Markers").locator("tbody tr").first().textContent()).toMatch(/^0far1\.00/);
  expect(readFileSync(await saved(page, "Download labels"), "utf8")).toBe(
    byCommand(CSV, "--prepare", "none", "--k", "2").labels,
  );
  await page.getByRole("radio", { name: "Compare" }).check();
  expect(await settled(page)).toBe("done");
  expect(await page.textContent("#view")).toContain("Side by side");
});
