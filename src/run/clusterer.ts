// The clusterer that a job asks for.
import type { Clusterer, Dissimilarity } from "../clusterers/clusterer.ts";
import { kMeans } from "../clusterers/k-means.ts";
import { readyMade } from "../clusterers/ready-made.ts";
import type { Table } from "../prepare/table.ts";
import type { Job } from "./job.ts";

export function isAngular({ angular, recipe }: Table): boolean {
  return angular ?? ["cosine", "pearson", "spearman"].includes(recipe.settings.distance ?? "");
}

/** Given distances are taken as they are: the features, their principal coordinates, only come near them. */
function dissimilarityOf(table: Table, fitted: Job["fitted"]): Dissimilarity {
  const { recipe, unreduced, kept } = table;
  if (!unreduced || !recipe.steps.some(({ step }) => step === "square")) return { angular: isAngular(table) };
  const squareOf = (row: number, other: number): number => {
    const [i, j] = [fitted[row], fitted[other]];
    return unreduced.data[i * unreduced.columns + (kept?.[j] ?? j)];
  };
  return { angular: false, squareOf };
}

export function clustererOf({
  table,
  data,
  fitted,
  settings,
}: Pick<Job, "table" | "data" | "fitted" | "settings">): Clusterer {
  if (table.partitions) return readyMade(table.partitions);
  if (settings.clusterer === "kmeans") return kMeans(data);
  return {
    ...kMeans(data),
    run: async (_backend, used, step) =>
      (await import("../clusterers/pairwise/pairwise.ts")).runPairwise(
        data,
        dissimilarityOf(table, fitted),
        used,
        step,
      ),
  };
}
