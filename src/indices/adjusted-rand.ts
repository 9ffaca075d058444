import { fromSquares } from "../../wasm/common/from-squares.ts";
import { LIMITS } from "../core/limits.ts";
import { inputError } from "../core/messages.ts";
import { encodeLabels, type Label, type Labels, NO_CLUSTER, UNSEEN } from "../core/partition.ts";

/** The rows whose class is known, class by class. */
export interface Classes {
  rows: Uint32Array;
  /** Per class, where its rows end. */
  ends: Uint32Array;
}

/** `codes` numbers the classes from 0, with −1 for unknown. */
export function sortClasses(codes: Int32Array): Classes {
  const ends = new Uint32Array(codes.reduce((highest, code) => Math.max(highest, code), -1) + 1);
  for (const code of codes) if (code >= 0) ends[code]++;
  let known = 0;
  for (let code = 0; code < ends.length; code++) {
    known += ends[code];
    ends[code] = known - ends[code];
  }
  const rows = new Uint32Array(known);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) rows[ends[codes[row]]++] = row;
  return { rows, ends };
}

/** Counters for each label: all 0 between calls of `compare`. */
interface Tallies {
  cells: Int32Array;
  sizes: Int32Array;
}

const clusterTallies: Tallies = {
  cells: new Int32Array(LIMITS.clusters),
  sizes: new Int32Array(LIMITS.clusters),
};

/** The index between labels and classes, on the rows that have a class and another label than `skip`. */
function compare(
  labels: Uint8Array | Labels | Int32Array,
  skip: number,
  { rows, ends }: Classes,
  { cells, sizes }: Tallies,
): number {
  let cellSquares = 0;
  let classSquares = 0;
  let labelSquares = 0;
  let total = 0;
  let kinds = 0;
  for (let code = 0, start = 0; code < ends.length; start = ends[code++]) {
    const end = ends[code];
    let size = 0;
    for (let at = start; at < end; at++) {
      const label = labels[rows[at]];
      if (label === skip) continue;
      if (label >= kinds) kinds = label + 1;
      cells[label]++;
      size++;
    }
    // Visit the cells, or the rows again where those are fewer.
    const byRow = end - start < kinds;
    for (let at = 0; at < (byRow ? end - start : kinds); at++) {
      const label = byRow ? labels[rows[start + at]] : at;
      if (label === skip) continue;
      cellSquares += cells[label] * cells[label];
      sizes[label] += cells[label];
      cells[label] = 0;
    }
    classSquares += size * size;
    total += size;
  }
  for (let label = 0; label < kinds; label++) {
    labelSquares += sizes[label] * sizes[label];
    sizes[label] = 0;
  }
  return fromSquares(cellSquares, classSquares, labelSquares, total);
}

/** The index between a member or a cut and classes, on the rows that it labels and whose class is known. */
export function againstClasses(labels: Uint8Array | Labels, classes: Classes): number {
  return compare(labels, labels instanceof Uint8Array ? UNSEEN : NO_CLUSTER, classes, clusterTallies);
}

/**
 * The adjusted Rand index of two labelings of the same rows: 1 where they group the rows alike, and about 0 by
 * chance. A row whose label is missing (`null`, `undefined`, `NaN` or "") in either is left out.
 *
 * @example
 * adjustedRand([0, 0, 1, 1], ["a", "a", "b", "b"]); // 1
 */
export function adjustedRand(a: ArrayLike<Label>, b: ArrayLike<Label>): number {
  if (typeof a?.length !== "number" || typeof b?.length !== "number") {
    throw inputError("bad-argument")`adjustedRand takes two arrays of labels.`;
  }
  if (a.length !== b.length) {
    throw inputError("bad-argument")`The labelings have ${a.length} and ${b.length} rows: give each a label
      per row.`;
  }
  const { codes, values } = encodeLabels(a);
  const labels = codes.map((code) => code + 1);
  const tallies = { cells: new Int32Array(values.length + 1), sizes: new Int32Array(values.length + 1) };
  return compare(labels, 0, sortClasses(encodeLabels(b).codes), tallies);
}
