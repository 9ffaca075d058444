// `missing: "auto"`. A column's mean lies between the clusters, so rows filled with it would form clusters of their
// own. Instead a row takes what it lacks from the nearest *donors*, each the mean of some similar rows.

import { columnsOf, type Matrix, pickRows } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { LEAST_AVERAGED } from "../../linalg/local-means.ts";
import { sortedValues } from "../../linalg/statistics.ts";
import { combine, rowsOf } from "../../linalg/vectors.ts";
import { placesWhere, type Step } from "./step.ts";

const MOST_DONORS = 200;
const ROWS_PER_DONOR = 8;
const LEAST_ROWS = 40;
/** Rows × columns × donors in one round of k-means: more where the table itself has gaps to fill. */
const WORK = { whole: 2e5, gappy: 1e8 };
const ROUNDS = 3;
/** A donor's weight falls with this power of its squared distance. One donor alone would make its takers a cluster. */
const FALL = 2;

export interface Donors {
  donors: Float64Array;
  /** Where some are the means of too few rows: what a model stores in their place. */
  widened?: Float64Array;
}

/** The nearest donor and its squared distance, over the columns that the row has, in units of `1 / factor`. */
function nearest(row: Float64Array, donors: Float64Array[], factor: number): [at: number, distance: number] {
  let [best, least] = [0, Number.POSITIVE_INFINITY];
  for (let at = 0; at < donors.length; at++) {
    const donor = donors[at];
    let sum = 0;
    for (let column = 0; column < row.length && sum < least; column++) {
      const gap = (row[column] - donor[column]) * factor;
      if (!Number.isNaN(gap)) sum += gap * gap;
    }
    if (sum < least) [best, least] = [at, sum];
  }
  return [best, least];
}

/** Per column, the mean of the rows that have it, or else the value in `fallback`. */
function meanOf(rows: Float64Array[], fallback: Float64Array): Float64Array {
  const mean = fallback.slice();
  const terms = new Uint32Array(mean.length);
  for (const row of rows) {
    for (let at = 0; at < mean.length; at++)
      if (!Number.isNaN(row[at])) mean[at] = mean[at] * (1 - 1 / ++terms[at]) + row[at] / terms[at];
  }
  return mean;
}

/** The factor that brings the values within 1, so that their squares stay finite. */
function factorOf(rows: Float64Array[]): number {
  let reach = 1e-300;
  for (const row of rows) for (let at = 0; at < row.length; at++) reach = Math.max(reach, Math.abs(row[at]));
  return 1 / reach;
}

/** The few rows nearest to a donor, where a gap counts as the `middle` value. */
function nearestRows(
  donor: Float64Array,
  rows: Float64Array[],
  middle: Float64Array,
  factor: number,
): Float64Array[] {
  return rows
    .map((row) => ({ row, distance: nearest(meanOf([row], middle), [donor], factor)[1] }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, LEAST_AVERAGED)
    .map(({ row }) => row);
}

/** k-means that skips gaps, started from rows that lie far apart so that no cluster goes without a donor. */
function fitDonors(features: Matrix): Donors {
  const work = features.data.includes(Number.NaN) ? WORK.gappy : WORK.whole;
  const affordable = Math.floor(Math.sqrt((ROWS_PER_DONOR * work) / features.columns));
  const size = Math.min(features.rows, Math.max(LEAST_ROWS, affordable));
  const rows = rowsOf(pickRows(features, new Random(0, "donors").sample(features.rows, size)));
  const middle = meanOf(rows, new Float64Array(features.columns));
  const gapsOf = (row: Float64Array): number => row.reduce((sum, value) => sum + +Number.isNaN(value), 0);
  const usual = rows.map(gapsOf).sort((a, b) => a - b)[size >> 1];
  const starts = rows.filter((row) => gapsOf(row) <= usual).map((row) => meanOf([row], middle));
  const factor = factorOf(starts);
  const distances = starts.map(() => Number.POSITIVE_INFINITY);
  let donors = [starts[0]];
  while (donors.length < Math.min(MOST_DONORS, size / ROWS_PER_DONOR)) {
    for (const [at, start] of starts.entries())
      distances[at] = Math.min(distances[at], nearest(start, donors.slice(-1), factor)[1]);
    donors.push(starts[distances.indexOf(Math.max(...distances))]);
  }
  let groups: Float64Array[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const all = donors.map((): Float64Array[] => []);
    for (const row of rows) all[nearest(row, donors, factor)[0]].push(row);
    donors = all.flatMap((group, at) => (group.length > 0 ? [meanOf(group, donors[at])] : []));
    groups = all.filter(({ length }) => length > 0);
  }
  const joined = (all: Float64Array[]): Float64Array => {
    const data = new Float64Array(all.length * features.columns);
    for (const [at, donor] of all.entries()) data.set(donor, at * features.columns);
    return data;
  };
  if (groups.every(({ length }) => length >= LEAST_AVERAGED)) return { donors: joined(donors) };
  const widened = donors.map((donor, at) =>
    groups[at].length < LEAST_AVERAGED ? meanOf(nearestRows(donor, rows, middle, factor), middle) : donor,
  );
  return { donors: joined(donors), widened: joined(widened) };
}

function fillRow(row: Float64Array, donors: Float64Array[], factor: number): void {
  const distances = donors.map((donor) => nearest(row, [donor], factor)[1] + Number.MIN_VALUE);
  const least = Math.min(...distances);
  const weights = distances.map((distance) => (least / distance) ** FALL || 0);
  const total = weights.reduce((sum, weight) => sum + weight);
  row.set(meanOf([row], total > 0 ? combine(donors, (_, at) => weights[at] / total) : donors[0]));
}

/** `steps` has the values of each flag or scale. A value between them would hide that their gaps are only recorded ones. */
export const impute: Step<Donors & { steps: { at: number; values: Float64Array }[] }> = {
  fit(features, { keepsGaps, inliers }) {
    if (!keepsGaps) return null;
    const scales = placesWhere(
      features,
      ({ type, evidence }) => type === "scale" || (type === "number" && evidence),
    );
    return {
      ...fitDonors(inliers ? pickRows(features, inliers) : features),
      steps: Array.from(columnsOf(features, scales, inliers), ([at, values]) => ({
        at,
        values: Float64Array.from(new Set(sortedValues(values))),
      })),
    };
  },

  apply(features, { donors: data, steps }) {
    if (!features.data.includes(Number.NaN)) return features;
    const donors = rowsOf({ data, rows: data.length / features.columns, columns: features.columns });
    const factor = factorOf(donors);
    for (const row of rowsOf(features).filter((own) => own.includes(Number.NaN))) {
      const open = steps.filter(({ at }) => Number.isNaN(row[at]));
      fillRow(row, donors, factor);
      for (const { at, values } of open)
        row[at] = values.reduce((a, b) => (Math.abs(b - row[at]) < Math.abs(a - row[at]) ? b : a));
    }
    return features;
  },
};
