// Runs a batch of members to the end. The host queues a *round* of passes without looking, since the device itself
// drops the members that have converged, and only then reads which are left.
import type { Step } from "../../core/progress.ts";
import { MAX_ITERATIONS, type Member } from "../../members/plan.ts";
import type { Dataset } from "./dataset.ts";
import type { Contents, Gpu } from "./gpu.ts";
import { LANES } from "./kernel.ts";
import {
  DENSE,
  FINISHED,
  type ListLaunch,
  type LloydKernels,
  passLaunches,
  SPARSE,
} from "./lloyd-kernels.ts";

/** A round fills about this many submissions. It has at most `first` passes, or twice those before it. */
const ROUND = { submissions: 32, least: 2, first: 32 };
/** As in `lloyd.wgsl`. */
const UNSEEN_STATE = 0xffffff00;
const NO_ROW = 0xffffffff;

/** One batch of members, and where its labels go. */
export interface LloydBatch {
  members: (Member & { view: number })[];
  labels: GPUBuffer;
  /** The first member's place among those in `labels`. */
  offset: number;
  onFinished(members: number): void;
}

type BufferName =
  "members" | "starts" | "status" | "slots" | "centres" | "drifts" | "states" | "moves" | "sums";
type Buffers = Record<BufferName, GPUBuffer>;

/** Bytes of working memory that a member with `k` centres takes. */
export function memberBytes({ rows, quads, form }: Dataset, k: number): number {
  return (form === "plain" ? 4 : 8) * rows + (k + 1) * (48 * quads + 20);
}

function firstStates(rows: number, members: Member[]): Contents {
  if (members.every((member) => !member.rows)) return 4 * rows * members.length;
  const states = new Uint32Array(rows * members.length);
  for (const [slot, { rows: seen }] of members.entries()) {
    if (!seen) continue;
    states.fill(UNSEEN_STATE, slot * rows, (slot + 1) * rows);
    for (let at = 0; at < seen.length; at++) states[slot * rows + seen[at]] = 0;
  }
  return states;
}

/** The buffers as `start.wgsl` needs them. */
function firstContents(
  { rows, quads, form }: Dataset,
  batch: LloydBatch["members"],
): Record<BufferName, Contents> {
  const places = batch.reduce((sum, { starts }) => sum + starts.length + 1, 0);
  const members = new Uint32Array(3 * batch.length);
  const starts = new Uint32Array(2 * places).fill(NO_ROW);
  for (let slot = 0, place = 0; slot < batch.length; slot++, place++) {
    const { starts: own, view } = batch[slot];
    members.set([place, own.length, view], 3 * slot);
    for (let label = 0; label < own.length; label++) {
      starts[2 * ++place] = view;
      starts[2 * place + 1] = own[label];
    }
  }
  return {
    members,
    starts,
    status: new Uint32Array(batch.length).fill(form === "plain" ? SPARSE : DENSE),
    slots: 12 * (batch.length + 1),
    centres: 16 * quads * places,
    drifts: 4 * places,
    states: firstStates(rows, batch),
    moves: form === "plain" ? 4 : 4 * rows * batch.length,
    sums: 8 * places * (4 * quads + 1),
  };
}

async function setCentres(
  gpu: Gpu,
  { start }: LloydKernels,
  { quads, slabs }: Dataset,
  members: Member[],
  buffers: Buffers,
  step: Step,
): Promise<void> {
  let places = 0;
  for (const { columns, starts } of members) {
    if (columns) {
      const mask = new Float32Array(4 * quads);
      for (const column of columns) mask[column] = 1;
      gpu.write(buffers.centres, mask, 16 * quads * places);
    }
    places += starts.length + 1;
  }
  for (const { from, to, buffers: own } of slabs) {
    const launch = {
      workgroups: places,
      workEach: 16 * quads,
      params: { firstRow: from, slabRows: to - from },
    };
    await gpu.launch(gpu.bind(start, { ...buffers, ...own }), launch, step);
  }
}

/** Queues the passes `from..to − 1`, each of which `schedule` sizes on the device. */
function queueRound(
  gpu: Gpu,
  { schedule }: LloydKernels,
  buffers: Buffers,
  launches: ListLaunch[],
  [from, to]: [number, number],
  step: Step,
): Promise<void> {
  const members = buffers.status.size / 4;
  const listStride = members + 1;
  const parts = launches.flatMap((launch) => {
    const bound = gpu.bind(launch.kernel, { ...buffers, ...launch.slab.buffers });
    return gpu.split(launch).map((dispatch) => ({ ...launch, ...dispatch, bound }));
  });
  const table = parts.flatMap(({ list, together, each, base, workgroups }) => [
    list,
    together,
    each,
    base,
    workgroups,
  ]);
  return gpu.withBuffers({ dispatches: Uint32Array.from(table), sizes: 12 * parts.length }, async (own) => {
    const scheduling = gpu.bind(schedule, { ...buffers, ...own });
    const once = {
      base: 0,
      workgroups: 1,
      workEach: 0,
      params: { members, listStride, dispatches: parts.length },
    };
    for (let pass = from; pass < to; pass++) {
      await gpu.dispatch(scheduling, once, step);
      for (const [at, part] of parts.entries()) {
        const params = { ...part.params, listStride, isFirst: Number(pass === 0) };
        await gpu.dispatch(
          part.bound,
          { ...part, params, size: { buffer: own.sizes, offset: 12 * at } },
          step,
        );
      }
    }
  });
}

/** Gives the number of the batch's members that reached the iteration cap. */
export function runLloyd(
  gpu: Gpu,
  kernels: LloydKernels,
  dataset: Dataset,
  { members, labels, offset, onFinished }: LloydBatch,
  step: Step,
): Promise<number> {
  const { rows } = dataset;
  return gpu.withBuffers(firstContents(dataset, members), async (buffers) => {
    await setCentres(gpu, kernels, dataset, members, buffers, step);
    let active = members.length;
    for (let passes = 0; passes < MAX_ITERATIONS && active > 0; ) {
      const launches = passLaunches(gpu.budget, kernels, dataset, active);
      const work = launches.reduce((sum, { workgroups, workEach }) => sum + workgroups * workEach, 0);
      const fitting = Math.max(ROUND.least, Math.floor((ROUND.submissions * gpu.budget.work) / work));
      const end = Math.min(MAX_ITERATIONS, passes + Math.min(fitting, Math.max(ROUND.first, 2 * passes)));
      await queueRound(gpu, kernels, buffers, launches, [passes, end], step);
      passes = end;
      active = await gpu.read(buffers.status, (status) => status.filter((own) => own !== FINISHED).length);
      onFinished(members.length - active);
    }

    const stride = Math.ceil(rows / 4);
    const words = members.length * stride;
    const params = { rows, stride, words, firstWord: offset * stride };
    const launch = { workgroups: Math.ceil(words / LANES), workEach: 64 * LANES, params };
    await gpu.launch(gpu.bind(kernels.labels, { ...buffers, labels }), launch, step);
    return active;
  });
}
