import fc from "fast-check";
import { expect, test } from "vitest";
import { DisjointSets } from "../../src/core/disjoint-sets.ts";
import { Random } from "../../src/core/random.ts";
import { distinctPoints } from "../../src/graph/distinct.ts";
import { contract, withGraph } from "../../src/graph/graph.ts";
import { coarsen, leiden } from "../../src/graph/leiden.ts";
import { sharedNeighbourGraph, toLists } from "../../src/graph/links.ts";
import { Locator } from "../../src/linalg/locator.ts";

function graphOf(seed, size, count) {
  const random = new Random(seed, "graph");
  const points = new Float32Array(2 * size).map(() => random.uniform());
  const lists = toLists(new Locator(points, 2).locate(points, count + 1), size, 1.4);
  return { lists, graph: sharedNeighbourGraph(lists, count) };
}

const linksOf = ({ starts, targets, weights }) =>
  Array.from(starts.subarray(1)).flatMap((end, from) =>
    Array.from(targets.subarray(starts[from], end), (to, at) => [from, to, weights[starts[from] + at]]),
  );

function modularity(graph, labels, resolution) {
  const total = graph.volumes.reduce((a, b) => a + b);
  const volumes = new Float64Array(labels.length);
  for (const [node, label] of labels.entries()) volumes[label] += graph.volumes[node];
  const within = linksOf(graph).reduce(
    (sum, [a, b, weight]) => sum + (labels[a] === labels[b] ? weight : 0),
    0,
  );
  return within / total - resolution * volumes.reduce((sum, volume) => sum + (volume / total) ** 2, 0);
}

const anyGraph = fc
  .tuple(fc.nat(), fc.integer({ min: 12, max: 150 }), fc.integer({ min: 2, max: 10 }))
  .map((given) => graphOf(...given));

test("two points are linked, both ways, by the Jaccard index of their lists if either lists the other", () =>
  fc.assert(
    fc.property(anyGraph, ({ lists: { nearest, width, lengths }, graph }) => {
      const own = Array.from(lengths, (length, at) => [...nearest.subarray(at * width, at * width + length)]);
      const expected = own.flatMap((mine, a) =>
        own.flatMap((theirs, b) => {
          const shared = mine.filter((point) => theirs.includes(point)).length;
          const isLinked = a !== b && (mine.includes(b) || theirs.includes(a));
          return isLinked ? [[a, b, shared / (mine.length + theirs.length - shared)]] : [];
        }),
      );
      expect(linksOf(graph).sort((x, y) => x[0] - y[0] || x[1] - y[1])).toEqual(expected);
    }),
    { seed: 1, numRuns: 20 },
  ));

test("Leiden's communities are connected, and no two of them gain by joining", () =>
  fc.assert(
    fc.property(anyGraph, fc.constantFrom(0.1, 1, 3), ({ graph }, resolution) => {
      const { labels, count } = leiden(graph, resolution, new Random(0, "test"));
      const sets = new DisjointSets(labels.length);
      for (const [a, b] of linksOf(graph)) if (labels[a] === labels[b]) sets.join(a, b);
      expect([new Set(labels).size, new Set(labels.map((_, node) => sets.find(node))).size]).toEqual([
        count,
        count,
      ]);
      const found = modularity(graph, labels, resolution);
      for (const [a, b] of linksOf(contract(graph, labels, count))) {
        const joined = labels.map((label) => (label === a ? b : label));
        expect(modularity(graph, joined, resolution)).toBeLessThanOrEqual(found + 1e-9);
      }
    }),
    { seed: 1, numRuns: 25 },
  ));

test("coarsening reaches the size asked for, and keeps the weight between and within its groups", () => {
  const { graph } = graphOf(1, 3000, 10);
  const [labels, coarse] = withGraph(graph, (held) => [coarsen(held, 100), held.copy()]);
  expect(coarse.volumes.length).toSatisfy((size) => size <= 100 && size > 40);
  const crossing = (links, isApart) =>
    links.reduce((sum, [a, b, weight]) => sum + (isApart(a, b) ? weight : 0), 0);
  expect(crossing(linksOf(coarse), () => true)).toBeCloseTo(
    crossing(linksOf(graph), (a, b) => labels[a] !== labels[b]),
    6,
  );
  expect(coarse.volumes.reduce((a, b) => a + b)).toBeCloseTo(
    graph.volumes.reduce((a, b) => a + b),
    6,
  );
});

test("equal rows, and no others, are one point", () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(...Array(2).fill(fc.constantFrom(0, -0, 0.5, 1))), { minLength: 1 }),
      (rows) => {
        const { points, pointOf } = distinctPoints(Float64Array.from(rows.flat()), 2, new Random(0, "test"));
        expect(points.length / 2).toBe(new Set(rows.map(String)).size);
        expect(Array.from(pointOf, (point) => String(points.subarray(2 * point, 2 * point + 2)))).toEqual(
          rows.map(String),
        );
      },
    ),
    { seed: 1 },
  ));
