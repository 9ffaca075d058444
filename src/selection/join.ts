// Joins slices: clusters with no thin place between them.
import { contract } from "../graph/graph.ts";
import { squaredDistance } from "../linalg/neighbours.ts";
import type { Border, Borders } from "./borders.ts";
import { type Branch, type Cluster, labelAtoms } from "./branches.ts";
import { bestOf } from "./score.ts";

/** A cluster is tested against this many of those that it has most links with, and against the nearest. */
const PARTNERS = 2;

/** Some clusters, and the borders between neighbours among them, the weakest first. Below a strength of 0, only some. */
export interface Joined {
  clusters: Cluster[];
  borders: Border[];
  /** The strength of the first. */
  weakest: number;
}

export type Strength = (border: Border, joined: Cluster) => number;

/**
 * Gives the `pieces` as clusters, and then the clusters after each join, down to two. The border of least `strength` goes first, and
 * those of the new cluster are tested afresh, so that a small slice cannot chain two clusters together. While some border
 * is below 0, and must go anyway, the new cluster's neighbours wait for their test until they seem to be next.
 */
export function* joinInTurn(borders: Borders, pieces: Branch[], strength: Strength): Generator<Joined> {
  const start = pieces.map((piece) => [piece]);
  const graph = contract(borders.atoms.graph, labelAtoms(start), start.length);
  const nodes = start.map((cluster, at) => ({
    cluster,
    volume: graph.volumes[at],
    centre: borders.centreOf(cluster),
  }));
  type Node = (typeof nodes)[number];
  const links = new Map(nodes.map((node) => [node, new Map<Node, number>()]));
  for (const [at, node] of nodes.entries())
    for (let link = graph.starts[at]; link < graph.starts[at + 1]; link++)
      links.get(node)?.set(nodes[graph.targets[link]], graph.weights[link]);
  const test = (node: Node) => {
    const linked = [...(links.get(node) ?? [])]
      .sort(([a, toA], [b, toB]) => toB / Math.sqrt(b.volume) - toA / Math.sqrt(a.volume))
      .map(([other]) => other);
    const others = [...links.keys()].filter((other) => other !== node);
    const nearest = bestOf(others, ({ centre }) => -squaredDistance(centre, node.centre));
    return [...new Set([...linked.slice(0, PARTNERS), nearest])].map((other) => {
      const border = borders.between(node.cluster, other.cluster);
      return { pair: [node, other], border, strength: strength(border, [...node.cluster, ...other.cluster]) };
    });
  };
  const tested = new Map(nodes.length > 1 ? nodes.map((node) => [node, test(node)]) : []);
  const stale = new Set<Node>();
  while (links.size > 1) {
    const sorted = [...tested.values()].flat().sort((a, b) => a.strength - b.strength);
    const [{ pair, strength: weakest }] = sorted;
    const due = weakest < 0 ? [pair[0]].filter((node) => stale.has(node)) : [...stale];
    for (const node of due) {
      tested.set(node, test(node));
      stale.delete(node);
    }
    if (due.length > 0) continue;
    const all = sorted.filter((each) => !stale.has(each.pair[0]));
    const clusters = Array.from(links.keys(), ({ cluster }) => cluster);
    yield { clusters, borders: [...new Set(all.map(({ border }) => border))], weakest };

    const cluster = [...pair[0].cluster, ...pair[1].cluster];
    const joined = { cluster, volume: pair[0].volume + pair[1].volume, centre: borders.centreOf(cluster) };
    const own = new Map<Node, number>();
    for (const node of pair) {
      for (const [other, weight] of links.get(node) ?? []) {
        if (pair.includes(other)) continue;
        own.set(other, (own.get(other) ?? 0) + weight);
        links
          .get(other)
          ?.set(joined, own.get(other) ?? 0)
          .delete(node);
        stale.add(other);
      }
      links.delete(node);
    }
    links.set(joined, own);
    for (const each of all) if (pair.includes(each.pair[1])) stale.add(each.pair[0]);
    for (const node of pair) {
      tested.delete(node);
      stale.delete(node);
    }
    if (links.size > 1) tested.set(joined, test(joined));
  }
}
