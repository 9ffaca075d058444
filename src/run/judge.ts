// What the back end measures of a run's cuts, for the rows of its sample, outliers included.
import type { Backend } from "../backend/backend.ts";
import { inputError } from "../core/messages.ts";
import { type Group, rangeGroup, wholeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { type Answer, confidenceGroup, measureConfidence } from "../model/confidence.ts";
import { inputRowsOf } from "../model/input-rows.ts";
import type { Rejoining } from "./outliers.ts";
import type { ConsensusMatrix } from "./pooled.ts";
import type { Stages } from "./stages.ts";

/** A cut of the fitted rows, extended to the sample's: its labels by size, and each row's confidence. An outlier's is 0. */
export async function judgeCut(
  backend: Backend,
  { members }: Stages,
  { places, spread }: Rejoining,
  labels: Uint8Array,
  step: Step,
): Promise<{ answer: Answer; fitted: Omit<Answer, "confidence">; group: Group }> {
  const cut = spread(labels);
  const fitted = { ...cut, labels: Uint8Array.from(places, (place) => cut.labels[place]) };
  const group = confidenceGroup(members.ks, cut.sizes.length, members.plain);
  const measured = await measureConfidence(backend, members, group, fitted, step);
  const confidence = new Float64Array(cut.labels.length);
  for (const [row, place] of places.entries()) confidence[place] = measured[row];
  return { answer: { ...cut, confidence }, fitted, group };
}

/** Per k from 2, the confidence of the sample's rows. */
export async function confidenceByK(
  backend: Backend,
  stages: Stages,
  rejoining: Rejoining,
  step: Step,
): Promise<Float64Array[]> {
  return step.each(
    stages.choice.labelsByK,
    async (labels, part) => (await judgeCut(backend, stages, rejoining, labels, part)).answer.confidence,
  );
}

/** The consensus of all members, or of one k's, over the sample's rows. No member joins an outlier to another row. */
export async function pooledMatrix(
  backend: Backend,
  { job, members }: Stages,
  { places }: Rejoining,
  step: Step,
): Promise<ConsensusMatrix> {
  const { table, sample } = job;
  const { saveConsensus: k } = job.settings;
  const group = wholeGroup(members.partitions).filter((member) => k === true || members.ks[member] === k);
  if (group.length === 0)
    throw inputError("bad-option")`No member drew k = ${Number(k)}, so it has no consensus matrix.`;
  const fitted = await backend.consensusMatrix(members.partitions, group, step);
  const inputRows = inputRowsOf(table, sample ?? rangeGroup(0, table.rows));
  const rows = inputRows.length;
  if (rows === places.length) return { data: fitted, rows, columns: rows, inputRows };
  const data = new Float64Array(rows * rows);
  for (let row = 0; row < rows; row++) data[row * rows + row] = 1;
  for (const [i, row] of places.entries())
    for (let j = 0; j < places.length; j++) data[row * rows + places[j]] = fitted[i * places.length + j];
  return { data, rows, columns: rows, inputRows };
}
