// What R keeps of a run, to count a consensus matrix at any k without making the run again.
import { openBackend } from "../../backend/select.ts";
import { LIMITS } from "../../core/limits.ts";
import { inputError } from "../../core/messages.ts";
import { Step } from "../../core/progress.ts";
import type { Found } from "../../run/found.ts";
import type { Job } from "../../run/job.ts";
import type { ConsensusMatrix } from "../../run/pooled.ts";
import { consensusOf } from "../../run/voters.ts";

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
