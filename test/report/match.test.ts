// The report of a refit, whose clusters have an earlier model's numbers.
import { expect, test } from "vitest";
import { cluster } from "../../dist/index.js";
import { PALETTE } from "../../src/report/plot/palette.ts";
import { kindsOf } from "../model/cohorts.ts";
import { openReportOf, SMALL } from "./support.ts";

test("it says what changed, and every table and figure has the earlier numbers and colours", async () => {
  const draw = kindsOf("months", 8, { gap: 12 });
  const { model } = await cluster(draw(90, 70, 50).rows, SMALL);
  const page = await openReportOf(await cluster(draw(40, 0, 80, 60).rows, { ...SMALL, match: model }));
  const cells = (table) =>
    page
      .getByLabel(table, { exact: true })
      .locator("tbody tr")
      .evaluateAll((lines) => lines.map(({ cells }) => `${cells[0].textContent} ${cells[1].textContent}`));
  expect(await cells("Changes since the earlier model")).toEqual([
    "0 shrank",
    "1 vanished",
    "2 grew",
    "3 new",
  ]);
  expect(await cells("The clusters")).toEqual(["2 80", "3 60", "0 40"]);
  expect([...new Set((await cells("Markers")).map(([number]) => number))]).toEqual(["2", "3", "0"]);
  for (const [figure, part] of [
    ["projection", "text"],
    ["features", "x-axis tick label"],
    ["consensus", "x-axis tick label"],
  ]) {
    const texts = await page.locator(`[data-figure=${figure}] [aria-label="${part}"] text`).allTextContents();
    expect(texts.sort(), figure).toEqual(["0", "2", "3"]);
  }
  const fills = await page.$$eval("[data-figure=projection] circle[fill^='#']", (dots) =>
    dots.map((dot) => dot.getAttribute("fill")),
  );
  expect(new Set(fills)).toEqual(new Set([0, 2, 3].map((number) => PALETTE[number])));
});
