// Per group, the sum of its values' ranks. Markers need that of every column, so the values are not sorted by
// comparison but by the two digits of their place on a fine grid, which takes linear time.
import type { Labels } from "../core/partition.ts";
import { sum } from "../linalg/statistics.ts";

/** Up to this many values are ranked by comparing every two. */
const FEW = 12;
/** The grid has so many steps for each value, so that few share one. */
const STEPS_EACH = 32;
const MOST_DIGIT_BITS = 12;

export class RankSums {
  /** After `rank`: per group, its values' number and the sum of their ranks from 1. Ties share theirs. */
  readonly counts: Float64Array;
  readonly sums: Float64Array;
  /** Two of each: a digit spreads the values from one into the other. */
  readonly #values: Float64Array[];
  readonly #groups: Labels[];
  readonly #places: Int32Array[];
  readonly #ends = new Uint32Array((1 << MOST_DIGIT_BITS) + 1);

  constructor(capacity: number, groups: number) {
    [this.counts, this.sums] = [new Float64Array(groups), new Float64Array(groups)];
    this.#values = [new Float64Array(capacity), new Float64Array(capacity)];
    this.#groups = [new Uint16Array(capacity), new Uint16Array(capacity)];
    this.#places = [new Int32Array(capacity), new Int32Array(capacity)];
  }

  /** Ranks the values that are not NaN and whose group is one of those counted, with more `zeros` in each group. Gives their number. */
  rank(
    values: Float64Array,
    groupOf: Labels,
    zeros: Float64Array = new Float64Array(this.counts.length),
  ): number {
    const [[kept], [groups], { counts, sums }] = [this.#values, this.#groups, this];
    counts.fill(0);
    sums.fill(0);
    let length = 0;
    for (let row = 0; row < values.length; row++) {
      const group = groupOf[row];
      if (group >= counts.length || Number.isNaN(values[row])) continue;
      counts[group]++;
      groups[length] = group;
      kept[length++] = values[row];
    }
    const added = sum(zeros);
    let below = 0;
    for (let at = 0; added > 0 && at < length; at++) {
      below += (1 - Math.sign(kept[at])) / 2;
      sums[groups[at]] += (added * (1 + Math.sign(kept[at]))) / 2;
    }
    for (let group = 0; group < counts.length; group++) {
      counts[group] += zeros[group];
      sums[group] += zeros[group] * (below + (added + 1) / 2);
    }
    this.#rankRange(0, length);
    return length + added;
  }

  #rankFew(from: number, to: number): void {
    const values = this.#values[0];
    const groups = this.#groups[0];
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

  /** Moves the values at `from` to `to` over from one `side`, in the order of that digit of their places. */
  #spread(side: number, from: number, to: number, bits: number): void {
    const [values, groups, places] = [this.#values[side], this.#groups[side], this.#places[side]];
    const [newValues, newGroups, newPlaces] = [
      this.#values[1 - side],
      this.#groups[1 - side],
      this.#places[1 - side],
    ];
    const shift = side * bits;
    const last = (1 << bits) - 1;
    const ends = this.#ends.fill(0, 0, last + 2);
    for (let at = from; at < to; at++) ends[((places[at] >> shift) & last) + 1]++;
    ends[0] = from;
    for (let digit = 1; digit <= last; digit++) ends[digit] += ends[digit - 1];
    for (let at = from; at < to; at++) {
      const next = ends[(places[at] >> shift) & last]++;
      newValues[next] = values[at];
      newGroups[next] = groups[at];
      newPlaces[next] = places[at];
    }
  }

  /** The values at `from` to `to` have the ranks `from + 1` to `to`. */
  #rankRange(from: number, to: number): void {
    const [[values], [groups], [places], { sums }] = [this.#values, this.#groups, this.#places, this];
    let least = Number.POSITIVE_INFINITY;
    let most = Number.NEGATIVE_INFINITY;
    for (let at = from; at < to; at++) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    if (!(least < most)) {
      for (let at = from; at < to; at++) sums[groups[at]] += (from + to + 1) / 2;
      return;
    }
    const bits = Math.min(MOST_DIGIT_BITS, Math.ceil(Math.log2(STEPS_EACH * (to - from)) / 2));
    const scale = (4 ** bits - 1) / (most - least);
    const isSpreadable = scale > 0 && scale < Number.POSITIVE_INFINITY;
    for (let at = from; at < to; at++) {
      // A range too wide or too narrow to divide by is halved.
      places[at] = isSpreadable
        ? (values[at] - least) * scale
        : +(values[at] > Math.max(least, least / 2 + most / 2) || values[at] === most);
    }
    for (const side of [0, 1]) this.#spread(side, from, to, bits);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && places[end] === places[start]) end++;
      if (end - start === 1) sums[groups[start]] += end;
      else if (end - start > FEW) this.#rankRange(start, end);
      else this.#rankFew(start, end);
    }
  }
}
