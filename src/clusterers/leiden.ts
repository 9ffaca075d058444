// Leiden's members: communities of the atoms' graph, each at a resolution of its own.
import { emptyPartitions, numberBySize, partitionAt, UNSEEN } from "../core/partition.ts";
import { Random } from "../core/random.ts";
import type { Communities, GroupGraph } from "../graph/graph.ts";
import { leiden } from "../graph/leiden.ts";
import type { Members } from "../members/members.ts";

/** Steps of this size around a circle cover it evenly, however many are taken. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The task that runs one member. The resolutions' logarithms are spread over their range from a random start. */
export function leidenMember(
  member: number,
  { graph, resolutions: [low, high], seed }: { graph: GroupGraph; resolutions: number[]; seed: number },
): Communities {
  const share = (new Random(seed, "resolutions").uniform() + member * GOLDEN) % 1;
  return leiden(graph, low * (high / low) ** share, new Random(seed, "leiden", member));
}

/** As members of some rows, whose atoms are given. Their labels are bytes, so any past the 254 largest are one. */
export function asMembers(found: Communities[], atoms: Uint32Array): Members {
  const partitions = emptyPartitions(atoms.length, found.length);
  for (const [at, { labels }] of found.entries()) {
    const bySize = numberBySize(atoms.map((atom) => labels[atom])).labels;
    partitionAt(partitions, at).set(bySize.map((label) => Math.min(label, UNSEEN - 1)));
  }
  return {
    partitions,
    ks: Uint8Array.from(found, ({ count }) => Math.min(count, UNSEEN)),
    unseen: false,
    capped: 0,
  };
}
