import { findConditioning } from "../../core/condition.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Labels, labelsOfRows, sizesOf } from "../../core/partition.ts";
import { originalsOf } from "../../explain/originals.ts";
import { SUM_SCALE } from "../../linalg/statistics.ts";
import { addMultiple } from "../../linalg/vectors.ts";
import { type Moments, moments } from "../../prepare/moments.ts";
import { denseRows, type SparseFeatures } from "../../prepare/sparse/features.ts";
import type { Measured } from "../../prepare/table.ts";
import { someRows } from "./projection.ts";

/** A profile holds at most this many features, and this many clusters: the largest. */
const PROFILE_FEATURES = 14;
const PROFILE_CLUSTERS = 24;
const LONGEST_NAME = 300;
/** Sparse features are picked on so many rows. */
const SPARSE_ROWS = 5000;

/** How one feature differs between the clusters of a cut. */
export interface FeatureProfile {
  name: string;
  /** Per cluster, its mean less the table's, in standard deviations of the original values. */
  shifts: number[];
  /** Per cluster, its mean in the original units, or for a category's level, its share of the rows. */
  means: number[];
  isLevel: boolean;
}

/** Per row, its cell: rows that no cut's profile tells apart share one. `firstRows` holds a row of each cell. */
function findCells(cuts: Labels[], rows: number): { cellOf: Uint32Array; firstRows: number[] } {
  const cellOf = new Uint32Array(rows);
  const firstRows = [0];
  for (const labels of cuts) {
    const parted = new Map<number, number>();
    for (let row = 0; row < rows; row++) {
      const label = Math.min(labels[row], PROFILE_CLUSTERS);
      if (label === Math.min(labels[firstRows[cellOf[row]]], PROFILE_CLUSTERS)) continue;
      const key = cellOf[row] * (PROFILE_CLUSTERS + 1) + label;
      if (!parted.has(key)) parted.set(key, firstRows.push(row) - 1);
      cellOf[row] = parted.get(key) as number;
    }
  }
  return { cellOf, firstRows };
}

/** What a cluster has tells more of it than what it lacks. */
function standing(shift: number): number {
  return shift > 0 ? shift : -shift / 2;
}

/** Finds, for each cut of one table, the features that set its clusters apart. It reads the table once. */
class Profiler {
  readonly #table: Matrix;
  readonly #firstRows: number[];
  /** Cells × columns sums of conditioned values, which cannot overflow. */
  readonly #sums: Float64Array;
  readonly #mean: Float64Array;
  /** Per column, 1 over its standard deviation, or 0 if it is constant. */
  readonly #weight: Float64Array;

  constructor(table: Matrix, cuts: Labels[]) {
    const { origin, factor } = findConditioning(table);
    const { data, rows, columns } = table;
    const { cellOf, firstRows } = findCells(cuts, rows);
    const sums = new Float64Array(firstRows.length * columns);
    const squares = new Float64Array(columns);
    const addRow = (from: number, to: number): void => {
      for (let column = 0; column < columns; column++) {
        const value = (data[from + column] / 2 - origin[column] / 2) * factor;
        sums[to + column] += value;
        squares[column] += value * value;
      }
    };
    for (let row = 0; row < rows; row++) addRow(row * columns, cellOf[row] * columns);
    this.#table = table;
    this.#firstRows = firstRows;
    this.#sums = sums;
    this.#mean = this.#clusterMeans(new Uint16Array(rows), [rows]);
    // The origin is a median, which lies near the mean, so little cancels here.
    const variances = this.#mean.map((mean, column) => squares[column] / rows - mean * mean);
    this.#weight = variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0));
  }

  /** The clusters take turns, largest first, to name the feature in which they stand out most. */
  pick(labels: Labels, allSizes: number[]): number[] {
    const { columns } = this.#table;
    const sizes = allSizes.slice(0, PROFILE_CLUSTERS);
    const shifts = this.#clusterMeans(labels, sizes);
    const [mean, weight] = [this.#mean, this.#weight];
    for (let at = 0; at < shifts.length; ) {
      for (let column = 0; column < columns; column++, at++)
        shifts[at] = (shifts[at] - mean[column]) * weight[column];
    }
    const taken = new Uint8Array(columns);
    const picks: number[][] = sizes.map(() => []);
    for (let turn = 0; turn < Math.min(columns, PROFILE_FEATURES); turn++) {
      const offset = (turn % sizes.length) * columns;
      let best = taken.indexOf(0);
      for (let column = best; column < columns; column++) {
        if (!taken[column] && standing(shifts[offset + column]) > standing(shifts[offset + best]))
          best = column;
      }
      taken[best] = 1;
      picks[turn % sizes.length].push(best);
    }
    return picks.flat();
  }

  #clusterMeans(labels: Labels, sizes: number[]): Float64Array {
    const { columns } = this.#table;
    const means = new Float64Array(sizes.length * columns);
    for (const [cell, row] of this.#firstRows.entries()) {
      const cluster = labels[row];
      if (cluster >= sizes.length) continue;
      const sum = this.#sums.subarray(cell * columns, (cell + 1) * columns);
      addMultiple(means.subarray(cluster * columns, (cluster + 1) * columns), 1 / sizes[cluster], sum);
    }
    return means;
  }
}

/** The means of one feature's original `values`, and their shifts. The steps between them and the clusters may reverse a shift. */
function compare(
  values: Float64Array,
  labels: Labels,
  clusters: number,
  { mean, deviation }: Moments,
): Pick<FeatureProfile, "means" | "shifts"> {
  const [sums, counts] = [new Float64Array(clusters), new Uint32Array(clusters)];
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= clusters || Number.isNaN(values[row])) continue;
    sums[labels[row]] += values[row] * SUM_SCALE;
    counts[labels[row]]++;
  }
  const means = Array.from({ length: clusters }, (_, at) => sums[at] / counts[at] / SUM_SCALE);
  return {
    means: means.map((own) => Number(own.toPrecision(10))),
    shifts: means.map((own) => Math.round(((own - mean) / deviation) * 100) / 100 || 0),
  };
}

/** The logarithms of some rows of sparse features, and those rows' labels. */
function sampleOf(sparse: SparseFeatures, rows: number, cuts: Labels[]): [Matrix, Labels[]] {
  const some = Uint32Array.from(someRows(rows, SPARSE_ROWS));
  const matrix = denseRows(sparse, some);
  const data = matrix.data.map((value, at) =>
    Math.log1p(value * (sparse.factors?.[some[Math.floor(at / matrix.columns)]] ?? 1)),
  );
  return [{ ...matrix, data }, cuts.map((labels) => labelsOfRows(labels, some))];
}

/** Per cut of a table with features, those that set its clusters apart. */
export function profileCuts(table: Measured, cuts: Labels[]): FeatureProfile[][] {
  const [matrix, seen] = table.sparse
    ? sampleOf(table.sparse, table.rows, cuts)
    : [table.unreduced ?? table, cuts];
  const profiler = new Profiler(matrix, seen);
  const sizes = cuts.map(sizesOf);
  const picks = seen.map((labels, at) =>
    sizes[at].length > 1 ? profiler.pick(labels, sizesOf(labels)) : [],
  );
  const wanted = [...new Set(picks.flat())].sort((a, b) => a - b);
  const profiles = cuts.map((): FeatureProfile[] => []);
  for (const { name, values, isLevel } of originalsOf(table, new Set(wanted))) {
    const [feature, summary] = [wanted.shift() as number, moments(values)];
    for (const [at, labels] of cuts.entries()) {
      const clusters = Math.min(PROFILE_CLUSTERS, sizes[at].length);
      if (picks[at].includes(feature))
        profiles[at][picks[at].indexOf(feature)] = {
          name: name.slice(0, LONGEST_NAME),
          isLevel,
          ...compare(values, labels, clusters, summary),
        };
    }
  }
  return profiles;
}
