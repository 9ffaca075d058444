// Finds groups that few links between neighbours join, whatever their shapes. A random walk along the links is
// slow to pass from one such group to another, which the graph's second eigenvalue measures.
import type { Random } from "../../core/random.ts";
import { nearestLists, sharedNeighbourGraph } from "../../graph/graph.ts";
import { Locator } from "../../linalg/locator.ts";
import { leadingDirections } from "../../linalg/pca.ts";
import { Span } from "../../linalg/span.ts";
import { addMultiple, centre, combine, dot } from "../../linalg/vectors.ts";

const MOST_ROWS = 500;
const LEAST_NEIGHBOURS = 8;
const REFERENCES = 2;
/** Lanczos steps beyond the two that one direction takes. */
const SPARE_STEPS = 20;
/** Added to the spectral gap. Along a thin line the gap is smaller still, and mere chance sets its size. */
const LEAST_GAP = 0.005;

/** Links each row to its √(n / 2) nearest, as a whole matrix. A link that both rows make counts twice. */
function neighbourGraph(rows: Float64Array[]): Float64Array[] {
  const count = Math.max(LEAST_NEIGHBOURS, Math.round(Math.sqrt(rows.length / 2)));
  const points = Float32Array.from(rows.flatMap((row) => Array.from(row)));
  const { lists } = nearestLists(new Locator(points, rows[0].length).locate(points, count + 1), rows.length);
  const { starts, targets, weights } = sharedNeighbourGraph(lists, count);
  return lists.map((list, row) => {
    const dense = new Float64Array(rows.length);
    for (let link = starts[row]; link < starts[row + 1]; link++) {
      const isMutual = list.includes(targets[link]) && lists[targets[link]].includes(row);
      dense[targets[link]] = (isMutual ? 2 : 1) * weights[link];
    }
    return dense;
  });
}

/** The steps that a random walk on the neighbour graph takes to forget its start: 1 / the spectral gap. */
function relaxationTime(rows: Float64Array[]): number {
  const graph = neighbourGraph(rows);
  const ones = new Float64Array(rows.length).fill(1);
  const roots = ones.map((_, row) => Math.sqrt(dot(graph[row], ones)));
  const volume = dot(roots, roots);
  // The normalised graph plus the identity, less its steady state. Its leading eigenvalue is 2 − the gap.
  for (const [row, weights] of graph.entries()) {
    for (let other = 0; other < weights.length; other++) weights[other] /= roots[row] * roots[other];
    weights[row]++;
    addMultiple(weights, (-2 * roots[row]) / volume, roots);
  }
  const [slowest] = leadingDirections(graph, 1, SPARE_STEPS);
  const image = combine(graph, (_, row) => slowest[row]);
  return 1 / (2 - dot(slowest, image) + LEAST_GAP);
}

/** Rows spread evenly through a box, with the same variance as `rows` along each axis and no correlation. */
function evenBox(rows: Float64Array[], random: Random): Float64Array[] {
  const basis = new Span(rows.length, rows[0].length);
  const columns = Array.from(rows[0], (_, axis) => {
    const scores = centre(Float64Array.from(rows, (row) => row[axis]));
    const drawn = centre(scores.map(() => random.uniform()));
    basis.extend(drawn);
    const length = Math.sqrt(dot(scores, scores));
    return basis.vectors[basis.vectors.length - 1].map((value) => value * length);
  });
  return rows.map((_, row) => new Float64Array(columns.map((column) => column[row])));
}

/**
 * How many times slower the walk is than in an even box of the same spread. A peak in the middle only speeds it
 * up, so the box is a cautious stand-in for one population. `shuffled` holds principal components.
 */
export function bottleneck(shuffled: Float64Array[], random: Random): number {
  const rows = shuffled.slice(0, MOST_ROWS);
  let usual = 0;
  for (let draw = 0; draw < REFERENCES; draw++) usual += Math.log(relaxationTime(evenBox(rows, random)));
  return relaxationTime(rows) / Math.exp(usual / REFERENCES);
}
