// Per group, the sum of its values' ranks. Markers need that of every column, so the values are not sorted by
// comparison but spread over as many buckets as there are values, which takes linear time.
import type { Labels } from "../core/partition.ts";

/** Up to this many values are ranked by comparing every two. */
const FEW = 12;

export class RankSums {
  /** After `rank`: per group, its values' number and the sum of their ranks from 1. Ties share theirs. */
  readonly counts: Float64Array;
  readonly sums: Float64Array;
  /** Two of each: the values are spread from one into the other. */
  readonly #values: Float64Array[];
  readonly #groups: Labels[];
  readonly #buckets: Uint32Array;

  constructor(capacity: number, groups: number) {
    [this.counts, this.sums] = [new Float64Array(groups), new Float64Array(groups)];
    this.#values = [new Float64Array(capacity), new Float64Array(capacity)];
    this.#groups = [new Uint16Array(capacity), new Uint16Array(capacity)];
    this.#buckets = new Uint32Array(capacity);
  }

  /** Ranks the values that are not NaN and whose group is one of those counted. Gives their number. */
  rank(values: Float64Array, groupOf: Labels): number {
    const [[kept], [groups], { counts }] = [this.#values, this.#groups, this];
    counts.fill(0);
    this.sums.fill(0);
    let length = 0;
    for (let row = 0; row < values.length; row++) {
      const group = groupOf[row];
      if (group >= counts.length || Number.isNaN(values[row])) continue;
      counts[group]++;
      groups[length] = group;
      kept[length++] = values[row];
    }
    this.#rankRange(0, 0, length);
    return length;
  }

  #rankFew(side: number, from: number, to: number): void {
    const values = this.#values[side];
    const groups = this.#groups[side];
    for (let at = from; at < to; at++) {
      let below = 0;
      let equal = 0;
      for (let other = from; other < to; other++) {
        below += +(values[other] < values[at]);
        equal += +(values[other] === values[at]);
      }
      this.sums[groups[at]] += from + below + (equal + 1) / 2;
    }
  }

  /** The values at `from` to `to` of one side have the ranks `from + 1` to `to`. */
  #rankRange(side: number, from: number, to: number): void {
    const size = to - from;
    const values = this.#values[side];
    const groups = this.#groups[side];
    let least = Number.POSITIVE_INFINITY;
    let most = Number.NEGATIVE_INFINITY;
    for (let at = from; at < to; at++) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    if (!(least < most)) {
      for (let at = from; at < to; at++) this.sums[groups[at]] += (from + to + 1) / 2;
      return;
    }
    const scale = (size - 1) / (most - least);
    const isSpreadable = scale > 0 && scale < Number.POSITIVE_INFINITY;
    const ends = new Uint32Array(size + 1);
    const buckets = this.#buckets;
    for (let at = from; at < to; at++) {
      // A range too wide or too narrow to divide by is halved.
      buckets[at] = isSpreadable
        ? (values[at] - least) * scale
        : +(values[at] > Math.max(least, least / 2 + most / 2) || values[at] === most);
      ends[buckets[at] + 1]++;
    }
    ends[0] = from;
    for (let bucket = 1; bucket <= size; bucket++) ends[bucket] += ends[bucket - 1];
    const spread = this.#values[1 - side];
    const spreadGroups = this.#groups[1 - side];
    for (let at = from; at < to; at++) {
      const place = ends[buckets[at]]++;
      spread[place] = values[at];
      spreadGroups[place] = groups[at];
    }
    for (let bucket = 0, start = from; bucket < size; start = ends[bucket++]) {
      const end = ends[bucket];
      if (end - start === 1) this.sums[spreadGroups[start]] += end;
      else if (end - start > FEW) this.#rankRange(1 - side, start, end);
      else if (end > start) this.#rankFew(1 - side, start, end);
    }
  }
}
