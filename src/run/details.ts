import { treeOrder } from "../consensus/cut.ts";
import { pickRows } from "../core/matrix.ts";
import { labelsOfRows, type Partitions, pickLabels, rangeGroup, withoutOutliers } from "../core/partition.ts";
import type { Tree } from "../core/tree.ts";
import { annotationsOf, survivalOf } from "../explain/annotations.ts";
import { type Association, associate } from "../explain/associations.ts";
import { pickGeneRows, pickSparseRows } from "../prepare/sparse/features.ts";
import type { Table } from "../prepare/table.ts";
import type { Column } from "../read/values.ts";
import { keep, keepRows } from "../read/values.ts";
import type { Found } from "./found.ts";
import type { Job } from "./job.ts";
import type { ClusterDetails } from "./result.ts";

const HEAT_MAP_ROWS = 300;
/** The bytes of members' labels that a result may keep, to put off making its heat map. */
const KEPT_BYTES = 2 ** 24;

type HeatMap = Pick<ClusterDetails, "heatMapRows" | "heatMapLabels">;

function makeHeatMap(pooled: Tree, members: Partitions): HeatMap {
  const { rows, count } = members;
  const order = treeOrder(pooled);
  const shown = Math.min(rows, HEAT_MAP_ROWS);
  const heatMapRows = Uint32Array.from(
    { length: shown },
    (_, at) => order[Math.floor(((at + 0.5) * rows) / shown)],
  );
  return { heatMapRows, heatMapLabels: pickLabels(members, rangeGroup(0, count), heatMapRows).data };
}

/** Gives the little of the members' labels that heat maps need. Many labels are reduced at once, to be freed. */
function heatMapOf(pooled: Tree, members: Partitions): () => HeatMap {
  if (members.data.length <= KEPT_BYTES) return makeHeatMap.bind(null, pooled, members);
  const heatMap = makeHeatMap(pooled, members);
  return () => heatMap;
}

/** Some rows of a table, as if the others had been dropped. */
export function pickTableRows(table: Table, rows: Uint32Array): Table {
  const { kept, truth, originals, others, unreduced, sparse, genes } = table;
  const placeOf = table.outliers.length > 0 ? new Map(Array.from(rows, (row, at) => [row, at])) : null;
  const pick = (column: Column): Column => keepRows(column, rows);
  const picked = new Map<Float64Array, Float64Array>();
  const pickFactors = (all: Float64Array): Float64Array | undefined =>
    (picked.has(all)
      ? picked
      : picked.set(
          all,
          Float64Array.from(rows, (row) => all[row]),
        )
    ).get(all);
  return {
    ...table,
    ...pickRows(table, rows),
    outliers: table.outliers.flatMap((row) => placeOf?.get(row) ?? []),
    kept: kept ? rows.map((row) => kept[row]) : rows,
    truth: truth && keep(truth, rows),
    unreduced: unreduced && { ...unreduced, ...(sparse ? { rows: rows.length } : pickRows(unreduced, rows)) },
    ...(sparse && { sparse: pickSparseRows(sparse, rows) }),
    ...(genes && { genes: pickGeneRows(genes, rows) }),
    originals:
      originals?.map((own) => ({
        ...pick(own),
        encoding: own.encoding,
        factors: own.factors && pickFactors(own.factors),
      })) ?? null,
    others: others.map(pick),
  };
}

/** Gives the function that makes a result's `details`. It holds on to as little of the members as it can. */
export function planDetails(
  { table, sample, settings }: Job,
  { members, consensus, seats, covered, cuts, confidences, choice, answer, levels, outliers }: Found,
): () => Omit<ClusterDetails, "markers" | "consensus" | "levels"> {
  const [{ cdfs }, { ks }] = [consensus, members];
  const heatMap = heatMapOf(consensus.pooled, members.partitions);
  return () => {
    const { heatMapRows, heatMapLabels } = heatMap();
    const own = covered ? pickTableRows(table, covered) : table;
    const labelsByK = cuts();
    const annotations = [...annotationsOf(own), ...survivalOf(own)];
    const tested = (): Association[] => {
      const chosen =
        labelsByK[choice.k - 2] ?? (covered ? labelsOfRows(answer.labels, covered) : answer.labels);
      const first = { labels: withoutOutliers(chosen, outliers), k: answer.sizes.length };
      const byK = new Map(labelsByK.map((labels, at) => [at + 2, labels]));
      for (const { labels, sizes } of [...levels, answer])
        if (sizes.length > settings.kMax) byK.set(sizes.length, labels);
      const all = [...byK]
        .sort(([a], [b]) => a - b)
        .map(([k, cut]) => ({ labels: cut === chosen ? first.labels : withoutOutliers(cut, outliers), k }));
      return associate(annotations, first, all, settings.seed, settings.method === "paper");
    };
    return {
      table: own,
      sampled: covered ? null : sample,
      labelsByK,
      confidenceByK: confidences,
      associations: annotations.length > 0 ? tested() : [],
      cdfs,
      heatMapRows: covered ? heatMapRows : heatMapRows.map((seat) => seats[seat]),
      heatMapLabels,
      memberKs: ks,
    };
  };
}
