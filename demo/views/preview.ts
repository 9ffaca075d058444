import * as Plot from "@observablehq/plot";
import type { Table } from "../../src/browser.ts";
import { count } from "../../src/core/format.ts";
import type { Page } from "../../src/report/page.ts";
import { MUTED } from "../../src/report/plot/palette.ts";
import { dotRadius, planeOptions } from "../../src/report/run/scatter.ts";
import { project, someRows } from "../../src/report/summary/projection.ts";

const POINTS = 2000;

/** The rows before they have clusters. */
export function previewPage(table: Table): Page {
  const { rows, columns: features } = table;
  const plane = project(table, someRows(rows, POINTS));
  const plot = (width: number): Plot.PlotOptions => ({
    ...planeOptions(plane, width, Math.min(width, 460)),
    marks: [
      Plot.frame({ strokeOpacity: 0.15 }),
      Plot.dot(plane.x, {
        x: plane.x,
        y: plane.y,
        r: dotRadius(plane.x.length),
        fill: MUTED,
        fillOpacity: 0.7,
      }),
    ],
  });
  return {
    title: `${count(rows, "row")}, ${count(features, "feature")}`,
    text: [
      "The rows are clustered many times from random starts, and the results are merged into one answer.",
    ],
    sections: [{ blocks: [{ name: "rows", title: "Map of the rows", wide: true, plot }] }],
  };
}
