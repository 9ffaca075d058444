// How far the training rows lie from their clusters, by four measures, each of which shows a kind of row that the others
// miss. `judge.ts` holds new rows against them.
import type { Matrix } from "../core/matrix.ts";
import { pickRows } from "../core/matrix.ts";
import { type Labels, labelsOfRows, rowsByCluster } from "../core/partition.ts";
import { LEAST_AVERAGED } from "../linalg/local-means.ts";
import { scoresOn } from "../linalg/pca.ts";
import { groupMeans, pickPoints, toPoints } from "../linalg/points.ts";
import { meanOf, median, quantileOf } from "../linalg/statistics.ts";
import { dot, rowsOf } from "../linalg/vectors.ts";
import { featureRowsOf, inChunks } from "../prepare/feature-rows.ts";
import type { Table } from "../prepare/table.ts";
import type { Classifier, Extents } from "./classifier.ts";
import { distancesFrom, FEW_ROWS, squaredGap } from "./extents.ts";
import { finishScores, type Located, lateSteps, meanFeatures, squaresFrom } from "./space.ts";
import { findDirections, spanOf } from "./span.ts";
import { drawRows, usualRows } from "./training-rows.ts";
import { type Grouped, searchWithin, toGrouped } from "./within.ts";

/** The bounds are measured on as many rows as make these `cells`, within these limits. */
const SAMPLE = { cells: 1_000_000, least: 500, most: 2500 };
/** The landmarks of all clusters and of one, and the numbers in them. */
const LANDMARKS = { all: 512, each: 128, numbers: 250_000 };
/**
 * A range's width reaches to the `most` of a cluster's rows, and `widths` of it to `nearlyAll`. That of a cluster of under so
 * many `rows` is no narrower than is usual.
 */
const RANGE = { most: 0.9, nearlyAll: 0.99, widths: 3, rows: 100 };
/** The least width, as a share of the usual distance; and of the distance to neighbours, as a share of the cluster's spread. */
const LEAST_WIDTH = { usual: 0.01, spread: 0.15 };

/** Per cluster, its rows' median distance by some measure, and how much further most of them lie at most. */
export interface Range {
  usual: Float32Array;
  width: Float32Array;
}

/** All in conditioned units. */
export interface Bounds {
  /** The distance from the cluster's mean. */
  mean: Range;
  /** The same in the span that has these `directions`. */
  span: Range;
  directions: Float32Array;
  /** The distance from the nearest of its `landmarks`, each the mean of some neighbouring rows. */
  neighbours: Range;
  landmarks: Grouped;
  /** With principal components: the distance from them. */
  leftOut?: Range;
  /** Per feature before any components, its deviation within the clusters. */
  deviations: Float32Array;
  /** As `Located` has it. */
  length?: number;
}

/** Halves some rows across their longest extent, again and again, into at most `most` groups of several rows. */
function bisect(points: Float32Array, columns: number, rows: number[], most: number): number[][] {
  if (most < 2 || rows.length < 2 * LEAST_AVERAGED) return [rows];
  const from = (row: number): number[] =>
    rows.map((other) => squaredGap(points, other, points, row, columns));
  const furthest = (squares: number[]): number => rows[squares.indexOf(Math.max(...squares))];
  const fromOne = from(furthest(from(rows[0])));
  const fromOther = from(furthest(fromOne));
  const order = [...rows.keys()]
    .sort((a, b) => fromOne[a] - fromOther[a] - (fromOne[b] - fromOther[b]))
    .map((at) => rows[at]);
  const halves = [order.slice(0, rows.length >> 1), order.slice(rows.length >> 1)];
  return halves.flatMap((half) => bisect(points, columns, half, most / 2));
}

function findLandmarks(points: Float32Array, labels: Labels, { means, spreads }: Extents): Grouped {
  const columns = points.length / labels.length;
  const all = Math.min(LANDMARKS.all, LANDMARKS.numbers / columns);
  const parts = rowsByCluster(labels, spreads.length).map((rows, cluster) => {
    const groups = bisect(
      points,
      columns,
      rows,
      Math.min(LANDMARKS.each, (all * rows.length) / labels.length),
    );
    if (groups.length === 1) return means.subarray(cluster * columns, (cluster + 1) * columns);
    const groupOf = Uint16Array.from(groups.flatMap((own, at) => own.map(() => at)));
    return groupMeans({ points: pickPoints(points, columns, groups.flat()), columns }, groupOf, groups.length)
      .means;
  });
  return toGrouped(parts, columns);
}

/** Each of `distances` has one per row, which counts by its greatest. `least` is each cluster's least width. */
function rangeOf(
  distances: ArrayLike<number>[],
  labels: Labels,
  least: Float32Array,
  most = RANGE.most,
): Range {
  const groups = rowsByCluster(labels, least.length).map((rows) =>
    Float64Array.from(rows, (row) => Math.max(...distances.map((own) => own[row]))),
  );
  const joined = (parts: Float64Array[]): Float64Array => Float64Array.from(parts.flatMap((own) => [...own]));
  const widthOf = (own: Float64Array): number =>
    Math.max(quantileOf(own, most), quantileOf(own, RANGE.nearlyAll) / RANGE.widths);
  const typical = median(joined(groups));
  const usual = Float32Array.from(groups, (own) =>
    Math.max(median(own), own.length < FEW_ROWS ? typical : 0),
  );
  const excesses = groups.map((own, cluster) => own.map((distance) => distance - usual[cluster]));
  const pooled = widthOf(joined(excesses));
  const width = Float32Array.from(excesses, (own, cluster) =>
    Math.max(
      widthOf(own),
      own.length < RANGE.rows ? pooled : 0,
      least[cluster],
      LEAST_WIDTH.usual * usual[cluster],
      1e-6,
    ),
  );
  return { usual, width };
}

/**
 * Where rows would lie if the components had been fitted without them, and what those would leave out. A row draws each
 * axis toward itself, the more the longer it is and the less the axis explains. `squares` are the rows' squared lengths.
 */
function heldOut(
  scores: Matrix,
  squares: Float64Array,
  unit: number,
  tableRows: number,
): [Matrix, Float64Array] {
  const rows = rowsOf({ ...scores, data: scores.data.map((value) => value * unit) });
  const totals = new Float64Array(scores.columns).map(
    (_, at) => tableRows * meanOf(rows.map((row) => row[at] ** 2)),
  );
  const leftOut = squares.map((square, at) => {
    const row = rows[at];
    row.set(row.map((value, axis) => value * Math.max(0, 1 - square / totals[axis] || 0)));
    return Math.sqrt(Math.max(0, square * (tableRows / (tableRows - 1)) ** 2 - dot(row, row)));
  });
  return [
    {
      ...scores,
      data: Float64Array.from(
        rows.flatMap((row) => [...row]),
        (value) => value / unit,
      ),
    },
    leftOut,
  ];
}

function deviationsOf(model: Located, table: Table, rows: Uint32Array, labels: Labels): Float32Array {
  const [means, featureRows, unit] = [
    meanFeatures(model),
    featureRowsOf(table),
    model.classifier.conditioning.factor / 2,
  ];
  const sums = new Float64Array(means[0].length);
  for (const chunk of inChunks(rows, sums.length)) {
    for (const [at, row] of rowsOf(featureRows(chunk)).entries()) {
      const mean = means[labels[chunk[at]]];
      for (let feature = 0; feature < sums.length; feature++)
        sums[feature] += ((row[feature] - mean[feature]) * unit) ** 2;
    }
  }
  return Float32Array.from(sums, (total) => Math.sqrt(total / rows.length));
}

/** Of some rows: their places as if they were new, what the components then leave out, and their usual length. */
function measureHeldOut(
  table: Table,
  rows: Uint32Array,
  unit: number,
): { held: Matrix; leftOut: Float64Array; length?: number } | null {
  const { axes, rest } = lateSteps(table.recipe);
  // Principal coordinates are no projection.
  if (!axes || table.recipe.settings.distance === "precomputed") return null;
  const [featureRows, columns] = [featureRowsOf(table), axes.axes.length];
  const [data, squares] = [new Float64Array(rows.length * columns), new Float64Array(rows.length)];
  let first = 0;
  for (const chunk of inChunks(rows, axes.centre.length)) {
    const features = featureRows(chunk);
    data.set(scoresOn(features, axes).data, first * columns);
    squares.set(squaresFrom(features, axes.centre, unit), first);
    first += chunk.length;
  }
  const isUnit = rest.some(({ step }) => step === "unitRows");
  const length = isUnit && { length: Math.sqrt(dot(data, data) / rows.length) };
  const [held, leftOut] = heldOut({ data, rows: rows.length, columns }, squares, unit, table.rows);
  return { held: finishScores(held, rest), leftOut, ...length };
}

/** `labels` are of the table's rows. A model labels new rows and its own, so the bounds hold both. */
export function measureBounds(classifier: Classifier, table: Table, all: Labels, outliers: number[]): Bounds {
  const { conditioning, features } = classifier;
  const extents = classifier.extents as Extents;
  const wanted = Math.min(
    SAMPLE.most,
    Math.max(SAMPLE.least, SAMPLE.cells / (table.unreduced ?? table).columns),
  );
  const rows = drawRows(all, usualRows(all, outliers), wanted);
  const labels = labelsOfRows(all, rows);
  const { held, leftOut, length } = measureHeldOut(table, rows, conditioning.factor / 2) ?? {};
  const places = [pickRows(table, rows), ...(held ? [held] : [])].map((own) =>
    toPoints(own, conditioning, features).slice(0, rows.length),
  );
  const landmarks = findLandmarks(places[0], labels, extents);
  const directions = findDirections(places, labels, extents);
  // The nearest landmark may hold the row itself.
  const [span, search] = [spanOf(extents, directions), searchWithin(landmarks, features.length, 2)];
  const least = (share: number): Float32Array => extents.spreads.map((spread) => share * spread);
  return {
    mean: rangeOf(
      places.map((points) => distancesFrom(extents.means, points, labels)),
      labels,
      least(0),
    ),
    span: rangeOf(
      places.map((points) => distancesFrom(span.means, span.project(points), labels)),
      labels,
      least(0),
    ),
    directions,
    neighbours: rangeOf(
      places.map((points) => search(points, labels).distances.map(Math.sqrt)),
      labels,
      least(LEAST_WIDTH.spread),
      // It grows quickly as the rows thin out toward a cluster's edge.
      RANGE.nearlyAll,
    ),
    landmarks,
    ...(leftOut && { leftOut: rangeOf([leftOut], labels, least(LEAST_WIDTH.usual)) }),
    deviations: deviationsOf({ classifier, recipe: table.recipe, length }, table, rows, all),
    ...(length && { length }),
  };
}
