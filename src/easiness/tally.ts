import type { ClassCodes } from "./problem.ts";

/** Standard errors come from leaving out, in turn, each of this many random groups of rows. */
export const GROUPS = 20;

/** A clustering's labelled rows, arranged for counting. */
export class Roster {
  readonly classes: ClassCodes;
  /** The rows, cluster by cluster, and the group of each. */
  readonly rows: Uint32Array;
  readonly groups: Uint8Array;
  /** Per group and cluster, its rows; and per group. */
  readonly cells: Uint32Array;
  readonly groupSizes = new Uint32Array(GROUPS);

  constructor(classes: ClassCodes, shuffled: Uint32Array) {
    const { codes, sizes } = classes;
    this.classes = classes;
    this.rows = new Uint32Array(classes.rows);
    this.groups = new Uint8Array(classes.rows);
    this.cells = new Uint32Array(GROUPS * sizes.length);
    const places = [0];
    for (const size of sizes) places.push(places[places.length - 1] + size);
    for (let at = 0; at < shuffled.length; at++) {
      const code = codes[shuffled[at]];
      if (code < 0) continue;
      this.rows[places[code]] = shuffled[at];
      this.groups[places[code]++] = at % GROUPS;
      this.cells[(at % GROUPS) * sizes.length + code]++;
      this.groupSizes[at % GROUPS]++;
    }
  }
}

function pairsOf(count: number): number {
  return (count * (count - 1)) / 2;
}

/** How predictions of a clustering's rows fared, over repeats. Its sums are whole, so their order is free. */
export class Tally {
  readonly #roster: Roster;
  #repeats = 0;
  #wrongPairs = 0;
  /** Without each group, and last with all: the rows that were right, and Σ size × predicted size. */
  readonly #right = new Float64Array(GROUPS + 1);
  readonly #chance = new Float64Array(GROUPS + 1);

  constructor(roster: Roster) {
    this.#roster = roster;
  }

  /** Counts one class per row. The contingency table is made a line at a time, so k may be large. */
  add(predicted: Uint16Array): void {
    const { classes, rows, groups, cells } = this.#roster;
    const { sizes } = classes;
    const k = sizes.length;
    const line = new Uint32Array(k);
    const totals = new Uint32Array(k);
    const predictedCells = new Uint32Array(GROUPS * k);
    const right = new Uint32Array(GROUPS + 1);
    let togetherInBoth = 0;
    for (let code = 0, first = 0; code < k; first += sizes[code++]) {
      const end = first + sizes[code];
      for (let at = first; at < end; at++) {
        const found = predicted[rows[at]];
        togetherInBoth += line[found]++;
        totals[found]++;
        predictedCells[groups[at] * k + found]++;
        if (found === code) right[groups[at]]++;
      }
      right[GROUPS] += line[code];
      for (let at = first; at < end; at++) line[predicted[rows[at]]] = 0;
    }
    this.#wrongPairs -= 2 * togetherInBoth;
    for (let code = 0; code < k; code++) {
      this.#wrongPairs += pairsOf(sizes[code]) + pairsOf(totals[code]);
      this.#chance[GROUPS] += sizes[code] * totals[code];
      for (let group = 0, at = code; group < GROUPS; group++, at += k) {
        this.#chance[group] += (sizes[code] - cells[at]) * (totals[code] - predictedCells[at]);
      }
    }
    for (let group = 0; group < GROUPS; group++) this.#right[group] += right[GROUPS] - right[group];
    this.#right[GROUPS] += right[GROUPS];
    this.#repeats++;
  }

  get error(): number {
    const all = this.#repeats * this.#roster.classes.rows;
    return (all - this.#right[GROUPS]) / all;
  }

  get pairError(): number {
    return this.#wrongPairs / (this.#repeats * pairsOf(this.#roster.classes.rows));
  }

  /** Cohen's kappa, of all rows or without a group. It is 0 where chance alone gets every row right. */
  kappa(without = GROUPS): number {
    const rows = this.#roster.classes.rows - (this.#roster.groupSizes[without] ?? 0);
    const chance = this.#chance[without];
    const room = this.#repeats * rows * rows - chance;
    return room > 0 ? (this.#right[without] * rows - chance) / room : 0;
  }
}
