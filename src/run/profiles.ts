import type { Matrix } from "../core/matrix.ts";
import { areNames } from "../explain/annotations.ts";
import { describeInWords } from "../explain/descriptions.ts";
import type { Marker } from "../explain/markers.ts";
import { SUM_SCALE, sum, thousandths } from "../linalg/statistics.ts";
import type { Answer } from "../model/confidence.ts";
import { type SparseFeatures, sumsByGroup } from "../prepare/sparse/features.ts";
import type { Table } from "../prepare/table.ts";
import { formatDate } from "../read/dates.ts";
import type { Column } from "../read/values.ts";
import type { ClusterProfile } from "./result.ts";

const TYPICAL_ROWS = 5;
/** A numeric annotation of at most this many whole values, such as a grade, is also taken as categories. */
const MOST_CODES = 20;

function sumRows({ data, rows, columns }: Matrix, { labels, sizes }: Answer): Float64Array {
  const sums = new Float64Array(sizes.length * columns);
  for (let row = 0, from = 0; row < rows; row++) {
    for (let to = labels[row] * columns, end = to + columns; to < end; to++)
      sums[to] += data[from++] * SUM_SCALE;
  }
  return sums;
}

/** At `cluster · columns + column`, the mean of the matrix or of the `sparse` features that stand in for it. */
function matrixMeans(matrix: Matrix, answer: Answer, sparse?: SparseFeatures): Float64Array {
  const { labels, sizes } = answer;
  const sums = sparse ? sumsByGroup(sparse, labels, sizes.length, SUM_SCALE) : sumRows(matrix, answer);
  return sums.map((sum, at) => sum / sizes[Math.floor(at / matrix.columns)] / SUM_SCALE);
}

/** Per cluster, the mean of the values that are not missing. */
function columnMeans(values: Float64Array, { labels, sizes }: Answer): (number | null)[] {
  const sums = new Float64Array(sizes.length);
  const counts = new Uint32Array(sizes.length);
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) continue;
    sums[labels[row]] += values[row] * SUM_SCALE;
    counts[labels[row]]++;
  }
  return Array.from(sums, (sum, cluster) => (counts[cluster] > 0 ? sum / counts[cluster] / SUM_SCALE : null));
}

function holdsCodes(values: Float64Array): boolean {
  const codes = new Set<number>();
  return values.every(
    (value) => Number.isNaN(value) || (Number.isInteger(value) && codes.add(value).size <= MOST_CODES),
  );
}

/**
 * Per cluster, its commonest value, the first seen on a tie. Names and free text have none, and a value that only one row
 * of the table has is never given.
 */
function commonestValues(
  { values }: Column,
  { labels, sizes }: Answer,
): (ClusterProfile["commonest"][string] | null)[] {
  const tallies = sizes.map(() => new Map<string | number, number>());
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const tally = tallies[labels[row]];
    if (value !== null && !Number.isNaN(value)) tally.set(value, (tally.get(value) ?? 0) + 1);
  }
  const totals = new Map<string | number, number>();
  for (const tally of tallies)
    for (const [value, count] of tally) totals.set(value, (totals.get(value) ?? 0) + count);
  if (areNames(totals.size, sum([...totals.values()]))) return [];
  return tallies.map((tally, cluster) => {
    if (tally.size === 0) return null;
    const [value, count] = [...tally].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
    return totals.get(value) === 1 ? null : { value: String(value), share: count / sizes[cluster] };
  });
}

/**
 * Per cluster, the rows nearest to its mean among those of at least its mean confidence. Without features,
 * the rows of highest confidence. `unit` is a distance's scale, so that its square stays finite.
 */
function typicalRows(
  table: Table,
  answer: Answer,
  means: Float64Array,
  least: number[],
  unit: number,
): number[][] {
  const { data, rows, columns } = table;
  const best = least.map((): { row: number; cost: number }[] => []);
  for (let row = 0; row < rows; row++) {
    const cluster = answer.labels[row];
    if (answer.confidence[row] < least[cluster]) continue;
    let cost = columns > 0 ? 0 : -answer.confidence[row];
    for (let column = 0; column < columns; column++) {
      const gap = (data[row * columns + column] - means[cluster * columns + column]) * unit;
      cost += gap * gap;
    }
    const kept = best[cluster];
    if (kept.length === TYPICAL_ROWS && cost >= kept[TYPICAL_ROWS - 1].cost) continue;
    kept.splice(kept.findLastIndex((other) => other.cost <= cost) + 1, 0, { row, cost });
    kept.length = Math.min(kept.length, TYPICAL_ROWS);
  }
  return best.map((kept) => kept.map(({ row }) => table.kept?.[row] ?? row));
}

/** Says who each cluster is, given its `markers`. `outliers` count only toward its size and confidence. `unit` brings distances near 1. */
export function describeClusters(
  table: Table,
  all: Answer,
  outliers: number[],
  unit: number,
  markers: Marker[][],
): ClusterProfile[] {
  // The outliers are set apart as one more cluster, which is not described.
  const answer = { ...all, labels: all.labels.slice(), sizes: [...all.sizes, outliers.length] };
  for (const row of outliers) {
    answer.sizes[all.labels[row]]--;
    answer.labels[row] = all.sizes.length;
  }
  const { originals, others } = table;
  const { features, columns } = table.unreduced ?? table;
  const described = [...(originals ?? []), ...others];
  const centres = matrixMeans(table, answer);
  const featureMeans =
    table.unreduced && !originals ? matrixMeans(table.unreduced, answer, table.sparse) : centres;
  const [means, dates] = [false, true].map((areDates) =>
    described.flatMap((column) =>
      column.kind === "number" && Boolean(column.dates) === areDates
        ? [[column.name, columnMeans(column.values, answer)] as const]
        : [],
    ),
  );
  const commonest = described
    .filter(
      (column, at) =>
        column.kind === "text" ||
        (at >= (originals?.length ?? 0) && !column.dates && holdsCodes(column.values)),
    )
    .map((column) => [column.name, commonestValues(column, answer)] as const);
  const confidence = columnMeans(all.confidence, all).map((mean) => thousandths(mean ?? 0));
  const typical = typicalRows(table, answer, centres, [...confidence, 1], unit);
  const descriptions = describeInWords(table, markers);
  return all.sizes.map((size, cluster) => ({
    description: descriptions[cluster],
    size,
    confidence: confidence[cluster],
    means: Object.fromEntries([
      ...(originals ? [] : features.map((name, column) => [name, featureMeans[cluster * columns + column]])),
      ...means.map(([name, values]) => [name, values[cluster]]),
    ]),
    ...(dates.length > 0 && {
      dates: Object.fromEntries(
        dates.map(([name, { [cluster]: days }]) => [name, days === null ? null : formatDate(days)]),
      ),
    }),
    commonest: Object.fromEntries(
      commonest.flatMap(([name, values]) => (values[cluster] ? [[name, values[cluster]]] : [])),
    ),
    typicalRows: typical[cluster],
    markers: markers[cluster],
  }));
}
