import { shorten } from "../../core/format.ts";
import type { Wording } from "../../core/messages.ts";
import { notesOf } from "../../core/messages.ts";
import { encodeLabels, type Labels, labelsOfRows, rangeGroup, sizesOf } from "../../core/partition.ts";
import { annotationsOf } from "../../explain/annotations.ts";
import { measuredOf } from "../../explain/originals.ts";
import { againstClasses, sortClasses } from "../../indices/adjusted-rand.ts";
import { thousandths } from "../../linalg/statistics.ts";
import { DOUBTFUL } from "../../model/confidence.ts";
import { cutsOf } from "../../run/cuts.ts";
import { pickTableRows } from "../../run/details.ts";
import type { ClusterDetails, ClusterResult } from "../../run/result.ts";
import { type Colouring, colouringOf } from "./colourings.ts";
import { type Flow, flowsBetween, lineageColors } from "./lineage.ts";
import { choosePoints, type Points, summarisePoints } from "./points.ts";
import { type FeatureProfile, profileCuts } from "./profiles.ts";

/** The heat map is counted from at most this many members: the first. */
const HEAT_MAP_MEMBERS = 5000;
/** The annotations that colour the map, and the first of them that are tracks on the heat map. */
const ANNOTATIONS = { coloured: 20, tracks: 5 };

/** How sure the rows of a cut are. */
export interface Sureness {
  /** Per cluster, its mean confidence and its doubtful rows that are no outliers. */
  confidence: number[];
  doubtful: number[];
  /** Per point of the map, its confidence in hundredths. */
  points: Uint8Array;
}

/** Per cluster, its place in the palette, and the number that it goes by if that is not its own. */
export interface Look {
  colors: number[];
  numbers?: number[];
  /** What is added to those. */
  first?: number;
}

/** The clusters at one k. */
export interface Cut extends Look {
  k: number;
  sizes: number[];
  /** From the cut before. */
  flows: Flow[];
  profile: FeatureProfile[];
  /** Per point of the projection, and per row of the heat map, its cluster. */
  pointLabels: Labels;
  heatMapLabels: Labels;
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
  /** Where genes stand in for the features: whether their rows were scaled to one total. */
  normalised?: boolean;
  /** What was read and what was left out. */
  notes: string[];
  /** By rising k: each from 1 to Kmax, and any finer level or answer. */
  cuts: Cut[];
  /** The k whose cut is the answer. */
  answer: number;
  /** Null where there are only ready-made partitions. */
  points: Points | null;
  /** Member m drew `ks[m]`, and its labels of the heat map's rows start at `m · rows`. */
  members: { rows: number; ks: Uint8Array | Uint16Array; labels: Uint8Array };
  /** Annotations of the heat map's rows. */
  tracks: Colouring[];
}

function surenessOf(
  labels: Labels,
  sizes: number[],
  confidence: Float32Array,
  shown: number[],
  outliers: Uint32Array,
): Sureness {
  const [sums, doubtful] = [sizes.map(() => 0), sizes.map(() => 0)];
  for (let row = 0; row < labels.length; row++) {
    sums[labels[row]] += confidence[row];
    if (confidence[row] < DOUBTFUL) doubtful[labels[row]]++;
  }
  for (const row of outliers) if (confidence[row] < DOUBTFUL) doubtful[labels[row]]--;
  const points = Uint8Array.from(shown, (row) => 100 * confidence[row] + 1e-3);
  return { confidence: sums.map((sum, at) => Math.round((1000 * sum) / sizes[at]) / 1000), doubtful, points };
}

export function summariseViews(
  result: ClusterResult,
  details: ClusterDetails,
  wording: Wording,
  { numbers, first }: Omit<Look, "colors"> = {},
): RunViews {
  const { table, heatMapRows, cdfs, associations } = details;
  const inputRow = (row: number): number => table.kept?.[row] ?? row;
  const { cuts: given, answer } = cutsOf(result, details);
  const labelsByK = given.map(({ labels }) => labels);
  const finest = Math.max(answer, ...details.levels.map(({ k }) => k));
  const placeOf = (k: number): number => given.findIndex((cut) => cut.k === k);
  // An outlier would move the means.
  const far = new Set(result.outliers);
  const all = rangeGroup(0, table.rows);
  const [usual, outliers] = [false, true].map((isFar) =>
    all.filter((row) => far.has(inputRow(row)) === isFar),
  );
  const usualByK = far.size > 0 ? labelsByK.map((labels) => labelsOfRows(labels, usual)) : labelsByK;
  const hasFeatures = table.columns > 0;
  const shown = hasFeatures ? choosePoints(usual, usualByK[placeOf(finest)], outliers) : [];
  const profiles = hasFeatures
    ? profileCuts(measuredOf(far.size > 0 ? pickTableRows(table, usual) : table), usualByK)
    : [];
  const classes =
    typeof result.accuracy === "number" && table.truth && sortClasses(encodeLabels(table.truth).codes);
  const cuts = given.map(({ k, labels, confidence }, at) => {
    const sizes = sizesOf(labels);
    return {
      k,
      sizes,
      flows: at > 0 ? flowsBetween(labelsByK[at - 1], labels) : [],
      profile: profiles[at] ?? [],
      pointLabels: labelsOfRows(labels, shown),
      heatMapLabels: labelsOfRows(labels, heatMapRows),
      sureness: confidence && at > 0 ? surenessOf(labels, sizes, confidence, shown, outliers) : null,
      accuracy: classes ? againstClasses(labels, classes) : null,
      cdf: cdfs[k - 2]?.map(thousandths) ?? null,
    };
  });
  const colors = lineageColors(cuts, placeOf(answer), numbers);
  const ks = details.memberKs.slice(0, HEAT_MAP_MEMBERS);
  const effects = new Map(associations.map(({ name, effect }) => [name, effect ?? 0]));
  const annotations = annotationsOf(table)
    .sort((a, b) => (effects.get(b.name) ?? 0) - (effects.get(a.name) ?? 0))
    .slice(0, ANNOTATIONS.coloured);
  const farShown = shown.filter((row) => far.has(inputRow(row))).length;
  return {
    rows: table.rows,
    features: (table.genes ?? table.unreduced ?? table).columns,
    normalised: table.genes?.normalised,
    notes: notesOf(table.messages, wording).map((note) => shorten(note, 600)),
    cuts: cuts.map((cut, at) => ({
      ...cut,
      colors: colors[at],
      ...(first && { first }),
      ...(cut.k === answer && numbers && { numbers }),
    })),
    answer,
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
