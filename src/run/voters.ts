// The consensus matrices of a run that has ended.
import type { Backend } from "../backend/backend.ts";
import { type AtomMembers, atomBand, atomConsensus, triangleAt } from "../consensus/atoms.ts";
import { inputError } from "../core/messages.ts";
import { type Partitions, rangeGroup } from "../core/partition.ts";
import type { Step } from "../core/progress.ts";
import { Pool } from "../runtime/pool.ts";
import type { ConsensusMatrix } from "./pooled.ts";

/** The ensembles' members, with the k that each drew. */
export interface Voters {
  partitions: Partitions;
  ks: Uint8Array;
  inputRows: number[];
  /** Under `auto` they label the atoms. These are the members of its own consensus, and each row's atom or −1. */
  ofAtoms?: AtomMembers;
  atomOf?: Int32Array;
}

/** The consensus of the members that drew `k`, or that of the whole run. */
export async function consensusOf(
  backend: Backend,
  voters: Voters,
  k: true | number,
  step: Step,
): Promise<ConsensusMatrix> {
  const { partitions, ks, inputRows, ofAtoms, atomOf } = voters;
  const group = rangeGroup(0, ks.length).filter((member) => k === true || ks[member] === k);
  if (group.length === 0)
    throw inputError("bad-option")`No member drew k = ${Number(k)}, so it has no consensus matrix.`;
  const triangle =
    k === true && ofAtoms && (await atomConsensus(new Pool({ atomBand }, "", 0), ofAtoms, step));
  const values = triangle || (await backend.consensusMatrix(partitions, group, step));
  const { length: rows } = inputRows;
  if (!atomOf) return { data: values, rows, columns: rows, inputRows };
  const data = new Float64Array(rows * rows);
  for (const [row, atom] of atomOf.entries()) {
    for (let other = 0; other < rows && atom >= 0; other++)
      if (atomOf[other] >= 0)
        data[row * rows + other] =
          values[triangle ? triangleAt(atom, atomOf[other]) : atom * partitions.rows + atomOf[other]];
    data[row * rows + row] = 1;
  }
  return { data, rows, columns: rows, inputRows };
}
