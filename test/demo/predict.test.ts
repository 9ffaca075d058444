// Labelling new rows on the page.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kindsOf, onAnotherPlatform } from "../model/cohorts.ts";
import { save } from "../run/support.ts";
import { succeed } from "../support/command.ts";
import { saved, settled } from "./site.ts";
import { open, openWith, run, site } from "./support.ts";

const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");

async function pick(page, name, path) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name }).click(),
  ]);
  await chooser.setFiles(path);
}

test("new rows get the command's labels, from the result's model or from a saved one", async () => {
  const draw = kindsOf("page", 20);
  const page = await openWith("first.csv", csvOf(draw(50, 40, 30).rows));
  await page.getByText("Labelling new rows").click();
  const model = save(readFileSync(await saved(page, "Download model")), "model.json");
  const cohort = save(csvOf(onAnotherPlatform(draw(20, 20, 20, 10).rows)), "<b>next.csv");
  const expected = succeed(["predict", model, cohort, "--align", "--levels"]).stdout;

  await pick(page, "Open new rows", cohort);
  await page.getByText("70 new rows, 70 outliers").waitFor();
  expect(await page.textContent("#view")).toMatch(/<b>next\.csv.*another batch or platform, give “Align”/);
  await page.getByLabel("Align").check();
  await page.getByText("70 new rows, 10 outliers").waitFor();
  expect(readFileSync(await saved(page, "Download predictions"), "utf8")).toBe(expected);
  await page.getByRole("button", { name: "Back to the result" }).click();
  await settled(page);
  expect(await page.textContent("h1")).toBe("3 clusters");

  const other = await open();
  await settled(other);
  await other.getByText("Labelling new rows").click();
  await other.getByLabel("Align").check();
  await pick(other, "Open new rows", cohort);
  await other.getByText(/lacks 2 columns/).waitFor();
  await pick(other, "Open a model", cohort);
  await other.getByText(/is no model/).waitFor();
  await pick(other, "Open a model", model);
  await other.getByText("70 new rows, 10 outliers").waitFor();
  expect(readFileSync(await saved(other, "Download predictions"), "utf8")).toBe(expected);
});

test("on a phone, Align is no setting of a run", async () => {
  const page = await open("cpu", site.url, { viewport: { width: 360, height: 700 } });
  await settled(page);
  await page.getByText("Labelling new rows").click();
  await page.getByLabel("Align").check();
  expect(await run(page)).toBe("done");
});
