/** The label of a row that a resampled member did not see. Such a row is together with no other. */
export const UNSEEN = 255;

/** Per row, its cluster in an answer or a cut. Members' labels are bytes, but these may pass 255. */
export type Labels = Uint16Array;
/** In `Labels`, the label of a row that counts toward no cluster, such as an outlier. */
export const NO_CLUSTER = 65_535;

/** `count` partitions of the same rows: partition p gives row i the label `data[p · rows + i]`. */
export interface Partitions {
  data: Uint8Array;
  rows: number;
  count: number;
}

export function emptyPartitions(rows: number, count: number): Partitions {
  return { data: new Uint8Array(rows * count), rows, count };
}

/** Indices into `Partitions`: the partitions whose consensus is wanted. Never empty. */
export type Group = Uint32Array;

/** The group `first, first + 1, …` of `count` partitions. */
export function rangeGroup(first: number, count: number): Group {
  const group = new Uint32Array(count);
  for (let at = 0; at < count; at++) group[at] = first + at;
  return group;
}

/** The values at some places. */
export function lookUp(values: Uint32Array, places: Uint32Array): Uint32Array {
  const found = new Uint32Array(places.length);
  for (let at = 0; at < places.length; at++) found[at] = values[places[at]];
  return found;
}

/** All of a set's partitions. */
export function wholeGroup(labels: Partitions): Group {
  return rangeGroup(0, labels.count);
}

/** A view of one partition's labels. */
export function partitionAt(labels: Partitions, index: number): Uint8Array {
  return labels.data.subarray(index * labels.rows, (index + 1) * labels.rows);
}

/** A copy of the partitions in `group`, made in `data`. */
export function pickPartitions(
  labels: Partitions,
  group: Group,
  data: Uint8Array = new Uint8Array(group.length * labels.rows),
): Partitions {
  const { rows } = labels;
  for (let start = 0, end = 1; start < group.length; start = end++) {
    while (end < group.length && group[end] === group[end - 1] + 1) end++;
    data.set(labels.data.subarray(group[start] * rows, (group[end - 1] + 1) * rows), start * rows);
  }
  return { data, rows, count: group.length };
}

/** A copy of the labels that the partitions in `group` give the rows in `picked`. */
export function pickLabels({ data, rows }: Partitions, group: Group, picked: Uint32Array): Partitions {
  const copy = new Uint8Array(group.length * picked.length);
  for (let at = 0, to = 0; at < group.length; at++) {
    const start = group[at] * rows;
    for (let place = 0; place < picked.length; place++) copy[to++] = data[start + picked[place]];
  }
  return { data: copy, rows: picked.length, count: group.length };
}

/** A label as users give it. `null`, `undefined`, `NaN` and "" mean that it is not known. */
export type Label = number | string | boolean | null | undefined;

/** Numbers labels from 0 by first appearance; an unknown label becomes −1. */
export function encodeLabels(labels: ArrayLike<Label>): { codes: Int32Array; values: Label[] } {
  const codeOf = new Map<Label, number>();
  const codes = new Int32Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label === null || label === undefined || label === "" || Number.isNaN(label)) codes[row] = -1;
    else {
      if (!codeOf.has(label)) codeOf.set(label, codeOf.size);
      codes[row] = codeOf.get(label) as number;
    }
  }
  return { codes, values: [...codeOf.keys()] };
}

/** Per cluster up to the highest, its rows. */
export function sizesOf(labels: ArrayLike<number>): number[] {
  let highest = -1;
  for (let row = 0; row < labels.length; row++)
    if (labels[row] > highest && labels[row] !== NO_CLUSTER) highest = labels[row];
  const sizes = new Uint32Array(highest + 1);
  for (let row = 0; row < labels.length; row++) if (labels[row] !== NO_CLUSTER) sizes[labels[row]]++;
  return Array.from(sizes);
}

/** Renumbers clusters from 0, largest first; equal sizes go by first row. `NO_CLUSTER` stays. */
export function numberBySize(labels: ArrayLike<number>): { labels: Labels; sizes: number[] } {
  const sizeOf = sizesOf(labels);
  const numberOf = new Uint16Array(sizeOf.length).fill(NO_CLUSTER);
  const seen: number[] = [];
  for (let row = 0; row < labels.length; row++)
    if (numberOf[labels[row]] === NO_CLUSTER) numberOf[labels[row]] = seen.push(labels[row]) - 1;
  seen.sort((a, b) => sizeOf[b] - sizeOf[a]);
  for (const [number, label] of seen.entries()) numberOf[label] = number;
  const numbered = new Uint16Array(labels.length);
  for (let row = 0; row < labels.length; row++) numbered[row] = numberOf[labels[row]] ?? NO_CLUSTER;
  return { labels: numbered, sizes: seen.map((label) => sizeOf[label]) };
}

/** The labels of some rows, as a copy. */
export function labelsOfRows(labels: Labels, rows: ArrayLike<number>): Labels {
  const picked = new Uint16Array(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = labels[rows[at]];
  return picked;
}

/** `labels` with `NO_CLUSTER` for the `outliers`. */
export function withoutOutliers(labels: Labels, outliers: number[]): Labels {
  const usual = outliers.length > 0 ? labels.slice() : labels;
  for (const row of outliers) usual[row] = NO_CLUSTER;
  return usual;
}

/** Partitions that put together the rows that each of `labels` saw. */
export function seenLabels(labels: Partitions): Partitions {
  const data = new Uint8Array(labels.data.length);
  for (let at = 0; at < data.length; at++) if (labels.data[at] === UNSEEN) data[at] = UNSEEN;
  return { ...labels, data };
}

/** One more than the highest label that is not `UNSEEN`. */
export function countLabels(labels: Uint8Array): number {
  let largest = 0;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] > largest && labels[row] !== UNSEEN) largest = labels[row];
  }
  return largest + 1;
}

/** Per cluster below `k`, its rows, rising. */
export function rowsByCluster(labels: Labels, k: number): number[][] {
  const rows = Array.from({ length: k }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) rows[labels[row]]?.push(row);
  return rows;
}

/** Per cluster of `fine`, the cluster of `coarse` that holds its rows. */
export function parentsOf(fine: Labels, coarse: Labels, k: number): number[] {
  const parents = new Array<number>(k).fill(0);
  for (let row = 0; row < fine.length; row++) if (fine[row] !== NO_CLUSTER) parents[fine[row]] = coarse[row];
  return parents;
}
