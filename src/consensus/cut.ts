import { withKernels } from "../backend/cpu/kernels.ts";
import { DisjointSets } from "../core/disjoint-sets.ts";
import { emptyPartitions, type Labels, numberBySize, partitionAt } from "../core/partition.ts";
import type { Tree } from "../core/tree.ts";

/**
 * Writes a tree's cuts from `firstK` to `lastK` into `out`, `stride` bytes apart, with clusters numbered by first
 * row. A cut undoes the last k − 1 merges, or all where there are fewer.
 */
export function writeCuts(
  { leafOf, from, to }: Tree,
  firstK: number,
  lastK: number,
  out: Uint8Array,
  stride: number,
): void {
  const rows = leafOf.length;
  const padded = 16 * Math.ceil(rows / 16);
  withKernels((kernels) => {
    const tree = [kernels.put(leafOf), rows, kernels.put(from), kernels.put(to), from.length + 1] as const;
    const cuts = kernels.call.cutRows(...tree, firstK, lastK, padded) >>> 0;
    for (let at = 0; at <= lastK - firstK; at++)
      out.set(kernels.view(Uint8Array, cuts + at * padded, rows), at * stride);
  });
}

/** Per k from 2 to `kMax`, each row's cluster, numbered by size. */
export function cutTree(tree: Tree, kMax: number): Labels[] {
  const rows = tree.leafOf.length;
  const cuts = emptyPartitions(rows, kMax - 1);
  writeCuts(tree, 2, kMax, cuts.data, rows);
  return Array.from({ length: cuts.count }, (_, at) => numberBySize(partitionAt(cuts, at)).labels);
}

/** The rows in dendrogram order: every cluster of every cut is one stretch, and larger branches come first. */
export function treeOrder({ leafOf, from, to }: Tree): Uint32Array {
  const rows = leafOf.length;
  const leaves = from.length + 1;
  const next = new Uint32Array(rows);
  const heads = new Uint32Array(leaves);
  const tails = new Uint32Array(leaves);
  const sizes = new Uint32Array(leaves);
  for (let row = 0; row < rows; row++) {
    const leaf = leafOf[row];
    if (sizes[leaf]++ === 0) heads[leaf] = row;
    else next[tails[leaf]] = row;
    tails[leaf] = row;
  }
  const sets = new DisjointSets(leaves);
  for (let merge = 0; merge < from.length; merge++) {
    const a = sets.find(from[merge]);
    const b = sets.find(to[merge]);
    const [first, second] = sizes[a] >= sizes[b] ? [a, b] : [b, a];
    const joined = Math.min(a, b);
    sets.join(a, b);
    next[tails[first]] = heads[second];
    heads[joined] = heads[first];
    tails[joined] = tails[second];
    sizes[joined] = sizes[a] + sizes[b];
  }
  const order = new Uint32Array(rows);
  for (let place = 0, row = heads[0]; place < rows; place++, row = next[row]) order[place] = row;
  return order;
}
