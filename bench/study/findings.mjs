// Sweeps Kmax, N, L and T under both methods, prints the means and draws docs/images/findings-*.svg.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Plot from "@observablehq/plot";
import { load } from "../../scripts/lib/load.mjs";
import { root } from "../../scripts/lib/programs.mjs";
import { markdownTable } from "../lib/markdown.mjs";
import { builtInFiles, collections, mean, resultOf } from "./sets.mjs";

const AXES = {
  kMax: { flag: "--k-max", label: "Kmax", values: [5, 10, 20, 40] },
  rows: { flag: "--rows", label: "Rows, N", values: [100, 200, 400, 800, 1600] },
  ensembleSize: { flag: "--ensemble-size", label: "Ensemble size, L", values: [3, 10, 25, 50] },
  ensembles: { flag: "--ensembles", label: "Ensembles, T", values: [5, 10, 25, 100] },
};

const PANELS = {
  "paper on the paper's sets": { method: "paper", sets: "paper", seeds: 5 },
  "auto on the paper's sets": { method: "auto", sets: "paper", seeds: 3, axes: ["kMax", "rows"] },
};

/** Each takes the runs of one set at one value. */
const MEASURES = {
  Accuracy: (runs) => mean(runs.map(({ accuracy }) => accuracy)),
  "Stability ÷ 2": (runs) => mean(runs.flatMap(({ stability }) => (stability === null ? [] : stability / 2))),
  "Two seeds agree on k": (runs) =>
    mean(runs.flatMap((a, at) => runs.slice(0, at).map((b) => Number(a.k === b.k)))),
  "k = Kmax": (runs) => mean(runs.map(({ k, kMaxUsed }) => Number(k === kMaxUsed))),
};

const files = await collections(
  process.argv[2],
  "node bench/study/findings.mjs DATA [flags of stablek sweep]",
);
files.large = await builtInFiles(AXES.rows.values.at(-1));
const { plotToSvg } = await load("src/report/plot/svg.ts");

/** Per value and measure, the mean over the sets that have it. */
function measureAll(axis, panel) {
  const { flag, values } = AXES[axis];
  const { method, sets, seeds, axes } = PANELS[panel];
  // The default method's consensus takes a fixed number of members, whatever L and T are.
  if (axes && !axes.includes(axis)) return [];
  // Only generated sets can be made large enough to vary N.
  const chosen = axis === "rows" ? "large" : sets;
  const flags = [flag, values.join(), "--method", method, "--seeds", String(seeds)];
  const { runs, grid } = resultOf("sweep", `${method}-${chosen}`, files[chosen], flags);
  return values.map((value) =>
    Object.entries(MEASURES).map(([name, measure]) => {
      const each = grid.set.map((set) =>
        measure(runs.filter((run) => run.set === set && run[axis] === value)),
      );
      return { panel, value, name, mean: mean(each.filter(Number.isFinite)) };
    }),
  );
}

function draw(axis, points) {
  const { label, values } = AXES[axis];
  const panels = [...new Set(points.map(({ panel }) => panel))];
  const line = { fx: "panel", x: "value", y: "mean", stroke: "name" };
  const svg = plotToSvg({
    width: 60 + 250 * panels.length,
    height: 280,
    fx: { label: null, domain: panels },
    x: { label, type: "log", ticks: values, tickFormat: String, inset: 12 },
    y: { label: "Mean over sets", domain: [0, 1], ticks: 5 },
    color: { legend: true, domain: Object.keys(MEASURES) },
    marks: [Plot.line(points, { ...line, strokeWidth: 2 }), Plot.dot(points, { ...line, fill: "white" })],
  });
  writeFileSync(join(root, `docs/images/findings-${axis}.svg`), svg);
}

for (const [axis, { label }] of Object.entries(AXES)) {
  const points = Object.keys(PANELS).flatMap((panel) => measureAll(axis, panel));
  draw(axis, points.flat());
  const rows = points.map((row) => [
    row[0].panel,
    row[0].value,
    ...row.map((point) => point.mean.toFixed(2)),
  ]);
  console.log(`${markdownTable(["Runs", label, ...Object.keys(MEASURES)], rows)}\n`);
}
