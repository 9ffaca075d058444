import { type Axis, fieldOf, type SweepResult, type SweepRun } from "../../study/result.ts";
import { mean } from "../../study/statistics.ts";
import { formatIndex } from "../format.ts";
import type { DataTable } from "../page.ts";
import { axisWord } from "./words.ts";

const MOST_KS = 5;

function axesOf({ grid: { seeds: _, ...lists } }: SweepResult): Axis[] {
  return Object.keys(lists) as Axis[];
}

/** The settings that take more than one value. */
export function sweptAxes(result: SweepResult): Axis[] {
  return axesOf(result).filter((axis) => (result.grid[axis]?.length ?? 0) > 1);
}

/** The runs of each combination of settings. Seeds vary innermost. */
export function combinations({ runs, grid: { seeds } }: SweepResult): SweepRun[][] {
  return Array.from({ length: runs.length / seeds }, (_, at) => runs.slice(at * seeds, (at + 1) * seeds));
}

/** Each k that was chosen and by how many runs, commonest first. */
export function chosenKs(runs: SweepRun[]): [k: number, count: number][] {
  const counts = new Map<number, number>();
  for (const { k } of runs) counts.set(k, (counts.get(k) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

function listKs(runs: SweepRun[]): string {
  const items = chosenKs(runs).map(([k, count]) => (runs.length > 1 ? `${k} (${count})` : k));
  return items.slice(0, MOST_KS).join(", ") + (items.length > MOST_KS ? ", …" : "");
}

export function combinationTable(result: SweepResult): DataTable {
  const labelled = result.runs.some(({ accuracy }) => accuracy !== null);
  const measures = ["stability", "confidence", "accuracy"] as const;
  const shown = measures.slice(0, labelled ? 3 : 2);
  return {
    title: "Each combination",
    caption: "After each k, the number of seeds that chose it. The rest are means; stability runs up to 2.",
    header: [
      ...axesOf(result).map(axisWord),
      "k",
      ...shown.map((name) => name[0].toUpperCase() + name.slice(1)),
    ],
    rows: combinations(result).map((runs) => [
      ...axesOf(result).map((axis) => String(runs[0][fieldOf(axis)])),
      listKs(runs),
      ...shown.map((name) => formatIndex(mean(runs.map((run) => run[name])))),
    ]),
  };
}
