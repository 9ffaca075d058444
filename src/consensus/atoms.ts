// The default method's one consensus, of atoms. Each kind of member has an equal say, however many there are of it.
import type { Backend } from "../backend/backend.ts";
import { countLabels, type Partitions, partitionAt, UNSEEN, wholeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Communities } from "../graph/leiden.ts";

/** The members' labels of the atoms. Either kind may have none. */
export interface AtomMembers {
  drawn: Partitions;
  leiden: Communities[];
}

/** Per label below `count`, its atoms. */
function groupsOf(labels: ArrayLike<number>, count: number): number[][] {
  const groups = Array.from({ length: count }, (): number[] => []);
  for (let atom = 0; atom < labels.length; atom++) groups[labels[atom]]?.push(atom);
  return groups;
}

/** For every two atoms, row by row, the share of the members that join them. */
export async function atomConsensus(
  backend: Backend,
  { drawn, leiden }: AtomMembers,
  step: Step,
): Promise<Float64Array> {
  const { rows: size } = drawn;
  const share = 1 / (+(drawn.count > 0) + +(leiden.length > 0));
  const consensus =
    drawn.count > 0
      ? await backend.consensusMatrix(drawn, wholeGroup(drawn), step)
      : new Float64Array(size * size);
  const joined = new Uint16Array(size * size);
  for (const { labels, count } of leiden)
    for (const group of groupsOf(labels, count))
      for (const atom of group) for (let at = 0; at < group.length; at++) joined[atom * size + group[at]]++;
  for (let at = 0; at < joined.length; at++)
    consensus[at] = share * (consensus[at] + (joined[at] / leiden.length || 0));
  return consensus;
}

/**
 * At `atom · k + c`, the mean consensus of one of the atom's rows with cluster c's other rows. A member with fewer than k
 * clusters must join some however clear they are, so it is left out, unless none has enough.
 */
export function clusterConsensus(
  { drawn, leiden }: AtomMembers,
  sizes: Uint32Array,
  clusterOf: Uint16Array,
  k: number,
): Float32Array {
  const bytes = Array.from(wholeGroup(drawn), (at) => partitionAt(drawn, at));
  const kinds = [bytes.map((labels) => ({ labels, count: Math.min(UNSEEN, countLabels(labels)) })), leiden];
  const least = Math.min(k, Math.max(...kinds.flat().map(({ count }) => count)));
  const consensus = new Float32Array(sizes.length * k);
  const weights = new Float64Array(sizes.length);
  const [seen, held] = [new Float64Array(k), new Float64Array(k)];
  for (const members of kinds.map((kind) => kind.filter(({ count }) => count >= least))) {
    for (const { labels, count } of members) {
      seen.fill(0);
      for (let atom = 0; atom < sizes.length; atom++)
        if (labels[atom] < count) seen[clusterOf[atom]] += sizes[atom];
      for (const group of groupsOf(labels, count)) {
        const met: number[] = [];
        for (const atom of group) {
          if (held[clusterOf[atom]] === 0) met.push(clusterOf[atom]);
          held[clusterOf[atom]] += sizes[atom];
        }
        for (const atom of group) weights[atom] += 1 / members.length;
        for (const cluster of met) {
          // A row is not counted with itself, and one that is alone has a consensus of 1.
          const own = seen[cluster] > 1 ? (held[cluster] - 1) / (seen[cluster] - 1) : 1;
          const other = held[cluster] / seen[cluster];
          for (const atom of group)
            consensus[atom * k + cluster] += (clusterOf[atom] === cluster ? own : other) / members.length;
          held[cluster] = 0;
        }
      }
    }
  }
  for (let at = 0; at < consensus.length; at++) consensus[at] /= weights[Math.floor(at / k)] || 1;
  return consensus;
}
