// Both back ends work on points a chunk of rows at a time, and put the chunks' results together here.
import type { Neighbours } from "../linalg/locator.ts";
import type { Labelled } from "./backend.ts";

/** A result for all rows, and how to fill it in with that of the rows from `first` on. */
export interface Collector<Result> {
  all: Result;
  add(part: Result, first: number): void;
}

export function collectProducts(rows: number, width: number): Collector<Float32Array> {
  const all = new Float32Array(rows * width);
  return { all, add: (part, first) => all.set(part, first * width) };
}

export function collectNeighbours(rows: number, count: number): Collector<Neighbours> {
  const all = { nearest: new Uint32Array(rows * count), distances: new Float32Array(rows * count) };
  const add = ({ nearest, distances }: Neighbours, first: number): void => {
    all.nearest.set(nearest, first * count);
    all.distances.set(distances, first * count);
  };
  return { all, add };
}

export function collectLabels(rows: number): Collector<Labelled> {
  const all = {
    labels: new Uint16Array(rows),
    confidence: new Float64Array(rows),
    far: 0,
  };
  const add = ({ labels, confidence, far }: Labelled, first: number): void => {
    all.labels.set(labels, first);
    all.confidence.set(confidence, first);
    all.far += far;
  };
  return { all, add };
}
