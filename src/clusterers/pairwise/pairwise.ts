// The clusterers that work from the rows' distances. These are measured once, and all is done on the CPU.
import { denseLanes } from "../../backend/cpu/dense.ts";
import { workersFor } from "../../backend/cpu/workers.ts";
import type { Matrix } from "../../core/matrix.ts";
import { emptyPartitions, partitionAt } from "../../core/partition.ts";
import type { Step } from "../../core/progress.ts";
import type { Members } from "../../members/members.ts";
import { planMembers } from "../../members/plan.ts";
import { Pool } from "../../runtime/pool.ts";
import type { Dissimilarity, MemberSettings } from "../clusterer.ts";
import { shareSubsamples } from "./subsamples.ts";
import { type Share, type Shared, tasks } from "./tasks.ts";
import { rowStart, type Triangle, takeRoots } from "./triangle.ts";
import script from "./worker.ts?script";

/** The rows whose distances are one task, and the members that are. */
const [BAND_ROWS, SHARE_MEMBERS] = [64, 64];

type OwnPool = Pool<typeof tasks>;

async function measure(pool: OwnPool, data: Matrix, step: Step): Promise<Float32Array> {
  const values = new Float32Array(rowStart(data.rows));
  const input = (at: number): number[] => [at * BAND_ROWS, Math.min(data.rows, (at + 1) * BAND_ROWS)];
  const output = (band: Float32Array, at: number): void => values.set(band, rowStart(at * BAND_ROWS));
  await pool.run(
    "measureBand",
    { count: Math.ceil(data.rows / BAND_ROWS), shared: data, input, output },
    step,
  );
  return values;
}

/** The given squares, scaled so that f32 holds them. */
function copySquares(size: number, squareOf: (i: number, j: number) => number): Float32Array {
  let largest = Number.MIN_VALUE;
  for (let i = 1; i < size; i++) for (let j = 0; j < i; j++) largest = Math.max(largest, squareOf(i, j));
  const values = new Float32Array(rowStart(size));
  for (let i = 1, at = 0; i < size; i++) for (let j = 0; j < i; j++) values[at++] = squareOf(i, j) / largest;
  return values;
}

function sharesOf(ks: Uint8Array, settings: Shared): Share[] {
  return shareSubsamples(ks, settings).flatMap((all, subsample) =>
    Array.from({ length: Math.ceil(all.length / SHARE_MEMBERS) }, (_, at) => {
      const members = all.slice(at * SHARE_MEMBERS, (at + 1) * SHARE_MEMBERS);
      return { subsample, members, ks: members.map((member) => ks[member]) };
    }),
  );
}

/** `data` is conditioned. */
export async function runPairwise(
  data: Matrix,
  { angular, squareOf }: Dissimilarity,
  { clusterer, kMax, seed, resample, resampleColumns, ensembles, ensembleSize, threads }: MemberSettings,
  step: Step,
): Promise<Members> {
  const { rows, columns } = data;
  const settings = {
    members: ensembles * ensembleSize,
    kMax,
    seed,
    resample,
    resampleColumns,
    rows,
    columns,
  };
  const { ks } = planMembers(data, settings);
  const { workers, joins } = workersFor(settings, threads);
  const pool = new Pool(tasks, script, workers, joins);
  try {
    // Between rows of length 1, the squared distance is twice 1 − cosine.
    const squared = angular || clusterer === "spectral";
    let source: Triangle | Matrix = { data: data.data, rows, columns };
    if (resampleColumns === 1) {
      const values = squareOf ? copySquares(rows, squareOf) : await measure(pool, source, step.part(0, 0.1));
      if (!squared) takeRoots(values);
      source = { values, size: rows };
    }
    const shared = { ...settings, clusterer: clusterer as Shared["clusterer"], source, squared };
    const shares = sharesOf(ks, shared);
    const partitions = emptyPartitions(rows, ks.length);
    const output = (labels: Uint8Array, share: number): void => {
      for (const [at, member] of shares[share].members.entries())
        partitionAt(partitions, member).set(labels.subarray(at * rows, (at + 1) * rows));
    };
    const batch = { count: shares.length, shared, lanes: denseLanes(rows, pool.width), output };
    await pool.run("solveShare", { ...batch, input: (at) => shares[at] }, step.part(0.1, 1));
    return { partitions, ks, unseen: resample < 1, capped: 0 };
  } finally {
    pool.dispose();
  }
}
