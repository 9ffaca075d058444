// The tasks on a chunk of points. Each keeps what it makes of the batch's shared value.
import { rowConfidence } from "../../indices/confidence.ts";
import { Locator, type Neighbours } from "../../linalg/locator.ts";
import { Projector, type Weights } from "../../linalg/projector.ts";
import { perBatch } from "../../runtime/tasks.ts";
import type { Labelled, Labeller } from "../backend.ts";
import { collectLabels } from "../chunks.ts";
import { ConsensusMeter } from "./consensus-meter.ts";

interface Search {
  points: Float32Array;
  columns: number;
  count: number;
}

type Labelling = Labeller & { columns: number };

const projectorOf = perBatch((weights: Weights) => new Projector(weights));
const locatorOf = perBatch(({ points, columns }: Search) => new Locator(points, columns));
const toolsOf = perBatch((labeller: Labelling) => ({
  prototypes: new Locator(labeller.prototypes, labeller.columns),
  meter: new ConsensusMeter(labeller, labeller.columns),
}));

export function project(rows: Float32Array, weights: Weights): Float32Array {
  return projectorOf(weights).project(rows);
}

export function neighbours(rows: Float32Array, search: Search): Neighbours {
  return locatorOf(search).locate(rows, search.count);
}

export function label(rows: Float32Array, labeller: Labelling): Labelled {
  const { sizes, prototypeClusters, reach } = labeller;
  const { prototypes, meter } = toolsOf(labeller);
  const { nearest, distances } = prototypes.locate(rows);
  const consensus = meter.measure(rows);
  const { all } = collectLabels(nearest.length);
  const { labels, confidence } = all;
  for (let row = 0; row < nearest.length; row++) {
    labels[row] = prototypeClusters[nearest[row]];
    // A centre's cell has no outer edge, so the members would agree on a row however strange it is.
    if (distances[row] > reach * reach) all.far++;
    else confidence[row] = rowConfidence(consensus, row * meter.width, sizes, labels[row]);
  }
  return all;
}
