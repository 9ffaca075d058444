import { DisjointSets } from "../core/disjoint-sets.ts";
import type { Tree } from "../core/tree.ts";

/** A branch with this share of the rows is a cluster. Above a Kmax of 20 the share falls in proportion. */
const LEAST_SHARE = 0.01;
/** A smaller one is strays, unless it has this many rows and stays whole and alone over this span of heights. */
const SMALL_CLUSTER = { rows: 5, span: 0.5 };

/** A branch of a dendrogram, whose rows take the places `start` to `start + size − 1` in its order. */
interface Branch {
  start: number;
  size: number;
  height: number;
  /** The larger first; none for a leaf. */
  parts: Branch[];
}

/** A split of one cluster in two. */
export interface Split {
  /** The first core of the second part. The cores of a cluster are neighbours, so this tells the whole split. */
  boundary: number;
  /** Whether it took a lower bar than `LEAST_SHARE`, because no cluster could be split otherwise. */
  forced: boolean;
}

/** A dendrogram without its strays. The *cores* are the clusters of its finest cut. */
export interface PrunedTree {
  /** Per k from 2, the split that makes the k-th cluster. They end early once every core is a leaf. */
  splits: Split[];
  /** Per row, the first and the last core below the branch that it hangs from: one core, unless it is a stray. */
  firstCore: Uint8Array;
  lastCore: Uint8Array;
}

/** The root, and each leaf's branch. */
function toBranches({ leafOf, from, to, heights }: Tree): { root: Branch; leaves: Branch[] } {
  const leaves = Array.from(
    { length: from.length + 1 },
    (): Branch => ({ start: 0, size: 0, height: 0, parts: [] }),
  );
  for (const leaf of leafOf) leaves[leaf].size++;
  const tops = leaves.slice();
  const sets = new DisjointSets(leaves.length);
  const merged = Array.from(heights, (height, merge): Branch => {
    const [a, b] = [tops[sets.find(from[merge])], tops[sets.find(to[merge])]];
    sets.join(from[merge], to[merge]);
    const branch = { start: 0, size: a.size + b.size, height, parts: a.size >= b.size ? [a, b] : [b, a] };
    tops[sets.find(from[merge])] = branch;
    return branch;
  });
  for (const { start, parts } of merged.reverse()) {
    parts[0].start = start;
    parts[1].start = start + parts[0].size;
  }
  return { root: tops[0], leaves };
}

/** Follows the larger part down from `top`, past strays, to the first branch that is made of two clusters. */
function findFork(top: Branch, leastRows: number): Branch | null {
  for (let branch = top; branch.parts.length > 0; branch = branch.parts[0]) {
    const { size, height } = branch.parts[1];
    const apart = size >= SMALL_CLUSTER.rows && branch.height - height >= SMALL_CLUSTER.span;
    if (size >= leastRows || apart) return branch;
  }
  return null;
}

/** Splits the cluster with the highest fork, `splits` times or until only leaves are left. */
function splitClusters(root: Branch, splits: number): { cluster: Branch; fork: Branch; forced: boolean }[] {
  const bar = Math.max(
    Math.ceil(LEAST_SHARE * Math.min(1, 20 / (splits + 1)) * root.size),
    root.size < 20 ? 2 : 3,
  );
  let leastRows = bar;
  const forks = new Map([[root, findFork(root, bar)]]);
  const steps = [];
  while (steps.length < splits) {
    let best: { cluster: Branch; fork: Branch } | undefined;
    for (const [cluster, fork] of forks)
      if (fork && fork.height > (best?.fork.height ?? 0)) best = { cluster, fork };
    if (best) {
      steps.push({ ...best, forced: leastRows < bar });
      forks.delete(best.cluster);
      for (const part of best.fork.parts) forks.set(part, findFork(part, leastRows));
    } else if (leastRows > 1) {
      leastRows = Math.floor(leastRows * 0.75);
      for (const cluster of forks.keys()) forks.set(cluster, findFork(cluster, leastRows));
    } else break;
  }
  return steps;
}

/** Finds the splits of `tree` that part two real clusters, highest first, up to `kMax` clusters. */
export function pruneTree(tree: Tree, kMax: number): PrunedTree {
  const { root, leaves } = toBranches(tree);
  const steps = splitClusters(root, kMax - 1);
  const clusters = [root, ...steps.flatMap(({ fork }) => fork.parts)];
  const cores = clusters.filter((branch) => !steps.some(({ cluster }) => cluster === branch));
  const coresBefore = (place: number): number => cores.filter(({ start }) => start < place).length;
  const [first, last] = [new Uint8Array(root.size), new Uint8Array(root.size)];
  for (const { start, size } of clusters) {
    first.fill(coresBefore(start), start, start + size);
    last.fill(coresBefore(start + size) - 1, start, start + size);
  }
  const splits = steps.map(({ fork, forced }) => ({ boundary: coresBefore(fork.parts[1].start), forced }));
  return {
    splits,
    firstCore: Uint8Array.from(tree.leafOf, (leaf) => first[leaves[leaf].start]),
    lastCore: Uint8Array.from(tree.leafOf, (leaf) => last[leaves[leaf].start]),
  };
}
