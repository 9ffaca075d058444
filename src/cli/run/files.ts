// The files that a run writes to its folder.
import { formatCsv } from "../../core/csv.ts";
import { associationsGrid, changesGrid, clustersGrid, markersGrid, stabilityGrid } from "../../run/grids.ts";
import type { ClusterOptions } from "../../run/options.ts";
import type { ConsensusMatrix } from "../../run/pooled.ts";
import type { Clustering } from "../../run/result.ts";
import { confidenceByKCsv, labelsByKCsv, labelsCsv, levelsCsv } from "../../run/tables.ts";
import { type FileMakers, jsonLine } from "../out/out-dir.ts";

async function consensusNpy({ details: { consensus } }: Clustering): Promise<Uint8Array> {
  const { data, rows } = consensus as ConsensusMatrix;
  return new Uint8Array((await import("npyjs")).dump(data, [rows, rows]));
}

export function runFiles(
  flags: Pick<ClusterOptions, "method" | "fromLabels" | "saveConsensus"> & { match?: unknown },
  report: (result: Clustering) => Promise<string>,
): FileMakers<Clustering> {
  return {
    "result.json": jsonLine,
    "labels.csv": labelsCsv,
    ...(flags.method !== "paper" && !flags.fromLabels && { "levels.csv": levelsCsv }),
    "labels-by-k.csv": labelsByKCsv,
    "confidence-by-k.csv": confidenceByKCsv,
    "stability.csv": (result) => formatCsv(...stabilityGrid(result)),
    "clusters.csv": (result) => formatCsv(...clustersGrid(result)),
    "markers.csv": (result) => formatCsv(...markersGrid(result)),
    "associations.csv": (result) =>
      result.associations.length > 0 ? formatCsv(...associationsGrid(result)) : null,
    ...(flags.match !== undefined && { "changes.csv": (result) => formatCsv(...changesGrid(result)) }),
    ...(flags.saveConsensus && { "consensus.npy": consensusNpy }),
    ...(!flags.fromLabels && { "model.json": ({ model }) => jsonLine(model) }),
    "report.html": report,
  };
}
