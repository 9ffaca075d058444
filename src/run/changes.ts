// Numbers a run's clusters as an earlier model does, and says what became of each. Both label the same rows.
import type { Message } from "../core/messages.ts";
import { NO_CLUSTER } from "../core/partition.ts";
import { sum } from "../linalg/statistics.ts";
import type { Numbering } from "../model/model.ts";

/** A cluster whose share of the rows changes by less than this part of it is the same. */
const SAME = 0.05;
/** An earlier cluster that has less than this part of its share left has no rows to hand on. */
const GONE = 0.2;

/** What became of the cluster that has, or had, a number. */
export interface Change {
  cluster: number;
  change: "same" | "grew" | "shrank" | "split" | "merged" | "new" | "vanished";
  /** Its rows in the earlier run, and in this one. */
  before: number;
  now: number;
  /** The other clusters of a split or a merger. */
  with: number[];
}

/** The rows of a run, as an earlier model sees them. */
export interface Earlier {
  /** Per input row, its number; null for a row that is unlike all of that model's. */
  labels: (number | null)[];
  /** Per number that was ever given, the rows that it had in that model's run. */
  sizes: number[];
  messages: Message[];
}

export interface Matched extends Numbering {
  changes: Change[];
}

function largestAt(values: number[]): number {
  const most = Math.max(...values);
  return most > 0 ? values.indexOf(most) : -1;
}

/** `labels` are per input row, with `NO_CLUSTER` for the outliers. `sizes` count those too. */
export function matchClusters(labels: (number | null)[], sizes: number[], earlier: Earlier): Matched {
  const before = earlier.sizes;
  const [shared, strange] = [sizes.map(() => before.map(() => 0)), sizes.map(() => 0)];
  for (const [row, label] of labels.entries()) {
    const old = earlier.labels[row];
    if (label === null || label === NO_CLUSTER) continue;
    if (old === null) strange[label]++;
    else shared[label][old]++;
  }
  const growth = sum(sizes) / sum(before);
  const isKnown = shared.map((own, cluster) => sum(own) >= strange[cluster]);
  // Where most of a cluster's rows come from, and where most of an earlier one's go.
  const giver = shared.map((own, cluster) => (isKnown[cluster] ? largestAt(own) : -1));
  const taker = before.map((size, old) => {
    const taken = shared.map((own, cluster) => (isKnown[cluster] ? own[old] : 0));
    return sum(taken) >= GONE * growth * size ? largestAt(taken) : -1;
  });

  const pairs = [...giver.entries(), ...taker.map((cluster, old) => [cluster, old])]
    .filter((pair) => !pair.includes(-1))
    .sort(([a, b], [c, d]) => shared[c][d] - shared[a][b]);
  const heir = before.map(() => -1);
  for (const [cluster, old] of pairs) if (heir[old] < 0 && !heir.includes(cluster)) heir[old] = cluster;
  for (const cluster of sizes.keys()) if (!heir.includes(cluster)) heir.push(cluster);
  const numbers = sizes.map((_, cluster) => heir.indexOf(cluster));

  const changeOf = (cluster: number, number: number, was: number): Pick<Change, "change" | "with"> => {
    if (cluster < 0)
      return taker[number] < 0
        ? { change: "vanished", with: [] }
        : { change: "merged", with: [numbers[taker[number]]] };
    if (was === 0)
      return giver[cluster] < 0 ? { change: "new", with: [] } : { change: "split", with: [giver[cluster]] };
    const taken = [...before.keys()].filter((old) => heir[old] < 0 && taker[old] === cluster);
    const parts = numbers.filter((own, at) => own >= before.length && giver[at] === number);
    const ratio = sizes[cluster] / (growth * was);
    if (taken.length > 0 && (parts.length === 0 || ratio > 1)) return { change: "merged", with: taken };
    if (parts.length > 0) return { change: "split", with: parts };
    return { change: Math.abs(ratio - 1) < SAME ? "same" : ratio > 1 ? "grew" : "shrank", with: [] };
  };
  const changes = heir.flatMap((cluster, number): Change[] => {
    const [was, now] = [before[number] ?? 0, sizes[cluster] ?? 0];
    const { change, with: others } = changeOf(cluster, number, was);
    return was + now > 0 ? [{ cluster: number, change, before: was, now, with: others }] : [];
  });
  return { numbers, sizes: heir.map((cluster) => sizes[cluster] ?? 0), changes };
}
