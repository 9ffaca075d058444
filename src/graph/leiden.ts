// Communities of high modularity, by the Leiden method (Traag, Waltman and van Eck, 2019).
import { lookUp, rangeGroup } from "../core/partition.ts";
import type { Random } from "../core/random.ts";
import { type Communities, type GroupGraph, type HeldGraph, withGraph } from "./graph.ts";

/** One pass of the method. The higher the `resolution`, the smaller the communities. */
export function leiden(whole: GroupGraph, resolution: number, random: Random): Communities {
  return withGraph(whole, (graph) => {
    let nodeOf = rangeGroup(0, graph.size);
    for (let start = nodeOf; ; ) {
      const { size } = graph;
      const moved = graph.move(start, resolution, random.sample(size, size));
      const parts = graph.move(rangeGroup(0, size), resolution, random.sample(size, size), moved.labels);
      if (parts.count === size) return { ...moved, labels: lookUp(moved.labels, nodeOf) };
      start = new Uint32Array(parts.count);
      for (let node = 0; node < size; node++) start[parts.labels[node]] = moved.labels[node];
      nodeOf = lookUp(parts.labels, nodeOf);
      graph.contract(parts);
    }
  });
}

/**
 * Contracts the graph to at most `most` small communities, where links allow, by halving the resolution, and gives each
 * node's. Nodes move in their own order, which reads memory from end to end.
 */
export function coarsen(graph: HeldGraph, most: number): Uint32Array {
  let labels = rangeGroup(0, graph.size);
  // The first communities hold a few nodes, or a small share of what they will in the end.
  const first = Math.min(labels.length / 16, 4 * most);
  for (let resolution = first; graph.size > most && resolution > 1; resolution /= 2) {
    const nodes = rangeGroup(0, graph.size);
    const moved = graph.move(nodes, resolution, nodes);
    labels = lookUp(moved.labels, labels);
    graph.contract(moved);
  }
  return labels;
}
