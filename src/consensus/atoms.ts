// The default method's one consensus, of atoms. Each kind of member has an equal say, however many there are of it.
import { type Cells, toCells } from "../backend/cells.ts";
import { BAND_ROWS, consensusBand } from "../backend/cpu/dense.ts";
import {
  countLabels,
  type Partitions,
  partitionAt,
  rangeGroup,
  UNSEEN,
  wholeGroup,
} from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import type { Communities } from "../graph/graph.ts";
import type { Pool } from "../runtime/pool.ts";
import { perBatch } from "../runtime/tasks.ts";

/** The members' labels of the atoms. Either kind may have none. */
export interface AtomMembers {
  drawn: Partitions;
  leiden: Communities[];
}

/** The atoms of each label below `count`. Those with another, which a member did not see, come last. */
function groupsOf(labels: Uint8Array | Uint32Array, count: number): Cells {
  const groups = new Uint32Array(labels.length);
  for (let atom = 0; atom < labels.length; atom++) groups[atom] = Math.min(count, labels[atom]);
  return toCells(rangeGroup(0, labels.length), groups, 1, count + 1);
}

const leidenGroups = perBatch(({ leiden }: AtomMembers) =>
  leiden.map(({ labels, count }) => groupsOf(labels, count)),
);

/** The task that gives some rows of the consensus, from `first` on, up to the diagonal. */
export function atomBand(first: number, members: AtomMembers): Float64Array {
  const { drawn, leiden } = members;
  const [size, groups] = [drawn.rows, leidenGroups(members)];
  const end = Math.min(size, first + BAND_ROWS);
  const share = 1 / (+(drawn.count > 0) + +(leiden.length > 0));
  const ofDrawn = drawn.count > 0 ? consensusBand(first, drawn) : new Float64Array((end - first) * size);
  const band = new Float64Array(triangleAt(end, 0) - triangleAt(first, 0));
  const joined = new Uint16Array(size);
  for (let atom = first, to = 0; atom < end; atom++) {
    joined.fill(0);
    for (let member = 0; member < leiden.length; member++) {
      const { members: atoms, starts } = groups[member];
      for (let at = starts[leiden[member].labels[atom]]; atoms[at] < atom; at++) joined[atoms[at]]++;
    }
    for (let other = 0, from = (atom - first) * size; other < atom; other++)
      band[to++] = share * (ofDrawn[from + other] + (joined[other] / leiden.length || 0));
    band[to++] = 1;
  }
  return band;
}

/** The place of two atoms in the consensus, which is a triangle. */
export function triangleAt(a: number, b: number): number {
  const row = Math.max(a, b);
  return (Math.imul(row, row + 1) >> 1) + Math.min(a, b);
}

/** For every two atoms, the share of the members that join them. */
export async function atomConsensus(
  pool: Pool<{ atomBand: typeof atomBand }>,
  members: AtomMembers,
  step: Step,
): Promise<Float64Array> {
  const { rows: size } = members.drawn;
  const consensus = new Float64Array(triangleAt(size, 0));
  const bands = {
    count: Math.ceil(size / BAND_ROWS),
    shared: members,
    input: (at: number) => at * BAND_ROWS,
    output: (band: Float64Array, at: number) => consensus.set(band, triangleAt(at * BAND_ROWS, 0)),
  };
  await pool.run("atomBand", bands, step);
  return consensus;
}

/** Per atom, its rows, its cluster and its sums so far. Then room for a value per cluster. */
interface Tally {
  sizes: Uint32Array;
  clusterOf: Uint16Array;
  consensus: Float32Array;
  weights: Float64Array;
  seen: Float64Array;
  held: Float64Array;
  met: Uint16Array;
}

/** Adds one member's say, which is divided by `members`, to `consensus` and `weights`. */
function addMember(
  { members: atoms, starts }: Cells,
  members: number,
  { sizes, clusterOf, consensus, weights, seen, held, met }: Tally,
): void {
  const k = seen.length;
  seen.fill(0);
  for (let at = 0; at < starts[starts.length - 2]; at++) {
    seen[clusterOf[atoms[at]]] += sizes[atoms[at]];
    weights[atoms[at]] += 1 / members;
  }
  for (let group = 0; group + 2 < starts.length; group++) {
    const end = starts[group + 1];
    let count = 0;
    for (let at = starts[group]; at < end; at++) {
      if (held[clusterOf[atoms[at]]] === 0) met[count++] = clusterOf[atoms[at]];
      held[clusterOf[atoms[at]]] += sizes[atoms[at]];
    }
    for (let place = 0; place < count; place++) {
      const cluster = met[place];
      // A row is not counted with itself, and one that is alone has a consensus of 1.
      const own = (seen[cluster] > 1 ? (held[cluster] - 1) / (seen[cluster] - 1) : 1) / members;
      const other = held[cluster] / seen[cluster] / members;
      for (let at = starts[group]; at < end; at++)
        consensus[atoms[at] * k + cluster] += clusterOf[atoms[at]] === cluster ? own : other;
      held[cluster] = 0;
    }
  }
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
  const room = { seen: new Float64Array(k), held: new Float64Array(k), met: new Uint16Array(k) };
  const tally = { sizes, clusterOf, consensus, weights, ...room };
  for (const members of kinds.map((kind) => kind.filter(({ count }) => count >= least)))
    for (const { labels, count } of members) addMember(groupsOf(labels, count), members.length, tally);
  for (let at = 0; at < consensus.length; at++) consensus[at] /= weights[Math.floor(at / k)] || 1;
  return consensus;
}
