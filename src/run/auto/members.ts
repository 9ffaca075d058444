// The default method's members. All cluster the atoms, and so every row.
import { runKMeans } from "../../clusterers/k-means.ts";
import { asMembers } from "../../clusterers/leiden.ts";
import type { AtomMembers } from "../../consensus/atoms.ts";
import { emptyPartitions, lookUp, pickLabels, rangeGroup } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import { Random } from "../../core/random.ts";
import type { Atoms } from "../../graph/atoms.ts";
import { groupMeans, pickPoints } from "../../linalg/points.ts";
import { joinMembers, type Members } from "../../members/members.ts";
import { inputRowsOf } from "../../model/input-rows.ts";
import { RULES, TUNING } from "../../selection/tuning.ts";
import { clustererOf } from "../clusterer.ts";
import type { Job } from "../job.ts";
import type { Voters } from "../voters.ts";
import type { Placed } from "./answers.ts";
import type { Engine } from "./method.ts";

/**
 * The *seats*, rising: random rows of each atom, in proportion to its size but at least one. A member that clusters
 * values is given the atom's mean in each of its seats, and so weighs it by its rows. A short table's rows all have one.
 */
function drawSeats(atomOf: Uint32Array, sizes: Uint32Array, random: Random): Uint32Array {
  const share = Math.min(1, TUNING.seats / atomOf.length);
  const left = sizes.map((size) => Math.max(1, Math.round(share * size)));
  return random
    .sample(atomOf.length, atomOf.length)
    .filter((row) => left[atomOf[row]] > 0 && left[atomOf[row]]--)
    .sort();
}

interface Started {
  seats: Uint32Array;
  /** Per atom, one of its seats, and the labels of the members that make the consensus. */
  seatOf: Uint32Array;
  ofAtoms: AtomMembers;
  /** Gives all the ensembles' members, on the seats. The consensus waits for none of the k-means members that it does not need. */
  finish(step: Step): Promise<Members>;
}

export async function startMembers(
  { backend, pool }: Engine,
  job: Job,
  { pointOf, atomOf: atomOfPoint, graph }: Atoms,
  step: Step,
): Promise<Started> {
  const { settings, data, fitted } = job;
  const [{ clusterer, seed }, { columns }] = [settings, data];
  const atomOf = lookUp(atomOfPoint, pointOf);
  const { means, sizes } = groupMeans({ points: data.data, columns }, atomOf, graph.volumes.length);
  const places = drawSeats(atomOf, sizes, new Random(seed, "seats"));
  const [seats, seated] = [fitted, atomOf].map((all) => lookUp(all, places));
  const seatOf = new Uint32Array(sizes.length);
  for (const [seat, atom] of seated.entries()) seatOf[atom] = seat;

  const total = settings.ensembles * settings.ensembleSize;
  const count =
    clusterer === "leiden" ? total : clusterer === "kmeans" && RULES.leiden ? TUNING.members.leiden : 0;
  const shared = { graph, resolutions: TUNING.members.resolutions, seed };
  const linking = step.ahead((own) => pool.map("leidenMember", { count, shared, input: (at) => at }, own));
  if (clusterer === "leiden") {
    const leiden = await linking(step);
    return {
      finish: async () => asMembers(leiden, seated),
      seats,
      seatOf,
      ofAtoms: { drawn: emptyPartitions(sizes.length, 0), leiden },
    };
  }
  const values = { data: new Float64Array(pickPoints(means, columns, seated)), rows: seats.length, columns };
  const needed = rangeGroup(0, Math.min(total, TUNING.members.drawn));
  const first = await (clusterer === "kmeans"
    ? runKMeans(values, backend, settings, step, needed)
    : clustererOf({ ...job, data: values, fitted: seats }).run(backend, settings, step));
  const finish = async (part: Step): Promise<Members> => {
    if (first.ks.length === total) return first;
    const rest = await runKMeans(
      values,
      backend,
      settings,
      part,
      rangeGroup(needed.length, total - needed.length),
    );
    for (const { partitions } of [first, rest]) await backend.release(partitions);
    return joinMembers(first, rest);
  };
  const drawn = pickLabels(first.partitions, needed, seatOf);
  return { finish, seats, seatOf, ofAtoms: { drawn, leiden: await linking(step.silent()) } };
}

/** The members' labels of the atoms, for the sample's rows. No member joins an outlier to another row. */
export function votersOf(
  { table, sample }: Job,
  { partitions, ks }: Members,
  seatOf: Uint32Array,
  { atomOf, outliers, ofAtoms }: Placed,
): Voters {
  const [rows, apart] = [sample ?? rangeGroup(0, table.rows), new Set(outliers)];
  return {
    partitions: pickLabels(partitions, rangeGroup(0, ks.length), seatOf),
    ks,
    ofAtoms,
    atomOf: Int32Array.from(rows, (row) => (apart.has(row) ? -1 : atomOf[row])),
    inputRows: inputRowsOf(table, rows),
  };
}
