// What a model keeps of the members, for the confidence of new rows.
import {
  countLabels,
  type Labels,
  type Partitions,
  partitionAt,
  rowsByCluster,
  UNSEEN,
} from "../core/partition.ts";
import { groupMeans, joinPoints, pickPoints } from "../linalg/points.ts";
import type { Classifier } from "./classifier.ts";
import type { Training } from "./prototypes.ts";

/** The centres that a model keeps: each costs every new row a distance. */
export const MOST_CENTRES = 1024;

/** Points that stand for all the members: a new row gets the consensus of the nearest. */
export interface Centres {
  /** Conditioned points, one after another. */
  centres: Float32Array;
  /** Per centre, the rows that it is the mean of. */
  sizes: ArrayLike<number>;
  /** At `centre · k + c`, the centre's mean consensus with cluster c. */
  consensus: Float32Array;
}

/** `sizes` are those of `Centres`. */
type Kept = Pick<Classifier, "centres" | "memberSizes" | "shares"> & Pick<Centres, "sizes">;

/** At `label · k + c`, the share of cluster c's rows that have that label in the member, of those that it saw. */
function sharesOf({ labels, k }: Training, member: Uint8Array): Float64Array {
  const held = new Float64Array(countLabels(member) * k);
  const seen = new Uint32Array(k);
  for (let row = 0; row < labels.length; row++) {
    if (member[row] === UNSEEN) continue;
    held[member[row] * k + labels[row]]++;
    seen[labels[row]]++;
  }
  return held.map((rows, at) => rows / (seen[at % k] || 1));
}

/** A member's centres that hold rows, and per centre the share of each cluster's rows that it holds. */
function describeMember(
  training: Training,
  member: Uint8Array,
): { centres: Float32Array[]; sizes: number[]; shares: number[] } {
  const { columns, k } = training;
  const { means, sizes } = groupMeans(training, member, countLabels(member));
  const shares = sharesOf(training, member);
  const used = [...sizes.keys()].filter((centre) => sizes[centre] > 0);
  return {
    centres: used.map((centre) => means.subarray(centre * columns, (centre + 1) * columns)),
    sizes: used.map((centre) => sizes[centre]),
    shares: used.flatMap((centre) => [...shares.subarray(centre * k, (centre + 1) * k)]),
  };
}

/** The first member, and those after it that fit in `room` centres. */
export function keepMembers(training: Training, members: Partitions, room: number): Kept {
  const kept: ReturnType<typeof describeMember>[] = [];
  for (let at = 0, left = room; at < members.count; at++) {
    left -= countLabels(partitionAt(members, at));
    if (at > 0 && left < 0) break;
    kept.push(describeMember(training, partitionAt(members, at)));
  }
  return {
    centres: joinPoints(kept.flatMap(({ centres }) => centres)),
    sizes: kept.flatMap(({ sizes }) => sizes),
    memberSizes: Uint32Array.from(kept, ({ centres }) => centres.length),
    shares: new Float32Array(kept.flatMap(({ shares }) => shares)),
  };
}

/** Up to `room` rows to serve as centres, but at least one of each cluster. `NO_CLUSTER` has none. */
export function rowsForCentres(labels: Labels, k: number, room = MOST_CENTRES): number[] {
  return rowsByCluster(labels, k).flatMap((own) => {
    const length = Math.min(own.length, 1 + Math.floor((Math.max(0, room - k) * own.length) / labels.length));
    return Array.from({ length }, (_, at) => own[Math.floor((at * own.length) / length)]);
  });
}

/** Rows from every cluster as centres, with their consensus among `members`. */
export function measureCentres(training: Training, members: Partitions, room: number): Centres {
  const { points, columns, labels, k } = training;
  const rows = rowsForCentres(labels, k, room);
  const sums = new Float32Array(rows.length * k);
  const seen = new Uint32Array(rows.length);
  for (let at = 0; at < members.count; at++) {
    const member = partitionAt(members, at);
    const shares = sharesOf(training, member);
    for (const [place, row] of rows.entries()) {
      if (member[row] === UNSEEN) continue;
      seen[place]++;
      for (let cluster = 0; cluster < k; cluster++)
        sums[place * k + cluster] += shares[member[row] * k + cluster];
    }
  }
  return {
    centres: pickPoints(points, columns, rows),
    sizes: rows.map(() => 1),
    consensus: sums.map((sum, at) => sum / (seen[Math.floor(at / k)] || 1)),
  };
}

/** Centres as one member, whose shares are their consensus. */
export function keepCentres({ centres, sizes, consensus }: Centres, k: number): Kept {
  return { centres, sizes, memberSizes: Uint32Array.of(consensus.length / k), shares: consensus };
}
