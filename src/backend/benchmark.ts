// Times each stage on both back ends, for `doctor --bench` and the web page.
import { findAdapter } from "#platform/gpu";
import { coreCount } from "#platform/threads";
import { condition } from "../core/condition.ts";
import { count } from "../core/format.ts";
import type { Matrix } from "../core/matrix.ts";
import { type Partitions, rangeGroup } from "../core/partition.ts";
import { type Control, Step } from "../core/progress.ts";
import { Random } from "../core/random.ts";
import { heldPoints } from "../linalg/points.ts";
import { planMembers } from "../members/plan.ts";
import { checkOptions } from "../options/sets.ts";
import type { Backend, BackendInfo } from "./backend.ts";
import { Cpu, cpuPool } from "./cpu/cpu.ts";
import { describeAdapter } from "./describe-adapter.ts";
import { madeUpLabeller } from "./made-up.ts";
import { requestDevice } from "./webgpu/device.ts";
import { Gpu } from "./webgpu/gpu.ts";
import { Stopwatch } from "./webgpu/stopwatch.ts";
import { WebGpu } from "./webgpu/webgpu.ts";

/** On a software adapter, tables have this many times fewer rows and members. */
const SMALLER = 10;
const CLUSTERS = 8;

/** One stage's seconds. `device` is the part of `webgpu` that the device itself took, from its timestamps. */
export interface StageTimes {
  stage: string;
  workload: string;
  cpu: number;
  webgpu: number | null;
  device: number | null;
}

/** What `benchmark` gives. */
export interface Benchmark {
  formatVersion: 1;
  cores: number;
  /** Null where there is no WebGPU adapter. */
  adapter: BackendInfo | null;
  stages: StageTimes[];
}

interface Stage {
  stage: string;
  workload: string;
  run(backend: Backend, step: Step): Promise<unknown>;
}

function blobs(rows: number, columns: number): Matrix {
  const random = new Random(0, "benchmark");
  const centres = new Float64Array(CLUSTERS * columns).map(() => 3 * random.uniform());
  const data = new Float64Array(rows * columns).map(
    (_, at) => centres[at % centres.length] + random.uniform(),
  );
  return condition({ data, rows, columns });
}

/** The stages in turn. Each table is made when it is needed. */
function* stagesAt(divisor: number): Generator<Stage> {
  const less = (size: number): number => Math.round(size / divisor);
  const shapeOf = ({ rows, columns }: Matrix): string => `${count(rows)} × ${count(columns)}`;
  const pointsOf = (matrix: Matrix) => {
    const values = new Float32Array(matrix.data);
    return { values, points: heldPoints(values, matrix.columns), workload: shapeOf(matrix) };
  };
  /** Per back end, the members that it ran last. */
  const ran = new Map<Backend, Partitions>();
  const kMeans = (stage: string, data: Matrix, members: number): Stage => ({
    stage,
    workload: `${shapeOf(data)}, ${count(members)} members`,
    async run(backend, step) {
      if (ran.has(backend)) await backend.release(ran.get(backend) as Partitions);
      ran.set(
        backend,
        (await backend.kMeans([planMembers(data, { members, kMax: 20, seed: 0 })], step)).partitions,
      );
    },
  });

  const wide = pointsOf(blobs(less(12_000), 500));
  const weights = { data: wide.values.slice(0, 500 * 32), width: 32 };
  yield {
    stage: "components",
    workload: wide.workload,
    run: (on, step) => on.project(wide.points, weights, step),
  };
  const near = pointsOf(blobs(less(6000), 30));
  yield {
    stage: "neighbours",
    workload: near.workload,
    run: (on, step) => on.neighbours(near.points, near.values, 16, step),
  };
  yield kMeans("k-means, wide", blobs(less(9000), 128), less(120));
  yield kMeans("k-means, short and wide", blobs(less(900), 1200), less(900));
  const members = less(900);
  const narrow = kMeans("k-means", blobs(less(12_000), 16), members);
  yield narrow;
  const { workload } = narrow;
  const [all, thirds] = [
    [rangeGroup(0, members)],
    [0, 1, 2].map((at) => rangeGroup((at * members) / 3, members / 3)),
  ];
  yield {
    stage: "pair counts",
    workload,
    run: (on, step) => on.histograms(ran.get(on) as Partitions, thirds, step),
  };
  const perK = Array.from({ length: members / 90 }, (_, at) => rangeGroup(90 * at, 90));
  yield {
    stage: "agreement",
    workload,
    run: (on, step) => on.meanAdjustedRand(ran.get(on) as Partitions, perK, step, true),
  };
  yield { stage: "pooled tree", workload, run: (on, step) => on.trees(ran.get(on) as Partitions, all, step) };
  const rest = pointsOf(blobs(less(120_000), 16));
  const labeller = madeUpLabeller(rest.values, 16, CLUSTERS, 64);
  yield {
    stage: "labelling",
    workload: rest.workload,
    run: (on, step) => on.label(rest.points, labeller, step),
  };
}

const STAGES = 9;

async function openTimed(): Promise<{ backend: Backend; stopwatch?: Stopwatch } | null> {
  const adapter = await findAdapter({ software: true }).catch(() => null);
  if (!adapter) return null;
  const info = describeAdapter(adapter);
  const device = await requestDevice(adapter, ["subgroups", "timestamp-query"]);
  const gpu = new Gpu(device, info.software, { cpuLeaves: 0 });
  if (device.features.has("timestamp-query")) gpu.stopwatch = new Stopwatch(device);
  return { backend: new WebGpu(info, gpu), stopwatch: gpu.stopwatch };
}

/** The first run starts workers and compiles kernels, so the second is timed. */
async function time(
  { run }: Stage,
  backend: Backend,
  step: Step,
  stopwatch?: Stopwatch,
): Promise<[number, number | null]> {
  await run(backend, step.part(0, 0.5));
  await stopwatch?.take();
  const began = performance.now();
  await run(backend, step.part(0.5, 1));
  return [(performance.now() - began) / 1000, (await stopwatch?.take()) ?? null];
}

/**
 * Times each stage on the CPU's cores and on the WebGPU adapter, if there is one, in under a minute.
 *
 * @example
 * const { adapter, stages } = await benchmark();
 */
export async function benchmark(options: Control = {}): Promise<Benchmark> {
  checkOptions(options, {});
  const step = new Step(options);
  const gpu = await openTimed();
  const cpu = new Cpu(cpuPool({ workers: coreCount(), joins: false }));
  try {
    const stages: StageTimes[] = [];
    for (const each of stagesAt(gpu?.backend.info.software ? SMALLER : 1)) {
      const part = step.part(stages.length / STAGES, (stages.length + 1) / STAGES, each.stage);
      const [onCpu] = await time(each, cpu, part.part(0, 0.5));
      const [webgpu, device] = gpu
        ? await time(each, gpu.backend, part.part(0.5, 1), gpu.stopwatch)
        : [null, null];
      stages.push({ stage: each.stage, workload: each.workload, cpu: onCpu, webgpu, device });
    }
    return { formatVersion: 1, cores: coreCount(), adapter: gpu?.backend.info ?? null, stages };
  } finally {
    await Promise.all([cpu.dispose(), gpu?.backend.dispose()]);
  }
}
