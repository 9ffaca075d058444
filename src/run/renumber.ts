// A result with other numbers for the answer's clusters. Its lists stay indexed by number, so one that no cluster has gets
// an empty entry.
import { once } from "../core/once.ts";
import { type Labels, labelsOfRows, NO_CLUSTER, numberBySize } from "../core/partition.ts";
import type { Association } from "../explain/associations.ts";
import { type ClusterDetails, type ClusterResult, hideModel } from "./result.ts";

type Result = ClusterResult & { details?: ClusterDetails };

/** A copy with some properties replaced. Those that are made when first read stay so, as do the new ones. */
function replace<Whole extends object>(
  whole: Whole,
  parts: { [Name in keyof Whole]?: () => Whole[Name] },
): Whole {
  const { toJSON: _, ...all }: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(whole);
  for (const [name, make] of Object.entries<(() => unknown) | undefined>(parts))
    if (make && all[name])
      all[name] = { get: once(make), enumerable: all[name].enumerable, configurable: true };
  return Object.defineProperties({} as Whole, all);
}

/** Cluster c becomes `numbers[c]`, which only an empty one may lack. */
export function renumber<Given extends Result>(given: Given, numbers: (number | undefined)[]): Given {
  const result: Result = given;
  const numberOf = Uint16Array.from(numbers, (number) => number ?? NO_CLUSTER);
  const clusterOf = Array.from({ length: 1 + Math.max(...numbers.map((own) => own ?? 0)) }, (_, at) =>
    numbers.indexOf(at),
  );
  const arrange = <Item>(items: Item[], empty: Item): Item[] =>
    clusterOf.map((cluster) => items[cluster] ?? empty);
  const labels = result.labels.map((label) => (label === null ? null : numberOf[label]));
  const none = {
    description: "",
    size: 0,
    confidence: 0,
    means: {},
    commonest: {},
    typicalRows: [],
    markers: [],
  };
  const clusters = arrange(result.clusters, none);
  const arrangeAll = (all: Association[]): Association[] =>
    all.map((own) =>
      replace(own, {
        counts: () =>
          own.counts &&
          arrange(
            own.counts,
            own.counts[0].map(() => 0),
          ),
        summaries: () => own.summaries && arrange(own.summaries, { rows: 0, mean: null, quartiles: null }),
        curves: () => own.curves && arrange(own.curves, { rows: 0, events: 0, median: null, points: [] }),
      }),
    );
  const levels = result.levels?.map((level, at, all) => {
    const { k, parents } = level;
    if (k === result.k) return { k, labels, ...(parents && { parents: arrange(parents, 0) }) };
    return all[at - 1]?.k === result.k
      ? { ...level, parents: parents?.map((parent) => numberOf[parent]) }
      : level;
  });
  const renumberDetails = (details: ClusterDetails): ClusterDetails => {
    const { kept } = details.table;
    const asAnswer = (cut: Labels): Labels =>
      cut.every((label, row) => label === result.labels[kept?.[row] ?? row])
        ? labelsOfRows(numberOf, cut)
        : cut;
    const associations = arrangeAll(details.associations);
    return replace(details, {
      labelsByK: () => details.labelsByK.map(asAnswer),
      markers: () => arrange(details.markers, []),
      associations: () => associations,
      levels: () =>
        details.levels.map((level) =>
          level.k === result.k
            ? {
                ...level,
                labels: asAnswer(level.labels),
                clusters: arrange(level.clusters, none),
                associations,
              }
            : level,
        ),
    });
  };
  const renumbered = replace(result, {
    associations: () => arrangeAll(result.associations),
    details: () => result.details && renumberDetails(result.details),
  });
  return hideModel(Object.assign(renumbered, { labels, clusters }, levels && { levels })) as Given;
}

/** A result with its clusters numbered by size, as they are without `match`, and the numbers that they had. */
export function bySize<Given extends Result>(result: Given): { result: Given; numbers?: number[] } {
  if (!result.changes) return { result };
  const labels = result.labels.filter((label) => label !== null);
  const [ranks, numbers]: number[][] = [[], []];
  for (const [row, rank] of numberBySize(labels).labels.entries())
    [ranks[labels[row]], numbers[rank]] = [rank, labels[row]];
  return { result: renumber(result, Array.from(ranks)), numbers };
}
