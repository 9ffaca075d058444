// The consensus tree of the atoms, without its strays.
import { DisjointSets } from "../core/disjoint-sets.ts";
import { averageLinkage, pairCells, pairIndex } from "../linalg/linkage.ts";

/** Some atoms, with the number of their rows that count. */
export interface Branch {
  atoms: number[];
  rows: number;
  /** The mean distance between its two parts. */
  height: number;
  /** Two, or none for a leaf. A branch with parts is a *fork*. */
  parts: Branch[];
}

/** A cluster is one branch, or several that were joined. */
export type Cluster = Branch[];

export type Distance = (a: number, b: number) => number;

export function rowsIn(cluster: Cluster): number {
  return cluster.reduce((sum, { rows }) => sum + rows, 0);
}

export function atomsIn(cluster: Cluster): number[] {
  return ([] as number[]).concat(...cluster.map(({ atoms }) => atoms));
}

export function setLabels(labels: Uint16Array, atoms: number[], label: number): void {
  for (let at = 0; at < atoms.length; at++) labels[atoms[at]] = label;
}

/** Per atom, the place of its cluster. */
export function labelAtoms(clusters: Cluster[]): Uint16Array {
  const own = clusters.map(atomsIn);
  const labels = new Uint16Array(own.reduce((sum, { length }) => sum + length, 0));
  for (const [label, atoms] of own.entries()) setLabels(labels, atoms, label);
  return labels;
}

export function labelBranches(branches: Branch[]): Uint16Array {
  return labelAtoms(branches.map((branch) => [branch]));
}

/**
 * Average linkage of some `atoms`, which hold `sizes` rows. A part of under `leastRows` is no branch but *strays*: at
 * each fork below, they go to the nearer side.
 */
export function growTree(atoms: number[], sizes: Uint32Array, distance: Distance, leastRows: number): Branch {
  const values = new Float64Array(pairCells(atoms.length));
  for (let i = 0; i < atoms.length; i++)
    for (let j = 0; j < i; j++) values[pairIndex(i, j)] = distance(atoms[i], atoms[j]);
  const tops = atoms.map((atom): Branch => ({ atoms: [atom], rows: sizes[atom], height: 0, parts: [] }));
  const sets = new DisjointSets(atoms.length);
  for (const { from, to, height } of averageLinkage(
    values,
    Uint32Array.from(atoms, (atom) => sizes[atom]),
  )) {
    const parts = [tops[sets.find(from)], tops[sets.find(to)]].sort((a, b) => b.rows - a.rows);
    const fork = parts[1].rows >= leastRows && height > 0 ? { height, parts } : parts[0];
    sets.join(from, to);
    tops[sets.find(from)] = { ...fork, atoms: parts[0].atoms.concat(parts[1].atoms), rows: rowsIn(parts) };
  }
  const all = [tops[sets.find(0)]];
  for (const { atoms: own, parts } of all) {
    if (parts.length === 0) continue;
    // A branch lists its parts' atoms first.
    const strays = own.slice(parts[0].atoms.length + parts[1].atoms.length);
    const sides = strays.map((stray) => {
      const [first, second] = parts.map(
        (part) => part.atoms.reduce((sum, atom) => sum + sizes[atom] * distance(stray, atom), 0) / part.rows,
      );
      return parts[+(second < first)];
    });
    for (const [at, side] of sides.entries()) {
      side.atoms.push(strays[at]);
      side.rows += sizes[strays[at]];
    }
    all.push(...parts);
  }
  return all[0];
}

/** The cuts of some branches into ever more, up to `most`: each splits the fork of the highest `rank`. */
export function cutsOf(
  tops: Branch[],
  most: number,
  rank = ({ height }: Branch): number => height,
): Branch[][] {
  const cuts = [tops];
  for (let cut = tops; cut.length < most; cuts.push(cut)) {
    const forks = cut.filter(({ parts }) => parts.length > 0);
    if (forks.length === 0) break;
    const top = forks.reduce((best, fork) => (rank(fork) > rank(best) ? fork : best));
    cut = [...cut.with(cut.indexOf(top), top.parts[0]), top.parts[1]];
  }
  return cuts;
}

/** The parts of `branch` once every fork that `holds`, and every fork above one, is split. */
export function splitWhere(branch: Branch, holds: (fork: Branch) => boolean): Branch[] {
  const below = branch.parts.flatMap((part) => splitWhere(part, holds));
  return below.length > 2 || (below.length > 0 && holds(branch)) ? below : [branch];
}

/** The parts of `branch` once it is split from the top, as far as each fork `holds`. */
export function splitWhile(branch: Branch, holds: (fork: Branch) => boolean): Branch[] {
  return branch.parts.length > 0 && holds(branch)
    ? branch.parts.flatMap((part) => splitWhile(part, holds))
    : [branch];
}
