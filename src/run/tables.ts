import { type CsvCell, formatCsv } from "../core/csv.ts";
import { thousandths } from "../linalg/statistics.ts";
import type { Level } from "../model/levels.ts";
import { cutsOf } from "./cuts.ts";
import type { Clustering, ClusterResult } from "./result.ts";

const MOST_CONFIDENCES = 50_000_000;

type Labelled = Pick<ClusterResult, "labels" | "confidence" | "names" | "outliers">;

const levelName = (_: Level, at: number): string => `level_${at + 1}`;

/** A CSV with a line per input row, which begins with its number from 1 and its name, if it has one. */
function rowsCsv({ labels, names }: Labelled, header: string[], cells: (row: number) => CsvCell[]): string {
  function* lines(): Generator<CsvCell[]> {
    for (let row = 0; row < labels.length; row++) {
      yield names ? [row + 1, names[row], ...cells(row)] : [row + 1, ...cells(row)];
    }
  }
  return formatCsv(["row", ...(names ? ["name"] : []), ...header], lines());
}

/** Per input row, its place in the table of the details, or −1. */
export function placesOf({ details: { table } }: Clustering): Int32Array {
  const places = new Int32Array(table.inputRows).fill(-1);
  for (let at = 0; at < table.rows; at++) places[table.kept?.[at] ?? at] = at;
  return places;
}

/** `labels.csv`, of a run or a prediction. It says which rows are outliers and, with a sample, were predicted. Any `levels` follow. */
export function labelsCsv(result: Labelled | Clustering, levels: Level[] = []): string {
  const { labels, confidence } = result;
  const flags: Record<string, (row: number) => boolean> = {};
  if ("options" in result && typeof result.options.sample === "number") {
    const places = placesOf(result);
    const sampled = result.details.sampled && new Set(result.details.sampled);
    flags.predicted = (row) => (sampled ? !sampled.has(places[row]) : places[row] < 0);
  }
  const outliers = new Set(result.outliers);
  if (result.outliers) flags.outlier = (row) => outliers.has(row);
  const tests = Object.values(flags);
  return rowsCsv(
    result,
    ["cluster", "confidence", ...Object.keys(flags), ...levels.map(levelName)],
    (row) => [
      labels[row],
      confidence[row],
      ...tests.map((holds) => (labels[row] === null ? null : Number(holds(row)))),
      ...levels.map((level) => level.labels[row]),
    ],
  );
}

/** `labels-by-k.csv`: a column per k. A row that was dropped, or under `paper` predicted, has none. */
export function labelsByKCsv(result: Clustering): string {
  const { labelsByK } = result.details;
  const places = placesOf(result);
  const header = labelsByK.map((_, at) => `k${at + 2}`);
  return rowsCsv(result, header, (row) => labelsByK.map((labels) => labels[places[row]]));
}

/** `levels.csv`: a column per level, coarse to fine. The paper's method has none. */
export function levelsCsv(result: ClusterResult): string | null {
  const { levels } = result;
  if (!levels) return null;
  const header = levels.map(levelName);
  return rowsCsv(result, header, (row) => levels.map(({ labels }) => labels[row]));
}

/** `confidence-by-k.csv`: as `labels-by-k.csv`. Null where it was not measured, or would not fit in a string. */
export function confidenceByKCsv(result: Clustering): string | null {
  const { confidenceByK: all } = result.details;
  if (!all || all.length * result.labels.length > MOST_CONFIDENCES) return null;
  const places = placesOf(result);
  return rowsCsv(
    result,
    all.map((_, at) => `k${at + 2}`),
    (row) => all.map((own) => confidenceCell(own[places[row]])),
  );
}

/** `labels.csv` had `k` been chosen. It has the confidence if that was measured: at a level, or at every k. */
export function labelsAtKCsv(result: Clustering, k: number): string {
  const cut = cutsOf(result, result.details).cuts.find((each) => each.k === k);
  const places = [...placesOf(result)];
  const labels = places.map((place) => (place < 0 ? null : (cut?.labels[place] ?? 0)));
  const confidence = places.map((place) => confidenceCell(cut?.confidence?.[place]));
  return labelsCsv({ labels, confidence, names: result.names, outliers: result.outliers });
}

function confidenceCell(value: number | undefined): number | null {
  return value === undefined ? null : thousandths(value);
}
