import { treeOrder } from "../consensus/cut.ts";
import { pickRows } from "../core/matrix.ts";
import { numberBySize, type Partitions, pickLabels, rangeGroup, UNSEEN } from "../core/partition.ts";
import type { Tree } from "../core/tree.ts";
import { annotationsOf, survivalOf } from "../explain/annotations.ts";
import { type Association, associate, type Cut } from "../explain/associations.ts";
import type { Answer } from "../model/confidence.ts";
import type { Table } from "../prepare/table.ts";
import type { Column } from "../read/values.ts";
import { keep, keepRows } from "../read/values.ts";
import type { Rejoining } from "./outliers.ts";
import type { ClusterDetails } from "./result.ts";
import type { Stages } from "./stages.ts";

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
  const { kept, truth, originals, others, unreduced } = table;
  const pick = (column: Column): Column => keepRows(column, rows);
  return {
    ...table,
    ...pickRows(table, rows),
    outliers: table.outliers.map((row) => rows.indexOf(row)).filter((place) => place >= 0),
    kept: kept ? rows.map((row) => kept[row]) : rows,
    truth: truth && keep(truth, rows),
    unreduced: unreduced && { ...unreduced, ...pickRows(unreduced, rows) },
    originals: originals?.map(pick) ?? null,
    others: others.map(pick),
  };
}

/** `labels` with `UNSEEN` for the `outliers`. */
export function withoutOutliers(labels: Uint8Array, outliers: number[]): Uint8Array {
  const usual = outliers.length > 0 ? labels.slice() : labels;
  for (const row of outliers) usual[row] = UNSEEN;
  return usual;
}

/** The answer for the whole table. With a summary, `standIns` has each row's; `confidences` are the sample's, per k. */
interface Extended {
  answer: Answer;
  standIns?: Uint32Array | null;
  confidences: Float64Array[] | null;
}

/** Gives the function that makes a result's `details`. It holds on to as little of the members as it can. */
export function planDetails(
  { job, members, consensus, choice }: Stages,
  { places, spread }: Rejoining,
  { answer: { labels, sizes, confidence }, standIns, confidences }: Extended,
): () => Omit<ClusterDetails, "markers" | "consensus"> {
  const [{ table, sample, outliers, settings }, { cdfs }, { ks }] = [job, consensus, members];
  const heatMap = heatMapOf(consensus.pooled, members.partitions);
  const { k, labelsByK } = choice;
  const shown = standIns ? null : sample;
  // With a sample, the answer is numbered by the sizes in the whole table.
  const chosen = shown ? Uint8Array.from(shown, (row) => labels[row]) : labels;
  const extend = (cut: Uint8Array): Uint8Array =>
    (standIns
      ? numberBySize(new Uint8Array(standIns.length).map((_, row) => cut[standIns[row]]))
      : spread(cut)
    ).labels;
  const sampled = standIns ? sample : null;
  return () => {
    const { heatMapRows, heatMapLabels } = heatMap();
    const own = shown ? pickTableRows(table, shown) : table;
    const cuts = labelsByK.map((cut, at) => (at + 2 === k ? chosen : extend(cut)));
    const annotations = [...annotationsOf(own), ...survivalOf(own)];
    const tested = (): Association[] => {
      const answer = { labels: withoutOutliers(chosen, outliers), k: sizes.length };
      const toCut = (cut: Uint8Array, at: number): Cut => ({
        labels: cut === chosen ? answer.labels : withoutOutliers(cut, outliers),
        k: at + 2,
      });
      return associate(annotations, answer, cuts.map(toCut), settings.seed);
    };
    const extendConfidence = (measured: Float64Array, at: number): Float32Array => {
      if (!standIns) return Float32Array.from(measured);
      const all = new Float32Array(standIns.length).map((_, row) =>
        at + 2 === k ? confidence[row] : measured[standIns[row]],
      );
      for (const row of outliers) all[row] = 0;
      return all;
    };
    return {
      table: own,
      sampled,
      labelsByK: cuts,
      confidenceByK: confidences?.map(extendConfidence) ?? null,
      associations: annotations.length > 0 ? tested() : [],
      cdfs,
      heatMapRows: heatMapRows.map((row) => (sampled ?? places)[row]),
      heatMapLabels,
      memberKs: ks,
    };
  };
}
