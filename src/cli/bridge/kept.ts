// What another language keeps of a run, so that nothing it asks for later makes the run again. It holds none of the table.

import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { openBackend } from "../../backend/select.ts";
import { LIMITS } from "../../core/limits.ts";
import { inputError } from "../../core/messages.ts";
import { Step } from "../../core/progress.ts";
import type { Rows, Table } from "../../prepare/table.ts";
import { pickTableRows } from "../../run/details.ts";
import type { Found } from "../../run/found.ts";
import type { Job } from "../../run/job.ts";
import { describeLevels } from "../../run/levels.ts";
import type { ClusterOptions } from "../../run/options.ts";
import { findTable } from "../../run/pipeline.ts";
import type { ConsensusMatrix } from "../../run/pooled.ts";
import { bySize, renumber } from "../../run/renumber.ts";
import { type ClusterDetails, type Clustering, type ClusterResult, withoutModel } from "../../run/result.ts";
import { consensusOf } from "../../run/voters.ts";

interface ForReport extends Pick<Found, "placed" | "covered" | "outliers"> {
  result: ClusterResult;
  details: Omit<ClusterDetails, "table" | "levels">;
  levelKs: number[];
  /** With `match`. The result has its clusters by size, as `placed` gives them. */
  numbers?: number[];
  unit: number;
  checksum: number;
}

function checksumOf({ data, partitions }: Table): number {
  return crc32(partitions?.data ?? data);
}

/** For the engine that made it, and never stored. */
export function keepForReport(
  given: Clustering,
  job: Job,
  { placed, covered, outliers, choice }: Found,
): Uint8Array {
  const { result, numbers } = bySize(given);
  const names = Object.keys(result.details).filter((name) => name !== "table" && name !== "levels");
  const details = Object.fromEntries(names.map((name) => [name, Reflect.get(result.details, name)]));
  const kept: ForReport = {
    result: { ...withoutModel(result), given: result.given },
    details: { ...(details as ForReport["details"]), consensus: null },
    placed,
    covered,
    outliers,
    numbers,
    levelKs: choice.levels ?? [],
    unit: job.conditioning.factor,
    checksum: checksumOf(job.table),
  };
  const { buffer, byteOffset, length } = serialize(kept);
  // JSON would spell a Buffer out.
  return new Uint8Array(buffer, byteOffset, length);
}

type Restored = ClusterResult & { details?: ClusterDetails };

async function withDetails(
  { result, details, placed, covered, outliers, levelKs, unit }: ForReport,
  table: Table,
): Promise<Restored> {
  if (!placed)
    return {
      ...result,
      details: { ...details, table: covered ? pickTableRows(table, covered) : table, levels: [] },
    };
  const { answerAt, confidencesOf } = await import("../../run/auto/answers.ts");
  const { seed, kMax } = result.options;
  const answers = levelKs.map((k) => answerAt(placed, k));
  const answer = answers.find(({ sizes }) => sizes.length === result.k);
  const known = answer && {
    labels: answer.labels,
    clusters: result.clusters,
    associations: details.associations,
  };
  const levels = describeLevels(table, answers, { outliers, unit, seed, known });
  return {
    ...result,
    details: {
      ...details,
      table,
      levels,
      confidenceByK: details.confidenceByK ?? confidencesOf(placed, kMax),
    },
  };
}

/** The result, with its details if the `rows` are still what was clustered. */
export async function restoreResult(
  bytes: Uint8Array,
  rows: Rows,
  options: ClusterOptions,
): Promise<Restored> {
  const kept: ForReport = deserialize(bytes);
  const table = await findTable(rows, options, (own) => checksumOf(own) === kept.checksum);
  const result = table ? await withDetails(kept, table) : kept.result;
  return kept.numbers ? renumber(result, kept.numbers) : result;
}

/** The members' labels, as flat arrays. R's users store them with their fit. */
export interface KeptMembers {
  formatVersion: 1;
  labels: Uint8Array;
  ks: Uint8Array;
  inputRows: Int32Array;
  /** Under `auto`: each row's atom, how many of the first members are in its consensus, and then Leiden's labels. */
  atoms?: { atomOf: Int32Array; drawn: number; leiden: Int32Array };
}

/** Null where no matrix may be asked for. */
export function keepMembers({ table, sample }: Job, { voters }: Found): KeptMembers | null {
  if ((sample?.length ?? table.rows) > LIMITS.savedRows) return null;
  const { partitions, ks, inputRows, ofAtoms, atomOf } = voters();
  const leiden = Int32Array.from(ofAtoms?.leiden.flatMap(({ labels }) => [...labels]) ?? []);
  const atoms = ofAtoms && atomOf && { atomOf, drawn: ofAtoms.drawn.count, leiden };
  return { formatVersion: 1, labels: partitions.data, ks, inputRows: Int32Array.from(inputRows), atoms };
}

export async function consensusOfKept(
  { formatVersion, labels, ks, inputRows, atoms }: KeptMembers,
  k: true | number,
): Promise<ConsensusMatrix> {
  if (formatVersion !== 1)
    throw inputError("bad-argument")`This fit is from a later version. Update stablek to read it.`;
  const rows = labels.length / ks.length;
  const partitions = { data: labels, rows, count: ks.length };
  const leiden = Array.from({ length: (atoms?.leiden.length ?? 0) / rows }, (_, at) => {
    const own = new Uint32Array(atoms?.leiden.subarray(at * rows, (at + 1) * rows) ?? []);
    return { labels: own, count: 1 + own.reduce((a, b) => Math.max(a, b)) };
  });
  const ofAtoms = atoms && {
    drawn: { data: labels.subarray(0, atoms.drawn * rows), rows, count: atoms.drawn },
    leiden,
  };
  const backend = await openBackend({ rows, columns: 0, members: 0, kMax: 2 }, { backend: "cpu" });
  const voters = { partitions, ks, inputRows: [...inputRows], ofAtoms, atomOf: atoms?.atomOf };
  return consensusOf(backend, voters, k, new Step()).finally(() => backend.dispose());
}
