// The rows that the map shows.
import { shortenApart } from "../../core/format.ts";
import type { Annotation } from "../../explain/annotations.ts";
import { mostTelling } from "../../explain/markers.ts";
import { originalsOf } from "../../explain/originals.ts";
import { inputRowsOf } from "../../model/input-rows.ts";
import type { ClusterDetails, ClusterResult } from "../../run/result.ts";
import { type Colouring, colouringOf } from "./colourings.ts";
import { type Projection, packSpace, project, someRows } from "./projection.ts";

/** The map shows about this many rows, at least a few of every cluster, and some outliers. */
const POINTS = { all: 5000, perCluster: 10, outliers: 100 };
/** It can be coloured by this many features. */
const COLOURED_FEATURES = 40;

export interface Points extends Projection {
  names: string[];
  /** How many of the last points are outliers. */
  outliers: number;
  /** What `packSpace` gives. */
  space: Uint8Array;
  annotations: Colouring[];
  features: Colouring[];
}

/** Input rows as pages name them. Rows are counted from 1, as in `labels.csv`. */
export function rowNames({ names }: Pick<ClusterResult, "names">, rows: number[]): string[] {
  const full = rows.map((row) => names?.[row]?.slice(0, 300) || `row ${row + 1}`);
  return full.map(shortenApart(full, 48));
}

/** Some of the `usual` rows, whose clusters are `labels`, and then some of the `outliers`. */
export function choosePoints(usual: Uint32Array, labels: Uint8Array, outliers: number[]): number[] {
  const chosen = new Set(someRows(usual.length, POINTS.all));
  const seen = new Uint32Array(256);
  const rows = usual.filter((_, at) => seen[labels[at]]++ < POINTS.perCluster || chosen.has(at));
  return [...rows, ...outliers.slice(0, POINTS.outliers)];
}

/** The clusters' markers in turn, and then the first features. */
function featuresToColour({ table, markers }: ClusterDetails): Set<number> {
  const { features } = table.unreduced ?? table;
  const telling = markers.map((own) => mostTelling(own, COLOURED_FEATURES));
  const inTurn = Array.from({ length: COLOURED_FEATURES }, (_, rank) =>
    telling.flatMap((own) => own[rank]?.name ?? []),
  );
  const names = [...new Set([...inTurn.flat(), ...features.slice(0, COLOURED_FEATURES)])].slice(
    0,
    COLOURED_FEATURES,
  );
  return new Set(names.map((name) => features.indexOf(name)));
}

export function summarisePoints(
  result: ClusterResult,
  details: ClusterDetails,
  shown: number[],
  outliers: number,
  annotations: Annotation[],
): Points {
  const { table } = details;
  const usual = shown.length - outliers;
  return {
    ...project(table, shown, usual),
    names: rowNames(result, inputRowsOf(table, shown)),
    outliers,
    space: packSpace(table, shown, usual),
    annotations: annotations.map((annotation) => colouringOf(annotation, shown)),
    features: Array.from(originalsOf(table, featuresToColour(details)), (feature) =>
      colouringOf(feature, shown),
    ),
  };
}
