import { waitIdly } from "#platform/gpu";
import queueCode from "../../../shaders/queue.wgsl";
import subgroupQueueCode from "../../../shaders/queue-subgroups.wgsl";
import type { Step } from "../../core/progress.ts";
import { type Budget, budgetFor, fitting, largestBuffer, ranges } from "./budget.ts";
import {
  type Constants,
  compile,
  type Kernel,
  named,
  PARAMS_BYTES,
  shaderCode,
  writeParams,
} from "./kernel.ts";
import { Pace } from "./pace.ts";
import type { Stopwatch } from "./stopwatch.ts";
import { MAP_READ, USAGE } from "./usage.ts";
import { OutOfMemory, Watch } from "./watch.ts";

const DISPATCHES_PER_SUBMISSION = 256;
const COPIED_BYTES = 2 ** 22;

/** What a new buffer holds: these values, or so many bytes of zeros. */
export type Contents = Uint8Array | Uint32Array | Float32Array | number;

/** A kernel with its buffers. */
export interface Bound {
  kernel: Kernel;
  group: GPUBindGroup;
}

/** A run of workgroups, which the kernel numbers from `params.base`. */
export interface Launch {
  workgroups: number;
  /** The most operations that one workgroup may take. */
  workEach: number;
  params: Record<string, number>;
}

/** A part of a launch that fits one submission. With `size`, the device reads there how many of the workgroups to run. */
export interface Dispatch extends Launch {
  base: number;
  size?: { buffer: GPUBuffer; offset: number };
}

/** A device, used in short submissions whose errors are all noticed. Commands run in the order they are given. */
export class Gpu {
  readonly budget: Budget;
  /** The shader that gives a kernel `claim`. It comes first among the kernel's sources. */
  readonly queueCode: string;
  /** While set, it times every pass. */
  stopwatch: Stopwatch | undefined;
  readonly #pace: Pace;
  readonly #device: GPUDevice;
  readonly #software: boolean;
  readonly #watch: Watch;
  readonly #kernels = new Map<string, Promise<Kernel>>();
  readonly #params = new DataView(new ArrayBuffer(DISPATCHES_PER_SUBMISSION * PARAMS_BYTES));
  readonly #paramsBuffer: GPUBuffer;
  /** The dispatches that are not yet submitted, and the work in them. */
  #queued: { bound: Bound; dispatch: Dispatch }[] = [];
  #queuedWork = 0;
  #lastFence: Promise<unknown> = Promise.resolve();

  /** Takes over `device`. */
  constructor(device: GPUDevice, software: boolean, budget: Partial<Budget> = {}) {
    this.budget = { ...budgetFor(device, software), ...budget };
    this.queueCode = device.features.has("subgroups") ? subgroupQueueCode : queueCode;
    this.#pace = new Pace(this.budget.work);
    this.#device = device;
    this.#software = software;
    this.#watch = new Watch(device);
    this.#paramsBuffer = this.#watch.guard(() =>
      device.createBuffer({ size: this.#params.byteLength, usage: USAGE.uniform | USAGE.copyTo }),
    );
  }

  kernel(sources: string[], constants: Constants = {}): Promise<Kernel> {
    const code = shaderCode(sources, constants);
    const kernel =
      this.#kernels.get(code) ?? this.#wait(this.#watch.guard(() => compile(this.#device, code)));
    this.#kernels.set(code, kernel);
    return kernel;
  }

  /** Makes all the buffers or, throwing `OutOfMemory`, none. The caller releases them. */
  async allocate(
    contents: Contents[],
    usage = USAGE.storage | USAGE.copyFrom | USAGE.indirect,
  ): Promise<GPUBuffer[]> {
    const sizes = contents.map((each) => (typeof each === "number" ? each : each.byteLength));
    const shortage = (): Error => new OutOfMemory(sizes.reduce((sum, size) => sum + size));
    if (sizes.some((size) => size > largestBuffer(this.#device))) throw shortage();
    const [buffers, refusal] = this.#watch.guard(() => {
      this.#device.pushErrorScope("out-of-memory");
      const made = sizes.map((size) => this.#device.createBuffer({ size, usage: usage | USAGE.copyTo }));
      return [made, this.#device.popErrorScope()] as const;
    });
    if (await this.#wait(refusal)) {
      for (const buffer of buffers) buffer.destroy();
      throw shortage();
    }
    for (const [at, each] of contents.entries()) if (typeof each !== "number") this.write(buffers[at], each);
    return buffers;
  }

  release(buffers: GPUBuffer[]): void {
    // Queued dispatches may still name them.
    if (!this.#watch.failed) this.#submit();
    for (const buffer of buffers) buffer.destroy();
  }

  /** Lends `use` new buffers, under the names that shaders know them by. */
  async withBuffers<Name extends string, T>(
    contents: Record<Name, Contents>,
    use: (buffers: Record<Name, GPUBuffer>) => Promise<T>,
  ): Promise<T> {
    const buffers = await this.allocate(Object.values(contents));
    try {
      const entries = Object.keys(contents).map((name, at) => [name, buffers[at]]);
      return await use(Object.fromEntries(entries));
    } finally {
      this.release(buffers);
    }
  }

  write(buffer: GPUBuffer, values: Exclude<Contents, number>, offset = 0): void {
    this.#submit();
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    // Dawn's binding takes no shared memory, so that is copied, a part at a time.
    const isShared = !(bytes.buffer instanceof ArrayBuffer);
    for (const [from, to] of ranges(bytes.length, isShared ? COPIED_BYTES : Math.max(1, bytes.length))) {
      const part = isShared ? bytes.slice(from, to) : bytes;
      this.#watch.guard(() =>
        this.#device.queue.writeBuffer(buffer, offset + from, part.buffer, part.byteOffset, part.length),
      );
    }
  }

  bind(kernel: Kernel, buffers: Record<string, GPUBuffer>): Bound {
    const entries = kernel.bindings.map(({ binding, name, type }) => ({
      binding,
      resource:
        type === "uniform"
          ? { buffer: this.#paramsBuffer, size: PARAMS_BYTES }
          : { buffer: named(buffers, name) },
    }));
    const group = this.#watch.guard(() => this.#device.createBindGroup({ layout: kernel.layout, entries }));
    return { kernel, group };
  }

  /** A launch as dispatches that each fit a submission. */
  split(launch: Launch): Dispatch[] {
    const most = Math.min(this.budget.workgroups, fitting(this.#pace.work, launch.workEach));
    return ranges(launch.workgroups, most).map(([base, end]) => ({
      ...launch,
      base,
      workgroups: end - base,
    }));
  }

  /** Queues a dispatch. It waits only so as not to run far ahead of the device. */
  async dispatch(bound: Bound, dispatch: Dispatch, step: Step): Promise<void> {
    const { workgroups, workEach, params, base } = dispatch;
    while (this.#isFullFor(workgroups * workEach)) await this.#submitAndPace();
    step.signal?.throwIfAborted();
    writeParams(this.#params, this.#queued.length * PARAMS_BYTES, bound.kernel, { ...params, base });
    this.#queued.push({ bound, dispatch });
    this.#queuedWork += workgroups * workEach;
  }

  async launch(bound: Bound, launch: Launch, step: Step): Promise<void> {
    for (const dispatch of this.split(launch)) await this.dispatch(bound, dispatch, step);
  }

  /** Lends `use` a buffer's words, as they are after all commands so far. */
  async read<T>(
    buffer: GPUBuffer,
    use: (words: Uint32Array) => T,
    { offset = 0, size = buffer.size } = {},
  ): Promise<T> {
    const [staging] = await this.allocate([size], USAGE.mapRead);
    try {
      this.#submit((encoder) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, size));
      await this.#wait(this.#fence(() => staging.mapAsync(MAP_READ)));
      return use(new Uint32Array(staging.getMappedRange()));
    } finally {
      staging.destroy();
    }
  }

  dispose(): void {
    this.#watch.fail("The GPU back end was closed");
    this.#device.destroy();
  }

  #isFullFor(work: number): boolean {
    const queued = this.#queued.length;
    return queued === DISPATCHES_PER_SUBMISSION || (queued > 0 && this.#queuedWork + work > this.#pace.work);
  }

  /** `ask` gives a promise that the device keeps when all commands so far are done. */
  #fence(ask: () => Promise<unknown>): Promise<void> {
    const passed = this.#pace.fence();
    return this.#watch.guard(ask).then(() => passed(performance.now()));
  }

  /** Leaves the device some submissions to go on with while the next are put together. */
  async #submitAndPace(): Promise<void> {
    this.#submit();
    if (!this.#pace.isFarAhead) return;
    const before = this.#lastFence;
    // A failure here is the device's, and the next read reports it.
    this.#lastFence = this.#fence(() => this.#device.queue.onSubmittedWorkDone()).catch(() => {});
    await this.#wait(before);
  }

  #submit(finish?: (encoder: GPUCommandEncoder) => void): void {
    const queued = this.#queued;
    if (queued.length === 0 && !finish) return;
    this.#pace.add(this.#queuedWork, performance.now());
    this.#queued = [];
    this.#queuedWork = 0;
    this.#watch.guard(() => {
      const { queue } = this.#device;
      queue.writeBuffer(this.#paramsBuffer, 0, this.#params.buffer, 0, queued.length * PARAMS_BYTES);
      const lap = queued.length > 0 ? this.stopwatch?.lap() : undefined;
      const encoder = this.#device.createCommandEncoder();
      const pass = encoder.beginComputePass(lap ? { timestampWrites: lap.writes } : {});
      for (const [at, { bound, dispatch }] of queued.entries()) {
        pass.setPipeline(bound.kernel.pipeline);
        pass.setBindGroup(0, bound.group, [at * PARAMS_BYTES]);
        if (dispatch.size) pass.dispatchWorkgroupsIndirect(dispatch.size.buffer, dispatch.size.offset);
        else pass.dispatchWorkgroups(dispatch.workgroups);
      }
      pass.end();
      lap?.resolve(encoder);
      finish?.(encoder);
      queue.submit([encoder.finish()]);
      lap?.collect();
    });
  }

  #wait<T>(work: Promise<T>): Promise<T> {
    const checked = this.#watch.check(work);
    return this.#software ? waitIdly(checked) : checked;
  }
}
