// Removes the differences between batches. Each batch is summed up by k-means centres, `../match-batches.ts` finds where
// each centre belongs among the batches before it, and a row moves as the centres around it do.

import { condition, findConditioning } from "../../core/condition.ts";
import { type Matrix, pickRows } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { LEAST_AVERAGED, widenMeans } from "../../linalg/local-means.ts";
import { squaredDistance } from "../../linalg/neighbours.ts";
import { groupMeans, joinPoints } from "../../linalg/points.ts";
import { multiply, toWeights } from "../../linalg/projector.ts";
import { addMultiple, dot, rowsOf } from "../../linalg/vectors.ts";
import { type Centres, matchBatches } from "../match-batches.ts";
import type { Context, Features } from "./step.ts";

/** A batch gets up to so many `centres`, of so many rows each, from a sample of so many `rows`. */
const SUMMARY = { centres: 40, rowsEach: 6, rows: 1500 };
/** A row follows the centres whose squared distance is within about this share of `scale` of the nearest's. */
const SOFTNESS = 0.25;
/** So many rows are multiplied at a time. */
const CHUNK = 4096;

/** Per row, the name of its batch. */
export type Batches = string[];

/** All but `origin` and `factor` is in conditioned units. */
export interface Correction {
  origin: Float64Array;
  factor: number;
  /** The squared distance over which a shift may change. */
  scale: number;
  batches: { name: string; centres: Float64Array; shifts: Float64Array }[];
}

/** Each row's label below `k`. */
export type KMeans = (data: Matrix, k: number) => Promise<Uint8Array>;

export function rowsByBatch(batches: Batches): Map<string, number[]> {
  const rows = new Map<string, number[]>();
  for (const [row, name] of batches.entries()) if (!rows.get(name)?.push(row)) rows.set(name, [row]);
  return rows;
}

async function centresOf(data: Matrix, kMeans: KMeans): Promise<Centres> {
  const { rows, columns } = data;
  const k = Math.min(SUMMARY.centres, Math.floor(rows / SUMMARY.rowsEach));
  const labels = k > 1 ? Uint16Array.from(await kMeans(data, k)) : new Uint16Array(rows);
  const { means, sizes } = groupMeans(
    { points: new Float32Array(data.data), columns },
    labels,
    Math.max(1, k),
  );
  const points = rowsOf({ data: new Float64Array(means), rows: sizes.length, columns });
  const squares = rowsOf(data).reduce((sum, row, at) => sum + squaredDistance(row, points[labels[at]]), 0);
  const used = [...sizes].filter(Boolean);
  return {
    points: points.filter((_, at) => sizes[at] > 0),
    sizes: used,
    noise: squares / Math.max(1, rows - used.length),
  };
}

/** The `outliers` have no say. */
export async function fitBatch(
  features: Matrix,
  batches: Batches,
  outliers: number[],
  kMeans: KMeans,
): Promise<Correction> {
  const { origin, factor } = findConditioning(features);
  const far = new Set(outliers);
  const groups = Array.from(rowsByBatch(batches), ([name, rows]) => ({
    name,
    rows: rows.filter((row) => !far.has(row)),
  }))
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => b.rows.length - a.rows.length);
  const [all, samples]: [Centres[], Matrix[]] = [[], []];
  for (const { rows } of groups) {
    const drawn = new Random(0, "batch")
      .sample(rows.length, Math.min(rows.length, SUMMARY.rows))
      .map((at) => rows[at]);
    samples.push(condition(pickRows(features, drawn), { origin, factor }));
    all.push(await centresOf(samples[all.length], kMeans));
  }
  const { shifts, scale } = matchBatches(all);
  const flat = (points: Float64Array[]): Float64Array =>
    Float64Array.from(points.flatMap((point) => [...point]));
  // A model stores the centres, so none may be a row.
  const stored = (at: number): Float64Array => {
    const around = samples[at].rows < LEAST_AVERAGED ? samples : [samples[at]];
    const rows = {
      points: joinPoints(around.map(({ data }) => new Float32Array(data))),
      columns: features.columns,
    };
    return new Float64Array(widenMeans(new Float32Array(flat(all[at].points)), all[at].sizes, rows));
  };
  return {
    origin,
    factor,
    scale,
    batches: groups.map(({ name }, at) => ({
      name,
      centres: stored(at),
      shifts: flat(shifts[at]),
    })),
  };
}

function moveRows(
  features: Matrix,
  rows: number[],
  some: Correction["batches"],
  correction: Correction,
): void {
  const { data, columns } = features;
  const [centres, shifts] = (["centres", "shifts"] as const).map((part) =>
    some.flatMap((own) => rowsOf({ data: own[part], rows: own[part].length / columns, columns })),
  );
  const [weights, lengths] = [toWeights(centres), centres.map((centre) => dot(centre, centre))];
  const [nearness, move] = [new Float64Array(centres.length), new Float64Array(columns)];
  for (let from = 0; from < rows.length; from += CHUNK) {
    const chunk = rows.slice(from, from + CHUNK);
    const products = multiply(
      new Float32Array(condition(pickRows(features, chunk), correction).data),
      weights,
    );
    for (const [at, row] of chunk.entries()) {
      let [best, total] = [Number.NEGATIVE_INFINITY, 0];
      for (let centre = 0; centre < centres.length; centre++) {
        nearness[centre] =
          (2 * products[at * weights.width + centre] - lengths[centre]) / (SOFTNESS * correction.scale);
        best = Math.max(best, nearness[centre]);
      }
      move.fill(0);
      for (let centre = 0; centre < centres.length; centre++) {
        // The others would add under a thousandth each.
        if (!(nearness[centre] > best - 7)) continue;
        const share = Math.exp(nearness[centre] - best);
        addMultiple(move, share, shifts[centre]);
        total += share;
      }
      if (total > 0)
        addMultiple(data.subarray(row * columns, (row + 1) * columns), 2 / (total * correction.factor), move);
    }
  }
}

/** Rows of an unknown batch, or of none, follow the centres of all. */
export function applyBatch(features: Features, correction: Correction, { batches }: Context): Features {
  for (const [name, rows] of rowsByBatch(batches ?? new Array(features.rows).fill(null))) {
    const own = correction.batches.filter((batch) => batch.name === name);
    moveRows(features, rows, own.length > 0 ? own : correction.batches, correction);
  }
  return features;
}
