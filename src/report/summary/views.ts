import { shorten } from "../../core/format.ts";
import type { Wording } from "../../core/messages.ts";
import { notesOf } from "../../core/messages.ts";
import { encodeLabels, rangeGroup } from "../../core/partition.ts";
import { annotationsOf } from "../../explain/annotations.ts";
import { againstClasses, sortClasses } from "../../indices/adjusted-rand.ts";
import { thousandths } from "../../linalg/statistics.ts";
import { DOUBTFUL } from "../../model/confidence.ts";
import { pickTableRows } from "../../run/details.ts";
import type { ClusterDetails, ClusterResult } from "../../run/result.ts";
import { type Colouring, colouringOf } from "./colourings.ts";
import { type Flow, flowsBetween, lineageColors, sizesOf } from "./lineage.ts";
import { choosePoints, type Points, summarisePoints } from "./points.ts";
import { type FeatureProfile, profileCuts } from "./profiles.ts";

/** The heat map is counted from at most this many members: the first. */
const HEAT_MAP_MEMBERS = 5000;
/** The annotations that colour the map, and the first of them that are tracks on the heat map. */
const ANNOTATIONS = { coloured: 20, tracks: 5 };

/** How sure the rows of a cut are. */
export interface Sureness {
  /** Per cluster, its mean confidence and its doubtful rows. */
  confidence: number[];
  doubtful: number[];
  /** Per point of the map, its confidence in hundredths. */
  points: Uint8Array;
}

/** The clusters at one k. */
export interface Cut {
  sizes: number[];
  /** Per cluster, its place in the palette. */
  colors: number[];
  /** From the cut before. */
  flows: Flow[];
  profile: FeatureProfile[];
  /** Per point of the projection, and per row of the heat map, its cluster. */
  pointLabels: Uint8Array;
  heatMapLabels: Uint8Array;
  /** Null where confidence was not measured. */
  sureness: Sureness | null;
  /** The adjusted Rand index of these labels with the known classes. */
  accuracy: number | null;
  /** The consensus CDF of this k's members, at 0, 0.01, …, 1. */
  cdf: number[] | null;
}

/** What the figures need of a run's details. Its size does not grow with the rows or the columns. */
export interface RunViews {
  rows: number;
  features: number;
  /** What was read and what was left out. */
  notes: string[];
  /** Per k, from 1. */
  cuts: Cut[];
  /** The k whose cut is the answer. */
  answer: number;
  /** Null where there are only ready-made partitions. */
  points: Points | null;
  /** Member m drew `ks[m]`, and its labels of the heat map's rows start at `m · rows`. */
  members: { rows: number; ks: Uint8Array; labels: Uint8Array };
  /** Annotations of the heat map's rows. */
  tracks: Colouring[];
}

function pick(labels: Uint8Array, rows: ArrayLike<number>): Uint8Array {
  return new Uint8Array(rows.length).map((_, at) => labels[rows[at]]);
}

function surenessOf(
  labels: Uint8Array,
  sizes: number[],
  confidence: Float32Array,
  shown: number[],
): Sureness {
  const [sums, doubtful] = [sizes.map(() => 0), sizes.map(() => 0)];
  for (let row = 0; row < labels.length; row++) {
    sums[labels[row]] += confidence[row];
    if (confidence[row] < DOUBTFUL) doubtful[labels[row]]++;
  }
  const points = Uint8Array.from(shown, (row) => 100 * confidence[row] + 1e-3);
  return { confidence: sums.map((sum, at) => Math.round((1000 * sum) / sizes[at]) / 1000), doubtful, points };
}

export function summariseViews(result: ClusterResult, details: ClusterDetails, wording: Wording): RunViews {
  const { table, heatMapRows, cdfs, associations } = details;
  const inputRow = (row: number): number => table.kept?.[row] ?? row;
  const labelsByK = [new Uint8Array(table.rows), ...details.labelsByK];
  // A cut may hold fewer clusters than its k, so the answer is found by its labels.
  const isAnswer = (labels: Uint8Array): boolean =>
    labels.every((label, row) => label === result.labels[inputRow(row)]);
  const found = labelsByK.findIndex((labels, at) => at + 1 >= result.k && isAnswer(labels));
  const anchor = found >= 0 ? found : result.k - 1;
  // An outlier would move the means.
  const far = new Set(result.outliers);
  const all = rangeGroup(0, table.rows);
  const [usual, outliers] = [false, true].map((isFar) =>
    all.filter((row) => far.has(inputRow(row)) === isFar),
  );
  const usualByK = far.size > 0 ? labelsByK.map((labels) => pick(labels, usual)) : labelsByK;
  const hasFeatures = table.columns > 0;
  const shown = hasFeatures ? choosePoints(usual, usualByK[anchor], [...outliers]) : [];
  const profiles = hasFeatures
    ? profileCuts(far.size > 0 ? pickTableRows(table, usual) : table, usualByK)
    : [];
  const classes =
    typeof result.accuracy === "number" && table.truth && sortClasses(encodeLabels(table.truth).codes);
  const cuts = labelsByK.map((labels, at) => {
    const sizes = sizesOf(labels);
    const confidence =
      at === anchor
        ? Float32Array.from(all, (row) => result.confidence[inputRow(row)] ?? 0)
        : details.confidenceByK?.[at - 1];
    return {
      sizes,
      flows: at > 0 ? flowsBetween(labelsByK[at - 1], labels) : [],
      profile: profiles[at] ?? [],
      pointLabels: pick(labels, shown),
      heatMapLabels: pick(labels, heatMapRows),
      sureness: confidence && at > 0 ? surenessOf(labels, sizes, confidence, shown) : null,
      accuracy: classes ? againstClasses(labels, classes) : null,
      cdf: cdfs[at - 1]?.map(thousandths) ?? null,
    };
  });
  const colors = lineageColors(cuts, anchor);
  const ks = details.memberKs.slice(0, HEAT_MAP_MEMBERS);
  const effects = new Map(associations.map(({ name, effect }) => [name, effect ?? 0]));
  const annotations = annotationsOf(table)
    .sort((a, b) => Number(effects.get(b.name)) - Number(effects.get(a.name)))
    .slice(0, ANNOTATIONS.coloured);
  const farShown = shown.filter((row) => far.has(inputRow(row))).length;
  return {
    rows: table.rows,
    features: (table.unreduced ?? table).columns,
    notes: notesOf(table.messages, wording).map((note) => shorten(note, 600)),
    cuts: cuts.map((cut, at) => ({ ...cut, colors: colors[at] })),
    answer: anchor + 1,
    points: hasFeatures ? summarisePoints(result, details, shown, farShown, annotations) : null,
    members: {
      rows: heatMapRows.length,
      ks,
      labels: details.heatMapLabels.slice(0, ks.length * heatMapRows.length),
    },
    tracks: annotations
      .slice(0, ANNOTATIONS.tracks)
      .map((annotation) => colouringOf(annotation, heatMapRows)),
  };
}
